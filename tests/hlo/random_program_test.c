// The generator of random programs, on which the tests of the passes and the compiler rest.
#include <math.h>
#include <stdlib.h>

#include "tests/support/modules.h"
#include "tests/support/random_program.h"

// RANDOM_PROGRAMS=N in the environment asks for a longer run.
static uint64_t program_count(void) {
  const char *count = getenv("RANDOM_PROGRAMS");
  return count ? strtoull(count, NULL, 10) : 60;
}

static Literals run(const RandomProgram *program, const HloModule *module) {
  Literals results;
  if (!hlo_run(module->arena, module, (RunRequest){program->arguments}, &results))
    fail_msg("%s", rendered_diagnostics(arena_context(module->arena)));
  return results;
}

static void assert_finite(Literals results, uint64_t seed) {
  for (size_t i = 0; i < results.count; i++)
    for (size_t k = 0; k < results.items[i]->count; k++)
      if (!isfinite(literal_double(results.items[i], k)))
        fail_msg("seed %llu: result %zu is not finite", (unsigned long long)seed, i);
}

static void programs_verify_and_survive_a_proto(void **state) {
  Context *context = *state;
  for (uint64_t seed = 0; seed < program_count(); seed++) {
    Arena *arena = arena_new(context);
    RandomProgramOptions options = {.non_finite = seed % 2, .common_types = seed % 3 == 0};
    RandomProgram program = random_program(arena, seed, options);
    if (!hlo_verify(context, program.module, (HloVerifyOptions){.strict = true}))
      fail_msg("seed %llu: %s", (unsigned long long)seed, rendered_diagnostics(context));
    Literals expected = run(&program, program.module);
    if (!options.non_finite) assert_finite(expected, seed);
    Source written = {"in", module_bytes(program.module, (HloWriteOptions){0})};
    const HloModule *copy = hlo_load_unverified(arena, &written, (HloLoadOptions){0});
    assert_non_null(copy);
    assert_null(random_program_mismatch(&program, expected, run(&program, copy)));
    arena_free(arena);
  }
}

static void programs_cover_every_type_and_most_opcodes(void **state) {
  bool types[TYPE_COUNT] = {0}, opcodes[HLO_OPCODE_COUNT] = {0};
  for (uint64_t seed = 0; seed < 100; seed++) {
    Arena *arena = arena_new(*state);
    const HloModule *module = random_program(arena, seed, (RandomProgramOptions){0}).module;
    for (size_t c = 0; c < module->computations.count; c++) {
      const HloComputation *computation = module->computations.items[c];
      for (size_t i = 0; i < computation->instructions.count; i++) {
        const HloInstruction *instruction = computation->instructions.items[i];
        types[instruction->shape->type] = opcodes[instruction->opcode] = true;
      }
    }
    arena_free(arena);
  }
  for (ElementType type = TYPE_PRED; type < TYPE_COUNT; type++)
    if (type_is(type, KIND_ARRAY) && !types[type]) fail_msg("no %s", type_name(type));
  size_t seen = 0;
  for (size_t opcode = 0; opcode < HLO_OPCODE_COUNT; opcode++) seen += opcodes[opcode];
  assert_in_range(seen, 70, HLO_OPCODE_COUNT);
}

static void a_difference_past_the_tolerance_is_named(void **state) {
  Arena *arena = ((Context *)*state)->arena;
  RandomProgram program = {hlo_module_new(arena, SPAN("m")), .tolerances = &(Tolerance){0.25}};
  const Literal *one = literal_from_double(arena, TYPE_F32, 1);
  const Literal *others[] = {literal_from_double(arena, TYPE_F32, 1.25),
                             literal_from_double(arena, TYPE_F32, 1.5),
                             literal_from_double(arena, TYPE_F32, NAN)};
  Literals expected = {&one, 1};
  assert_null(random_program_mismatch(&program, expected, (Literals){others, 1}));
  assert_string_equal(random_program_mismatch(&program, expected, (Literals){others + 1, 1}),
                      "element 0 of result 0, f32[], is 1.5, not 1 within 0.25");
  assert_non_null(random_program_mismatch(&program, expected, (Literals){others + 2, 1}));
  assert_non_null(random_program_mismatch(&program, expected, (Literals){others, 2}));
}

int main(void) {
  return RUN_TESTS(TEST(programs_verify_and_survive_a_proto),
                   TEST(programs_cover_every_type_and_most_opcodes),
                   TEST(a_difference_past_the_tolerance_is_named));
}

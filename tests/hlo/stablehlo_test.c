// StableHLO: JAX's answers from artifacts of each version, damaged artifacts, and the tables.
#include <math.h>

#include "base/io/input.h"
#include "hlo/npy.h"
#include "hlo/stablehlo/ops.h"
#include "tests/support/modules.h"
#include "tests/support/random_program.h"

static const Source *open_data(Arena *arena, const char *name, const char *suffix) {
  const Source *source =
      input_open(arena, arena_format(arena, TESTDATA "/stablehlo/%s.%s", name, suffix).data);
  assert_non_null(source);
  return source;
}

static void assert_gives_jax_answer(Context *context, const char *name, const char *version) {
  Arena *arena = context->arena;
  const Source *source = open_data(arena, name, arena_format(arena, "%s.mlirbc", version).data);
  const HloModule *module =
      hlo_load(arena, source, (HloLoadOptions){0}, (HloVerifyOptions){.strict = true});
  assert_nothing_reported(context);
  Literals results;
  assert_true(hlo_run(arena, module, (RunRequest){0}, &results));
  const Literal *expected = npy_read(arena, open_data(arena, name, "npy"), TYPE_F64);
  size_t next = 0;
  for (size_t i = 0; i < results.count; i++) {
    for (size_t k = 0; k < results.items[i]->count; k++, next++) {
      assert_true(next < expected->count);
      double want = literal_double(expected, next), got = literal_double(results.items[i], k);
      if (!(fabs(got - want) <= 1e-5 * (1 + fabs(want))))
        fail_msg("%s: element %zu of result %zu is %g, not %g", source->name, k, i, got, want);
    }
  }
  assert_int_equal(next, expected->count);
}

static void every_version_of_the_bytecode_gives_jax_answers(void **state) {
  static const char *const versions[] = {"0.9.0", "0.10.0", "0.12.0", "0.14.0", "1.0.0", "1.13.0"};
  for (size_t i = 0; i < COUNT_OF(versions); i++)
    assert_gives_jax_answer(*state, "network", versions[i]);
  assert_gives_jax_answer(*state, "numerics", "1.13.0");
  assert_gives_jax_answer(*state, "rare", "1.0.0");
}

static void try_damaged(Context *context, Span bytes) {
  Arena *arena = arena_new(context);
  bytes.data = arena_copy(arena, bytes.data, bytes.size);
  HloModule *module =
      hlo_load_unverified(arena, input_from_memory(arena, "in", bytes), (HloLoadOptions){0});
  assert_true((module != NULL) == (context->error_count == 0));
  if (module) hlo_write(&(Rope){arena}, module, (HloWriteOptions){HLO_FORM_STABLEHLO});
  report_rewind(context, (ReportMark){0});
  arena_free(arena);
}

static void damage_is_refused_or_harmless(void **state) {
  Context *context = *state;
  static const char *const names[] = {"annotated", "rare.1.0.0", "network.0.9.0"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    Span whole = open_data(context->arena, names[i], "mlirbc")->bytes;
    char *bytes = arena_copy(context->arena, whole.data, whole.size);
    for (size_t at = 4; at < whole.size; at += 1 + whole.size / 700) {
      try_damaged(context, (Span){bytes, at});
      bytes[at] = (char)(bytes[at] ^ 1 << at % 4);
      try_damaged(context, (Span){bytes, whole.size});
      bytes[at] = whole.data[at];
    }
  }
}

// The bytecode lists an op's attributes in that order, without their names.
static void fields_are_in_the_order_of_their_names(void **state) {
  (void)state;
  for (HloOpcode opcode = 0; opcode < HLO_OPCODE_COUNT; opcode++) {
    const StablehloOp *op = stablehlo_op_for(opcode);
    for (const StablehloField *field = op ? op->fields : NULL;
         field && field[0].name && field[1].name; field++)
      assert_true(field[1].from_end || strcmp(field[0].name, field[1].name) < 0);
  }
}

static void a_random_program_is_written_or_refused_by_name(void **state) {
  size_t written = 0;
  for (uint64_t seed = 0; seed < 40; seed++) {
    Arena *arena = arena_new(*state);
    HloModule *module = random_program(arena, seed, (RandomProgramOptions){0}).module;
    if (hlo_write(&(Rope){arena}, module, (HloWriteOptions){HLO_FORM_STABLEHLO})) written++;
    else assert_reported(*state, "cannot be written as StableHLO, which has no place for");
    arena_free(arena);
  }
  assert_in_range(written, 30, 40);
}

int main(void) {
  return RUN_TESTS(TEST(every_version_of_the_bytecode_gives_jax_answers),
                   TEST(damage_is_refused_or_harmless),
                   TEST(fields_are_in_the_order_of_their_names),
                   TEST(a_random_program_is_written_or_refused_by_name));
}

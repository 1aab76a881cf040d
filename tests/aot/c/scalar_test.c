// Every elementwise opcode on every type, through a C compiler, against the evaluator.
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "aot/c/expression.h"
#include "hlo/eval/elementwise/elementwise.h"
#include "hlo/infer/infer.h"
#include "tests/support/fixture.h"

typedef void Function(size_t count, void *const *operands, void *result);

typedef struct {
  Arena *arena;
  HloComputation *computation;
  Array samples[TYPE_COUNT];
  Vec(HloInstruction *) cases;
} Suite;

static const double reals[] = {
    0,      1,      0.5,  2.5,   3,      0.3,  1e-3,    127.5, 464,      65520,          0x1p31,
    0x1p63, 0x1p64, 1e-7, 6e-39, 1e-310, 3e38, 1.7e308, 710,   INFINITY, 0x1.01000001p0, NAN};
static const double parts[] = {0, 1, 0.3, 2.5, 1e-9, 30, INFINITY, NAN};
static const int64_t integers[] = {
    0, 1, 2, 3, 7, 8, 15, 16, 31, 32, 64, 127, 32767, INT32_MAX, INT64_MAX, 0x1010000000000001};

static double signed_sample(const double *values, size_t index) {
  return index % 2 ? -values[index / 2] : values[index / 2];
}

static Array samples_of(Arena *arena, ElementType type) {
  ElementType part = type_component(type);
  size_t side = 2 * COUNT_OF(parts);
  size_t count = part != type                ? side * side
                 : type_is(type, KIND_FLOAT) ? 2 * COUNT_OF(reals)
                                             : 2 * COUNT_OF(integers);
  Array array = array_new(arena, type, ints_copy(arena, INTS((int64_t)count)));
  for (size_t i = 0; i < count; i++) {
    uint8_t *at = array_at(array, i);
    if (part != type) {
      element_store_double(part, at, signed_sample(parts, i / side));
      element_store_double(part, at + type_size(part), signed_sample(parts, i % side));
    } else if (type_is(type, KIND_FLOAT)) {
      element_store_double(type, at, signed_sample(reals, i));
    } else {
      element_store_int(type, at, i % 2 ? ~integers[i / 2] : integers[i / 2]);
    }
  }
  return array;
}

// `to` is TYPE_INVALID where the operands decide it.
static HloInstruction *instruction_of(Suite *suite, HloOpcode opcode, ElementType from,
                                      ElementType to) {
  HloInstruction *operands[MOST_ELEMENTWISE_OPERANDS];
  for (int i = 0; i < MOST_ELEMENTWISE_OPERANDS; i++) {
    operands[i] = hlo_instruction_new(suite->computation, HLO_PARAMETER, NULL, 0);
    operands[i]->shape = shape_scalar(from);
  }
  if (opcode == HLO_SELECT) operands[0]->shape = shape_scalar(TYPE_PRED);
  if (opcode == HLO_STOCHASTIC_CONVERT && type_integer(type_bits(from), false))
    operands[1]->shape = shape_scalar(type_integer(type_bits(from), false));
  HloInstruction *instruction =
      hlo_instruction_new(suite->computation, opcode, operands, (size_t)hlo_opcodes[opcode].arity);
  instruction->shape = to ? shape_scalar(to) : NULL;
  return instruction;
}

static void add_if_valid(Suite *suite, HloInstruction *instruction) {
  const Shape *shape =
      hlo_infer_shape(suite->arena, instruction, (HloInferOptions){.strict = true, .newer = true})
          .shape;
  if (!shape || !shape_is_scalar(shape)) return;
  instruction->shape = shape;
  const char *text = scalar_expression(suite->arena, instruction, (const char *[]){"a", "b", "c"});
  assert_int_equal(text != NULL, elementwise_supports(instruction));
  if (text) vec_push(suite->arena, &suite->cases, instruction);
}

static void add_cases(Suite *suite, HloOpcode opcode, ElementType type) {
  if (opcode == HLO_COMPARE) {
    for (int i = 0; i < 12; i++) {
      HloInstruction *compare = instruction_of(suite, opcode, type, TYPE_INVALID);
      hlo_set_int(compare, ATTR_DIRECTION, i / 2);
      if (i % 2) hlo_set_int(compare, ATTR_COMPARISON_TYPE, COMPARE_TOTAL_ORDER);
      add_if_valid(suite, compare);
    }
  } else if (opcode == HLO_REDUCE_PRECISION) {
    static const int64_t formats[][2] = {{1, 0}, {3, 1}, {5, 10}, {8, 7}, {40, 0}, {4, 99}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
      HloInstruction *reduce = instruction_of(suite, opcode, type, type);
      hlo_set_int(reduce, ATTR_EXPONENT_BITS, formats[i][0]);
      hlo_set_int(reduce, ATTR_MANTISSA_BITS, formats[i][1]);
      add_if_valid(suite, reduce);
    }
  } else if (hlo_opcode_is(opcode, OPCODE_NEEDS_SHAPE)) {
    for (ElementType to = TYPE_PRED; to < TYPE_COUNT; to++) {
      bool is_wanted = opcode == HLO_CONVERT           ? type_is(to, KIND_ARRAY)
                       : opcode == HLO_BITCAST_CONVERT ? type_bits(to) > 1
                                                       : to == TYPE_S8 || to == TYPE_U64;
      if (is_wanted) add_if_valid(suite, instruction_of(suite, opcode, type, to));
    }
  } else {
    add_if_valid(suite, instruction_of(suite, opcode, type, TYPE_INVALID));
  }
}

// A function for each case. It also holds, to draw warnings, the same on literals and on one name.
static void write_case(Suite *suite, Buffer *source, size_t number) {
  const HloInstruction *instruction = suite->cases.items[number];
  const char *names[] = {"a", "b", "c"}, *literals[3] = {0},
             *result = scalar_type(instruction->shape->type);
  buffer_format(source, "void f%zu(size_t n, void *const *in, void *out) {\n  %s *r = out;\n",
                number, result);
  buffer_append_text(source, "  for (size_t i = 0; i < n; i++) {\n");
  for (size_t i = 0; i < instruction->operand_count && i < COUNT_OF(names); i++) {
    Array samples = suite->samples[hlo_operand_shape(instruction, i)->type];
    const char *type = scalar_type(samples.type);
    buffer_format(source, "    %s %s = ((%s *)in[%zu])[i];\n", type, names[i], type, i);
    literals[i] = scalar_literal(suite->arena, samples.type,
                                 array_at(samples, (number * (i + 1)) % samples.count));
  }
  buffer_format(source, "    r[i] = %s;\n", scalar_expression(suite->arena, instruction, names));
  buffer_format(source, "    if (0) r[i] = %s;\n",
                scalar_expression(suite->arena, instruction, literals));
  if (instruction->operand_count == 2 && instruction->opcode != HLO_STOCHASTIC_CONVERT)
    for (int same = 0; same < 2; same++)
      buffer_format(source, "    if (!in) r[i] = %s;\n",
                    scalar_expression(suite->arena, instruction,
                                      (const char *[]){"a", same ? "a" : literals[1]}));
  buffer_append_text(source, "  }\n}\n");
}

static void *compiled(Arena *arena, const char *source) {
  char folder[] = "/tmp/tfprep-scalar-XXXXXX";
  assert_non_null(mkdtemp(folder));
  const char *library = arena_format(arena, "%s/cases.so", folder).data;
  const char *compiler = getenv("TFPREP_TEST_CC");
  FILE *pipe = popen(arena_format(arena,
                                  "%s -std=c99 -Wall -Wextra -pedantic -Werror -fPIC -shared "
                                  "-I'" TESTDATA "/..' -o %s -xc - -lm",
                                  compiler ? compiler : "cc -ffp-contract=off", library)
                         .data,
                     "w");
  assert_non_null(pipe);
  fputs("#include \"aot/runtime/complex.h\"\n#include \"aot/runtime/integer.h\"\n"
        "#include \"aot/runtime/narrow.h\"\n",
        pipe);
  fputs(source, pipe);
  int status = pclose(pipe);
  void *handle = dlopen(library, RTLD_NOW);
  unlink(library);
  rmdir(folder);
  assert_int_equal(status, 0);
  assert_non_null(handle);
  return handle;
}

static bool is_exact(const HloInstruction *instruction) {
  static const HloOpcode exact[] = {
      HLO_ADD,     HLO_SUBTRACT, HLO_CONVERT,          HLO_MAXIMUM,
      HLO_MINIMUM, HLO_CLAMP,    HLO_REDUCE_PRECISION, HLO_BITCAST_CONVERT};
  for (size_t i = 0; i < COUNT_OF(exact); i++)
    if (instruction->opcode == exact[i]) return true;
  return false;
}

static bool agrees(const HloInstruction *instruction, const uint8_t *found, const uint8_t *wanted) {
  ElementType type = instruction->shape->type, part = type_component(type);
  if (!type_is(part, KIND_FLOAT)) return memcmp(found, wanted, type_size(type)) == 0;
  double size = 0, step = ldexp(part == type ? 2 : 512, -element_types[part].mantissa_bits);
  for (size_t at = 0; at < type_size(type); at += type_size(part))
    if (isfinite(element_load_double(part, wanted + at)))
      size = fmax(size, fabs(element_load_double(part, wanted + at)));
  for (size_t at = 0; at < type_size(type); at += type_size(part)) {
    double a = element_load_double(part, found + at), b = element_load_double(part, wanted + at);
    if ((isnan(a) && isnan(b)) || (a == b && (part != type || signbit(a) == signbit(b)))) continue;
    if (is_exact(instruction) || a == b || !(fabs(a - b) <= step * size + float_decode(part, 1)))
      return false;
  }
  return true;
}

static bool passes(Suite *suite, const HloInstruction *instruction, Function *function) {
  Arena *arena = arena_new(arena_context(suite->arena));
  Array operands[MOST_ELEMENTWISE_OPERANDS];
  void *data[MOST_ELEMENTWISE_OPERANDS];
  int64_t count = 1;
  for (size_t i = 0; i < instruction->operand_count && i < 2; i++)
    count *= (int64_t)suite->samples[hlo_operand_shape(instruction, i)->type].count;
  Ints dims = INTS(count);
  for (size_t i = 0, period = 1; i < instruction->operand_count; i++) {
    Array samples = suite->samples[hlo_operand_shape(instruction, i)->type];
    operands[i] = array_new(arena, samples.type, dims);
    data[i] = operands[i].data;
    for (size_t k = 0; k < operands[i].count; k++)
      memcpy(array_at(operands[i], k), array_at(samples, k / period % samples.count),
             type_size(samples.type));
    period = i ? 3 : samples.count;
  }
  Array wanted = array_new(arena, instruction->shape->type, dims);
  Array found = array_new(arena, wanted.type, dims);
  elementwise_apply(instruction, operands, wanted);
  function(found.count, data, found.data);
  size_t k = 0;
  while (k < found.count && agrees(instruction, array_at(found, k), array_at(wanted, k))) k++;
  if (k < found.count) {
    const char *literals[MOST_ELEMENTWISE_OPERANDS];
    for (size_t i = 0; i < instruction->operand_count; i++)
      literals[i] = scalar_literal(arena, operands[i].type, array_at(operands[i], k));
    print_error("%s gives %s, not %s\n", scalar_expression(arena, instruction, literals),
                scalar_literal(arena, found.type, array_at(found, k)),
                scalar_literal(arena, found.type, array_at(wanted, k)));
  }
  arena_free(arena);
  return k == found.count;
}

static Suite new_suite(Context *context) {
  Suite suite = {context->arena,
                 hlo_computation_new(hlo_module_new(context->arena, span_of("m")), span_of("c"))};
  for (ElementType type = TYPE_PRED; type < TYPE_COUNT; type++)
    if (type_is(type, KIND_ARRAY)) suite.samples[type] = samples_of(suite.arena, type);
  return suite;
}

static void expressions_give_what_the_evaluator_does(void **state) {
  Suite suite = new_suite(*state);
  for (ElementType type = TYPE_PRED; type < TYPE_COUNT; type++)
    for (HloOpcode opcode = 0; opcode < HLO_OPCODE_COUNT; opcode++)
      if (type_is(type, KIND_ARRAY) && hlo_opcode_is(opcode, OPCODE_ELEMENTWISE))
        add_cases(&suite, opcode, type);
  Buffer source = {.arena = suite.arena};
  for (size_t i = 0; i < suite.cases.count; i++) write_case(&suite, &source, i);
  void *library = compiled(suite.arena, buffer_text(&source));
  size_t failures = 0;
  for (size_t i = 0; i < suite.cases.count; i++)
    failures += !passes(&suite, suite.cases.items[i],
                        (Function *)dlsym(library, arena_format(suite.arena, "f%zu", i).data));
  dlclose(library);
  assert_true(suite.cases.count > 2000);
  assert_int_equal(failures, 0);
}

static void literals_keep_every_bit(void **state) {
  Suite suite = new_suite(*state);
  Buffer source = {.arena = suite.arena};
  for (ElementType type = TYPE_PRED; type < TYPE_COUNT; type++) {
    Array samples = suite.samples[type];
    if (!samples.count) continue;
    buffer_format(&source, "void f%d(%s *r) {\n", type, scalar_type(type));
    for (size_t i = 0; i < samples.count; i++)
      buffer_format(&source, "  r[%zu] = %s;\n", i,
                    scalar_literal(suite.arena, type, array_at(samples, i)));
    buffer_append_text(&source, "}\n");
  }
  void *library = compiled(suite.arena, buffer_text(&source));
  for (ElementType type = TYPE_PRED; type < TYPE_COUNT; type++) {
    Array samples = suite.samples[type];
    if (!samples.count) continue;
    Array found = array_new(suite.arena, type, samples.dims);
    ((void (*)(void *))dlsym(library, arena_format(suite.arena, "f%d", type).data))(found.data);
    assert_memory_equal(found.data, samples.data, array_bytes(samples));
  }
  dlclose(library);
}

int main(void) {
  return RUN_TESTS(TEST(expressions_give_what_the_evaluator_does), TEST(literals_keep_every_bit));
}

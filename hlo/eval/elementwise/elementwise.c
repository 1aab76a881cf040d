// Elementwise opcodes. Arithmetic and comparison work a block at a time, in the widest type of the
// operands' kind; the others work on bits.
#include "hlo/eval/elementwise/elementwise.h"

#include "hlo/eval/convert.h"
#include "hlo/eval/elementwise/arithmetic.h"
#include "hlo/eval/elementwise/bits.h"
#include "hlo/eval/ops/handlers.h"

enum { BLOCK = 256 };

typedef union {
  uint64_t integers[BLOCK];
  double reals[BLOCK];
  Complex complexes[BLOCK];
} Block;

// Fills `result`, which is at most a block long.
typedef void Kernel(const HloInstruction *instruction, const Array *operands, Array result);

static void load(Block *block, ElementType wide, Array operand, size_t count) {
  size_t given = operand.count < count ? operand.count : count;
  convert_elements(wide, block, operand.type, operand.data, given);
  if (given < count)
    array_fill((Array){wide, NO_INTS, (uint8_t *)block + type_size(wide), count - 1},
               (const uint8_t *)block);
}

static IntegerType integer_type(ElementType type) {
  return (IntegerType){(unsigned)type_bits(type), type_is(type, KIND_SIGNED)};
}

// a = opcode(a, b)
static void combine(HloOpcode opcode, ElementType type, Block *a, const Block *b, size_t count) {
  if (type_is(type, KIND_FLOAT)) {
    RealFunction f = real_functions[opcode];
    for (size_t i = 0; i < count; i++)
      a->reals[i] = f.unary ? f.unary(a->reals[i]) : f.binary(a->reals[i], b->reals[i]);
  } else if (type_is(type, KIND_COMPLEX)) {
    ComplexFunction f = complex_functions[opcode];
    for (size_t i = 0; i < count; i++)
      a->complexes[i] =
          f.unary ? f.unary(a->complexes[i]) : f.binary(a->complexes[i], b->complexes[i]);
  } else {
    IntegerFunction *f = integer_functions[opcode];
    IntegerType integer = integer_type(type);
    for (size_t i = 0; i < count; i++) a->integers[i] = f(a->integers[i], b->integers[i], integer);
  }
}

static ElementType working_type(const HloInstruction *instruction) {
  return (instruction->opcode == HLO_COMPLEX ? instruction : instruction->operands[0])->shape->type;
}

static void arithmetic(const HloInstruction *instruction, const Array *operands, Array result) {
  ElementType type = working_type(instruction), wide = type_widest(type);
  bool is_binary = instruction->operand_count == 2;
  Block a, b;
  load(&a, wide, operands[0], result.count);
  if (is_binary) load(&b, wide, operands[1], result.count);
  combine(instruction->opcode, type, &a, is_binary ? &b : &a, result.count);
  convert_elements(result.type, result.data, wide, &a, result.count);
}

static void clamp(const HloInstruction *instruction, const Array *operands, Array result) {
  ElementType type = working_type(instruction), wide = type_widest(type);
  Block value, bound;
  load(&value, wide, operands[1], result.count);
  load(&bound, wide, operands[0], result.count);
  combine(HLO_MAXIMUM, type, &value, &bound, result.count);
  load(&bound, wide, operands[2], result.count);
  combine(HLO_MINIMUM, type, &value, &bound, result.count);
  convert_elements(result.type, result.data, wide, &value, result.count);
}

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

#define RELATION(a, b) ((a) < (b) ? LESS : (a) > (b) ? GREATER : (a) == (b) ? EQUAL : UNORDERED)

static int relation(ElementType wide, const Block *a, const Block *b, size_t i) {
  if (wide == TYPE_F64) return RELATION(a->reals[i], b->reals[i]);
  if (wide == TYPE_U64) return RELATION(a->integers[i], b->integers[i]);
  if (wide == TYPE_S64) return RELATION((int64_t)a->integers[i], (int64_t)b->integers[i]);
  int real = RELATION(creal(a->complexes[i]), creal(b->complexes[i]));
  return real == EQUAL ? RELATION(cimag(a->complexes[i]), cimag(b->complexes[i])) : real;
}

static void load_order_keys(Block *block, ElementType type, Array operand, size_t count) {
  Block converted;
  load(&converted, type, operand, count);
  for (size_t i = 0; i < count; i++)
    block->integers[i] = order_key(type, (const uint8_t *)&converted + i * type_size(type));
}

static void compare(const HloInstruction *instruction, const Array *operands, Array result) {
  static const uint8_t accepted[] = {
      [COMPARE_EQ] = EQUAL,           [COMPARE_NE] = LESS | GREATER | UNORDERED,
      [COMPARE_GE] = GREATER | EQUAL, [COMPARE_GT] = GREATER,
      [COMPARE_LE] = LESS | EQUAL,    [COMPARE_LT] = LESS};
  ElementType type = operands[0].type, wide = type_widest(type);
  Block a, b;
  if (wide == TYPE_F64 && hlo_comparison_type(instruction) == COMPARE_TOTAL_ORDER) {
    ElementType common = type == operands[1].type ? type : wide;
    load_order_keys(&a, common, operands[0], result.count);
    load_order_keys(&b, common, operands[1], result.count);
    wide = TYPE_U64;
  } else {
    load(&a, wide, operands[0], result.count);
    load(&b, wide, operands[1], result.count);
  }
  int wanted = accepted[hlo_int(instruction, ATTR_DIRECTION)];
  for (size_t i = 0; i < result.count; i++)
    result.data[i] = (relation(wide, &a, &b, i) & wanted) != 0;
}

static void select_each(const HloInstruction *instruction, const Array *operands, Array result) {
  (void)instruction;
  Block on_true;
  size_t size = type_size(result.type), step = operands[0].count > 1;
  load(&on_true, result.type, operands[1], result.count);
  convert_elements(result.type, result.data, operands[2].type, operands[2].data, result.count);
  for (size_t i = 0; i < result.count; i++)
    if (operands[0].data[i * step])
      element_copy(result.data + i * size, (const uint8_t *)&on_true + i * size, size);
}

static void convert(const HloInstruction *instruction, const Array *operands, Array result) {
  (void)instruction;
  convert_elements(result.type, result.data, operands[0].type, operands[0].data, result.count);
}

static void reinterpret(const HloInstruction *instruction, const Array *operands, Array result) {
  (void)instruction;
  bits_reinterpret(result, operands[0]);
}

static void reduce_precision(const HloInstruction *instruction, const Array *operands,
                             Array result) {
  convert(instruction, operands, result);
  bits_reduce_precision(result, hlo_int(instruction, ATTR_EXPONENT_BITS),
                        hlo_int(instruction, ATTR_MANTISSA_BITS));
}

static void round_at_random(const HloInstruction *instruction, const Array *operands,
                            Array result) {
  (void)instruction;
  bits_round_at_random(result, operands[0], operands[1]);
}

// The opcodes that are not plain arithmetic, with the kinds of result that each can give.
static const struct {
  Kernel *kernel;
  unsigned kinds;
} kernels[HLO_OPCODE_COUNT] = {
    [HLO_BITCAST_CONVERT] = {reinterpret, KIND_ARRAY},
    [HLO_CLAMP] = {clamp, KIND_PRED | KIND_INTEGER | KIND_FLOAT},
    [HLO_COMPARE] = {compare, KIND_PRED},
    [HLO_CONVERT] = {convert, KIND_ARRAY},
    [HLO_COPY] = {convert, KIND_ARRAY},
    [HLO_REDUCE_PRECISION] = {reduce_precision, KIND_FLOAT},
    [HLO_SELECT] = {select_each, KIND_ARRAY},
    [HLO_STOCHASTIC_CONVERT] = {round_at_random, KIND_INTEGER},
};

bool elementwise_supports(const HloInstruction *instruction) {
  HloOpcode opcode = instruction->opcode;
  if (kernels[opcode].kernel) return type_is(instruction->shape->type, kernels[opcode].kinds);
  if (!hlo_opcode_is(opcode, OPCODE_ELEMENTWISE) || !shape_is_array(instruction->shape))
    return false;
  ElementType type = working_type(instruction);
  if (type_is(type, KIND_FLOAT))
    return real_functions[opcode].unary || real_functions[opcode].binary;
  if (type_is(type, KIND_COMPLEX))
    return complex_functions[opcode].unary || complex_functions[opcode].binary;
  return integer_functions[opcode] != NULL;
}

static Array block_of(Array array, size_t start) {
  if (array.count == 1) return array;
  size_t left = array.count - start;
  return (Array){array.type, NO_INTS, array_at(array, start), left < BLOCK ? left : BLOCK};
}

void elementwise_apply(const HloInstruction *instruction, const Array *operands, Array result) {
  Kernel *kernel = kernels[instruction->opcode].kernel;
  for (size_t start = 0; start < result.count; start += BLOCK) {
    Array blocks[MOST_ELEMENTWISE_OPERANDS] = {0};
    for (size_t i = 0; i < instruction->operand_count; i++)
      blocks[i] = block_of(operands[i], start);
    (kernel ? kernel : arithmetic)(instruction, blocks, block_of(result, start));
  }
}

// Folds the upper half of a block onto the lower until one element is left.
static void reduce_block(HloOpcode opcode, ElementType type, Block *block, size_t count) {
  size_t size = type_size(type_widest(type));
  Block upper;
  while (count > 1) {
    size_t half = count / 2;
    count -= half;
    memcpy(&upper, (const uint8_t *)block + count * size, half * size);
    combine(opcode, type, block, &upper, half);
  }
}

void elementwise_reduce(HloOpcode opcode, Array totals, Array rows) {
  ElementType wide = type_widest(totals.type);
  size_t length = rows.count / totals.count;
  Block total, block;
  for (size_t i = 0; i < totals.count; i++) {
    Array row = {rows.type, NO_INTS, array_at(rows, i * length), length};
    convert_elements(wide, &total, totals.type, array_at(totals, i), 1);
    for (size_t start = 0; start < length; start += BLOCK) {
      Array part = block_of(row, start);
      load(&block, wide, part, part.count);
      reduce_block(opcode, totals.type, &block, part.count);
      combine(opcode, totals.type, &total, &block, 1);
    }
    convert_elements(totals.type, array_at(totals, i), wide, &total, 1);
  }
}

bool eval_elementwise(Step *step) {
  if (!elementwise_supports(step->instruction))
    return step_refuse(step, "its opcode is not defined for its element type");
  Array operands[MOST_ELEMENTWISE_OPERANDS] = {0};
  for (size_t i = 0; i < step->operand_count; i++) operands[i] = step_operand(step, i);
  elementwise_apply(step->instruction, operands, step_output(step, 0));
  return true;
}

#include "aot/fuse/lengthen.h"

#include "aot/fuse/cost.h"
#include "hlo/build/reduction.h"
#include "hlo/passes/match.h"

enum {
  SHORT_ROW = 8,     // A row of fewer elements is lengthened,
  LONGEST_ROW = 512, // to at most this many,
  LEAST_ROWS = 16,   // if so many of the new rows remain.
  MOST_STEPS = 32,   // Instructions that are looked through for a product.
};

// The first of the last axes that are all among `axes`, or all not, but for those of size 1.
static size_t start_of_run(Ints dims, Ints axes, size_t end, bool are_listed) {
  while (end && (dims.items[end - 1] == 1 || ints_contain(axes, (int64_t)end - 1) == are_listed))
    end--;
  return end;
}

static int64_t size_between(Ints dims, size_t begin, size_t end) {
  return ints_product((Ints){dims.items + begin, end - begin});
}

// An array as [outer, rows, listed, rest], by whether its axes are in a list: `rows` and `rest` are
// not, and `listed` is.
typedef struct {
  int64_t outer, rows, listed, rest;
  int64_t line; // The last axis among the rows.
} Tail;

static Tail tail_of(Ints dims, Ints axes) {
  size_t rest = start_of_run(dims, axes, dims.count, false);
  size_t listed = start_of_run(dims, axes, rest, true);
  size_t rows = start_of_run(dims, axes, listed, false);
  return (Tail){size_between(dims, 0, rows), size_between(dims, rows, listed),
                size_between(dims, listed, rest), size_between(dims, rest, dims.count),
                listed ? dims.items[listed - 1] : 1};
}

// How many rows to join into one: a divisor of a line, so that the loops can still be split at the
// end of one. 0 if they are better left.
static int64_t rows_to_join(Tail tail) {
  int64_t length = tail.listed * tail.rest;
  if (tail.listed == 1 || (tail.rest > 1 ? tail.rest : tail.listed) >= SHORT_ROW ||
      tail.rows < LEAST_ROWS)
    return 0;
  if (length >= MOST_LANES) return 1;
  for (int64_t count = size_min(LONGEST_ROW / length, tail.rows / LEAST_ROWS); count > 1; count--)
    if (tail.line % count == 0) return count * length >= MOST_LANES ? count : 0;
  return 0;
}

// The axes along which a broadcast's result, or a reduce's operand, varies with the smaller array.
static Tail tail_at(Arena *arena, const HloInstruction *instruction) {
  Ints axes = hlo_ints(instruction, ATTR_DIMENSIONS);
  if (instruction->opcode == HLO_BROADCAST) return tail_of(instruction->shape->dims, axes);
  Ints dims = hlo_operand_shape(instruction, 0)->dims;
  return tail_of(dims, ints_except(arena, dims.count, axes));
}

// The row is written out once. A copy is not fused into a broadcast, so it is stored.
static Value broadcast_long_rows(Value old, Tail tail, int64_t joined) {
  Value x = operand_of(old, 0);
  if (element_count(x) != tail.outer * tail.listed || !ints_ascend(axes_of(old))) return NULL;
  Value row = broadcast_in_dim(reshape(x, INTS(tail.outer, tail.listed)),
                               INTS(tail.outer, joined, tail.listed, tail.rest), INTS(0, 2));
  int64_t length = joined * tail.listed * tail.rest;
  row = unary(HLO_COPY, reshape(row, INTS(tail.outer, length)));
  return reshape(broadcast_in_dim(row, INTS(tail.outer, tail.rows / joined, length), INTS(0, 2)),
                 dims_of(old));
}

static Value reduce_long_rows(Value old, Tail tail, int64_t joined) {
  Scope *callee = (Scope *)instruction_of(old)->callees[0];
  HloOpcode opcode = reducer_opcode(instruction_of(old)->callees[0]);
  if ((opcode != HLO_ADD && opcode != HLO_MAXIMUM && opcode != HLO_MINIMUM) ||
      element_count(old) != tail.outer * tail.listed)
    return NULL;
  Ints long_rows = INTS(tail.outer, tail.rows / joined, joined * tail.listed * tail.rest);
  Value row = reduce(opcode, reshape(operand_of(old, 0), long_rows), INTS(1));
  row = reshape(row, INTS(tail.outer, joined, tail.listed, tail.rest));
  return reshape(reduce_many(VALUES(row), VALUES(operand_of(old, 1)), callee, INTS(1, 3)).items[0],
                 dims_of(old));
}

static bool spreads_or_reduces_floats(const HloInstruction *old) {
  return (old->opcode == HLO_BROADCAST || old->opcode == HLO_REDUCE) &&
         old->shape->type == TYPE_F32 &&
         shape_element_count(old->opcode == HLO_REDUCE ? old->shape : hlo_operand_shape(old, 0)) >
             1;
}

static bool follows_product(const HloInstruction *x, int *steps_left) {
  if (x->opcode == HLO_DOT || x->opcode == HLO_CONVOLUTION) return true;
  if (x->opcode != HLO_RESHAPE && !hlo_opcode_is(x->opcode, OPCODE_ELEMENTWISE)) return false;
  for (size_t i = 0; i < x->operand_count && --*steps_left > 0; i++)
    if (follows_product(x->operands[i], steps_left)) return true;
  return false;
}

// An epilogue has the rows of its product, whose kernel adds a bias in registers.
static bool may_join_an_epilogue(const Rewriter *rewriter, const HloInstruction *broadcast) {
  HloInstructions users = hlo_users(rewrite_users(rewriter), broadcast);
  int steps_left = MOST_STEPS;
  for (size_t i = 0; i < users.count; i++)
    if (follows_product(users.items[i], &steps_left)) return true;
  return false;
}

static Value lengthen(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  Tail tail = tail_at(rewriter->scratch, old);
  int64_t joined = tail.outer && tail.listed && tail.rest ? rows_to_join(tail) : 0;
  bool is_reduce = old->opcode == HLO_REDUCE;
  if (!joined || (is_reduce ? rewriter->strict_math : may_join_an_epilogue(rewriter, old)))
    return NULL;
  Value copy = rewrite_copy(rewriter, old, operands);
  return (is_reduce ? reduce_long_rows : broadcast_long_rows)(copy, tail, joined);
}

const Pass lengthen_pass = {"lengthen", "rows lengthened", spreads_or_reduces_floats,
                            .rewrite = lengthen};

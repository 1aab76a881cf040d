// What recurrence.c does for a loop, for a recurrence that is written out step by step: dots of the
// same weights with each piece of one array become one dot, of which each takes its slice.
#include "hlo/analysis/equality.h"
#include "hlo/passes/batching.h"
#include "hlo/passes/passes.h"

// One of the equal pieces that an array is cut into along an axis, perhaps reshaped.
typedef struct {
  Value whole;
  int64_t axis, count, position;
} Piece;

typedef struct {
  int64_t member_count;
  Value all;          // The products of all the pieces.
  Value rest_weights; // For what a piece is joined to.
} Group;

// By an old dot's index.
typedef struct {
  Group *group;
  Piece piece;
  bool *is_piece; // If its operand is a concatenation: which of the parts.
} Member;

static bool find_piece(Value value, Piece *piece) {
  if (is_plain(value, HLO_RESHAPE)) value = operand_of(value, 0);
  if (!is_plain(value, HLO_SLICE) || !element_count(value)) return false;
  const SliceDimension *ranges = ranges_of(value);
  *piece = (Piece){operand_of(value, 0), -1};
  for (int64_t i = 0; i < rank_of(value); i++) {
    int64_t size = dim(value, i), length = dim(piece->whole, i);
    if (size == length) continue;
    if (piece->axis >= 0 || ranges[i].stride != 1 || length % size || ranges[i].start % size)
      return false;
    *piece = (Piece){piece->whole, i, length / size, ranges[i].start / size};
  }
  return piece->axis >= 0;
}

// The operand of a dot, or the part of it, that is a piece; or NULL.
static Value find_member(Rewriter *rewriter, Value dot, Member *member, size_t *part) {
  if (!can_batch(dot, (const bool[]){true, false})) return NULL;
  if (find_piece(operand_of(dot, 0), &member->piece)) return operand_of(dot, 0);
  Value joined = rewriter->strict_math ? NULL : summed_concatenation(dot);
  if (!joined || operands_of(joined).count != 2) return NULL;
  for (*part = 0; *part < 2; ++*part) {
    if (!find_piece(operand_of(joined, *part), &member->piece)) continue;
    member->is_piece = NEW_ARRAY(rewriter->scratch, bool, 2);
    member->is_piece[*part] = true;
    return operand_of(joined, *part);
  }
  return NULL;
}

static bool is_dot(const HloInstruction *old) { return old->opcode == HLO_DOT; }

static bool is_worth_joining(const Member *member) {
  return member->group && member->group->member_count > member->piece.count / 2;
}

static bool enter(Rewriter *rewriter, const HloComputation *old) {
  Member *members = rewriter->state = NEW_ARRAY(rewriter->scratch, Member, old->instructions.count);
  Table groups = {.arena = rewriter->scratch};
  Buffer key = {.arena = rewriter->scratch};
  for (size_t i = 0; i < old->instructions.count; i++) {
    const HloInstruction *dot = old->instructions.items[i];
    size_t part = 2;
    Value taken = is_dot(dot) ? find_member(rewriter, (Value)dot, &members[i], &part) : NULL;
    if (!taken) continue;
    Piece piece = members[i].piece;
    key.size = 0;
    hlo_describe_operation(&key, dot);
    ints_print(&key, INTS(dot->operands[1]->index, instruction_of(piece.whole)->index, piece.axis,
                          piece.count, (int64_t)part));
    shape_print(&key, shape_of(taken), false);
    TableEntry *entry = table_entry(&groups, buffer_span(&key));
    if (!entry->value) entry->value = NEW(rewriter->scratch, Group);
    members[i].group = entry->value;
    members[i].group->member_count++;
  }
  return true;
}

static void make_products(Rewriter *rewriter, const Member *member, Value dot, Value weights) {
  Group *group = member->group;
  Value taken = operand_of(dot, 0);
  if (member->is_piece) {
    taken = operand_of(taken, member->is_piece[1]);
    group->rest_weights = weights_of_parts(dot, weights, member->is_piece, false);
    weights = weights_of_parts(dot, weights, member->is_piece, true);
  }
  Piece piece = member->piece;
  Value pieces = batch_of_pieces(rewrite_value(rewriter, instruction_of(piece.whole)), piece.axis,
                                 piece.count, dims_of(taken));
  group->all = batch_like(dot, VALUES(pieces, weights), (const bool[]){true, false}, piece.count);
}

static Value join_steps(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  const Member *member = &((const Member *)rewriter->state)[old->index];
  if (!is_worth_joining(member)) return NULL;
  if (!member->group->all) make_products(rewriter, member, (Value)old, operands.items[1]);
  int64_t position = member->piece.position;
  Value own = reshape(slice_axis(member->group->all, 0, position, position + 1), old->shape->dims);
  if (!member->is_piece) return own;
  DotDims dims = dot_dims_of((Value)old);
  Value rest = operand_of(operands.items[0], member->is_piece[0]);
  return add(dot_like((Value)old, rest, member->group->rest_weights, &dims), own);
}

const Pass unrolled_pass = {"unrolled",
                            "products of one array's rows joined",
                            is_dot,
                            .enter = enter,
                            .rewrite = join_steps,
                            .waits = true};

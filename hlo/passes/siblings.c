// Dots of one operand with several constant matrices, such as a cell's gates or attention's
// queries, keys and values, become one dot with those side by side. Their biases are joined too, so
// that the one product still has its bias right behind it.
#include "hlo/passes/match.h"
#include "hlo/passes/passes.h"

typedef struct {
  Vec(const HloInstruction *) dots;
  int64_t width; // Of all their results together.
  bool is_tried;
  Value all; // NULL if the weights cannot be joined.
} Family;

// By an old instruction's index: a dot's, or that of the add that gives a dot its bias.
typedef struct {
  Family *family;
  int64_t start;
} Share;

typedef struct {
  Share *shares;
  Table weights; // Joined, by the parts' indices: the steps of an unrolled recurrence share them.
} Siblings;

static bool has_constant_matrix(const HloInstruction *old) {
  if (old->opcode != HLO_DOT || !is_product((Value)old) || !element_count((Value)old)) return false;
  DotDims dims = dot_dims_of((Value)old);
  Value weights = (Value)old->operands[1];
  return constant_literal(weights) && rank_of(weights) == 2 && dims.rhs_contracting.count == 1 &&
         !dims.rhs_batch.count && !hlo_int(old, ATTR_DOT_ALGORITHM) &&
         type_of(weights) == old->shape->type &&
         hlo_operand_shape(old, 0)->type == old->shape->type;
}

// The add of a bias along the last axis, if that is all that reads a dot; or NULL.
static const HloInstruction *bias_add(const Rewriter *rewriter, const HloInstruction *dot) {
  const HloInstruction *user = hlo_only_user(rewrite_users(rewriter), dot);
  if (!user || !has_fixed_operand((Value)user, HLO_ADD)) return NULL;
  if (dot->shape->type != TYPE_F32 && dot->shape->type != TYPE_F64) return NULL;
  Ints varying = varying_axes(VALUES((Value)user->operands[1]));
  return !varying.count || varying.items[0] == rank_of((Value)dot) - 1 ? user : NULL;
}

static bool enter(Rewriter *rewriter, const HloComputation *old) {
  Siblings *siblings = rewriter->state = NEW(rewriter->scratch, Siblings);
  siblings->shares = NEW_ARRAY(rewriter->scratch, Share, old->instructions.count);
  siblings->weights.arena = rewriter->scratch;
  Table families = {.arena = rewriter->scratch};
  for (size_t i = 0; i < old->instructions.count; i++) {
    const HloInstruction *dot = old->instructions.items[i];
    if (!has_constant_matrix(dot)) continue;
    DotDims dims = dot_dims_of((Value)dot);
    Ints precision = hlo_ints(dot, ATTR_OPERAND_PRECISION);
    int64_t key[] = {dot->operands[0]->index, dims.lhs_contracting.items[0],
                     dims.rhs_contracting.items[0], precision.count ? precision.items[0] : 0,
                     precision.count ? vec_last(&precision) : 0};
    TableEntry *entry = table_entry(&families, (Span){(const char *)key, sizeof key});
    Family *family = entry->value = entry->value ? entry->value : NEW(rewriter->scratch, Family);
    const HloInstruction *add = bias_add(rewriter, dot);
    siblings->shares[add ? add->index : i] = (Share){family, family->width};
    family->width += dim((Value)dot, -1);
    vec_push(rewriter->scratch, &family->dots, dot);
  }
  return true;
}

// A later sibling's constants have not been copied yet, so all are made from their literals.
static Value joined_weights(Rewriter *rewriter, const Family *family, int64_t axis) {
  size_t count = family->dots.count;
  int64_t *key = NEW_ARRAY(rewriter->scratch, int64_t, count + 1);
  for (size_t i = 0; i < count; i++) key[i] = family->dots.items[i]->operands[1]->index;
  key[count] = axis;
  TableEntry *entry = table_entry(&((Siblings *)rewriter->state)->weights,
                                  (Span){(const char *)key, (count + 1) * sizeof *key});
  if (entry->value) return entry->value;
  Value *parts = NEW_ARRAY(rewriter->scratch, Value, count);
  for (size_t i = 0; i < count; i++)
    parts[i] = constant(rewriter->builder, hlo_literal(family->dots.items[i]->operands[1]));
  return entry->value = evaluate(concatenate((Values){parts, count}, axis));
}

// Adding -0 changes nothing, not even a zero's sign.
static Value with_biases(Rewriter *rewriter, const Family *family, Value all) {
  double *biases = NEW_ARRAY(rewriter->scratch, double, (size_t)family->width), *next = biases;
  bool has_any = false;
  for (size_t i = 0; i < family->dots.count; i++) {
    const HloInstruction *dot = family->dots.items[i], *add = bias_add(rewriter, dot);
    const Literal *bias = add ? fixed_literal((Value)add->operands[1]) : NULL;
    for (size_t k = 0; k < (size_t)dim((Value)dot, -1); k++)
      *next++ = bias ? literal_double(bias, k % bias->count) : -0.0;
    has_any |= bias != NULL;
  }
  if (!has_any) return all;
  return add(all, constant_doubles(rewriter->builder, type_of(all), INTS(family->width), biases));
}

static Value join_siblings(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  (void)operands;
  Share share = ((const Siblings *)rewriter->state)->shares[old->index];
  Family *family = share.family;
  if (!family || family->dots.count < 2) return NULL;
  if (!family->is_tried) {
    family->is_tried = true;
    Value first = (Value)family->dots.items[0];
    DotDims dims = dot_dims_of(first);
    Value weights = joined_weights(rewriter, family, 1 - dims.rhs_contracting.items[0]);
    Value x = rewrite_value(rewriter, instruction_of(first)->operands[0]);
    if (weights) family->all = with_biases(rewriter, family, dot_like(first, x, weights, &dims));
  }
  if (!family->all) return NULL;
  return slice_axis(family->all, -1, share.start, share.start + dim((Value)old, -1));
}

static bool wants(const HloInstruction *old) {
  return has_constant_matrix(old->opcode == HLO_ADD ? old->operands[0] : old);
}

const Pass siblings_pass = {"siblings",     "products of one operand joined", wants,
                            .enter = enter, .rewrite = join_siblings,         .waits = true};

// What HLO can say and StableHLO cannot. The rest of an instruction that has no place in the table
// of ops is only a hint to a compiler, such as a layout, and is left out.
#include "hlo/ir/module.h"
#include "hlo/stablehlo/syntax.h"

static const char *shape_gap(const Shape *shape) {
  if (!shape_is_tuple(shape))
    return shape_is_token(shape) || stablehlo_types[shape->type].name ? NULL : "its element type";
  const char *gap = NULL;
  for (size_t i = 0; !gap && i < shape->element_count; i++) gap = shape_gap(shape->elements[i]);
  return gap;
}

static bool has_tuple_operand(const HloInstruction *instruction) {
  for (size_t i = 0; i < instruction->operand_count; i++)
    if (shape_is_tuple(hlo_operand_shape(instruction, i))) return true;
  return false;
}

// A custom call's code depends on how its buffers are laid out and passed.
static const char *custom_call_gap(const HloInstruction *call) {
  static const HloAttribute extras[] = {ATTR_WINDOW, ATTR_DIM_LABELS, ATTR_LITERAL,
                                        ATTR_OPERAND_LAYOUTS};
  for (size_t i = 0; i < COUNT_OF(extras); i++)
    if (hlo_has(call, extras[i])) return hlo_attributes[extras[i]].name.data;
  if (call->callee_count) return "the computations that it calls";
  if (hlo_get(call, ATTR_OUTPUT_ALIASING).aliases.count) return "its aliasing";
  if (has_tuple_operand(call) ||
      (shape_is_tuple(call->shape) && call->shape->element_count != shape_leaf_count(call->shape)))
    return "its tuples";
  return hlo_int(call, ATTR_API_VERSION) == API_VERSION_TYPED_FFI ? "its typed backend config"
                                                                  : NULL;
}

static bool has_dilation(Window window) {
  for (size_t i = 0; i < window.count; i++)
    if (window.items[i].base_dilation != 1 || window.items[i].window_dilation != 1) return true;
  return false;
}

static bool reduces_in_own_type(const HloInstruction *collective) {
  for (size_t i = 0; i < collective->operand_count; i++)
    if (hlo_operand_shape(collective, i)->type != collective->callees[0]->root->shape->type)
      return false;
  return true;
}

static bool lists_groups(const HloInstruction *collective) {
  const ReplicaGroups *groups = hlo_get(collective, ATTR_REPLICA_GROUPS).replica_groups;
  return groups && (groups->lists.count || groups->iota.dims.count);
}

// Whether negation, or for integers the complement, puts all values in the opposite order.
static bool has_reversible_order(ElementType type) {
  if (!type_is(type, KIND_FLOAT)) return type_is(type, KIND_PRED | KIND_INTEGER);
  return element_types[type].specials != SPECIALS_NAN_AT_ZERO &&
         element_types[type].specials != SPECIALS_SCALE;
}

static const char *opcode_gap(const HloInstruction *instruction) {
  switch (instruction->opcode) {
  case HLO_ADD_DEPENDENCY:
  case HLO_COPY:
  case HLO_DOMAIN:
  case HLO_DYNAMIC_RESHAPE:
  case HLO_FUSION:
  case HLO_PARAMETER: return NULL;
  case HLO_BITCAST:
    return instruction->shape->layout || hlo_operand_shape(instruction, 0)->layout ||
                   !shape_is_array(instruction->shape) ||
                   instruction->shape->type != hlo_operand_shape(instruction, 0)->type
               ? "a bitcast that is no reshape"
               : NULL;
  case HLO_ALL_REDUCE: return reduces_in_own_type(instruction) ? NULL : "a reducer of another type";
  case HLO_ALL_TO_ALL:
    if (!hlo_ints(instruction, ATTR_DIMENSIONS).count) return "its tuple form";
    return lists_groups(instruction) ? NULL : "groups that are not listed";
  case HLO_RNG_BIT_GENERATOR:
    return shape_leaf_count(instruction->shape) == 2 ? NULL : "several arrays of bits";
  case HLO_COLLECTIVE_BROADCAST:
  case HLO_COLLECTIVE_PERMUTE:
  case HLO_REDUCE_SCATTER: return instruction->operand_count == 1 ? NULL : "several operands";
  case HLO_CUSTOM_CALL: return custom_call_gap(instruction);
  case HLO_DOT: return instruction->operand_count == 2 ? NULL : "its sparsity";
  case HLO_SELECT_AND_SCATTER:
    return has_dilation(hlo_get(instruction, ATTR_WINDOW).window) ? "a dilated window" : NULL;
  case HLO_TOPK:
    return hlo_bool(instruction, ATTR_LARGEST) ||
                   has_reversible_order(hlo_operand_shape(instruction, 0)->type)
               ? NULL
               : "the smallest of this type";
  case HLO_CONVERT: // StableHLO would look only at the real part.
    return instruction->shape->type == TYPE_PRED &&
                   type_is(hlo_operand_shape(instruction, 0)->type, KIND_COMPLEX)
               ? "a complex number as a boolean"
               : NULL;
  default:
    return stablehlo_op_for(instruction->opcode) || chlo_op_for(instruction->opcode)
               ? NULL
               : "this opcode";
  }
}

const char *stablehlo_gap(const HloInstruction *instruction) {
  if (ints_contain(hlo_ints(instruction, ATTR_OPERAND_PRECISION), PRECISION_PACKED_NIBBLE))
    return "packed nibbles";
  const char *gap = shape_gap(instruction->shape);
  return gap ? gap : opcode_gap(instruction);
}

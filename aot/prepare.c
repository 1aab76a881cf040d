#include "aot/prepare.h"

#include "aot/expand/expand.h"
#include "aot/fuse/lengthen.h"
#include "hlo/build/movement.h"
#include "hlo/passes/passes.h"
#include "hlo/passes/static_shapes/static_shapes.h"

// A kernel has a parameter for each operand, and C promises only 127.
enum { MOST_JOINED = 48 };

static bool is_wide_concatenate(const HloInstruction *instruction) {
  return instruction->opcode == HLO_CONCATENATE && instruction->operand_count > MOST_JOINED;
}

static Value join_in_steps(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  int64_t axis = hlo_ints(old, ATTR_DIMENSIONS).items[0];
  while (operands.count > 1) {
    ValueVec joined = {0};
    for (size_t i = 0; i < operands.count; i += MOST_JOINED) {
      Values group = {operands.items + i,
                      operands.count - i < MOST_JOINED ? operands.count - i : MOST_JOINED};
      vec_push(rewriter->scratch, &joined, concatenate(group, axis));
    }
    operands = VALUES_OF(joined);
  }
  return operands.items[0];
}

static const Pass narrow_pass = {"narrow", "wide concatenations split", is_wide_concatenate,
                                 .rewrite = join_in_steps};

typedef Vec(HloInstruction *) InstructionVec;

static HloInstruction *append(HloComputation *entry, HloOpcode opcode, const Shape *shape,
                              HloInstruction *const *operands, size_t count) {
  HloInstruction *instruction = hlo_instruction_new(entry, opcode, operands, count);
  instruction->shape = shape;
  hlo_computation_append(entry, instruction);
  return instruction;
}

static HloInstruction *append_tuple(HloComputation *entry, InstructionVec elements) {
  Arena *arena = entry->module->arena;
  const Shape **shapes = NEW_ARRAY(arena, const Shape *, elements.count);
  for (size_t i = 0; i < elements.count; i++) shapes[i] = elements.items[i]->shape;
  return append(entry, HLO_TUPLE, shape_tuple(arena, shapes, elements.count), elements.items,
                elements.count);
}

// Returns the static array behind a chain of set-dimension-size, and adds its sizes to the list.
static HloInstruction *separate_array(HloComputation *entry, HloInstruction *array,
                                      InstructionVec *sizes) {
  Arena *arena = entry->module->arena;
  Ints dims = array->shape->dims;
  const Shape *one = shape_array(arena, TYPE_S32, INTS(1));
  HloInstruction **parts = NEW_ARRAY(arena, HloInstruction *, dims.count);
  for (; array->opcode == HLO_SET_DIMENSION_SIZE; array = array->operands[0]) {
    HloInstruction **part = &parts[hlo_ints(array, ATTR_DIMENSIONS).items[0]];
    if (!*part) *part = append(entry, HLO_RESHAPE, one, array->operands + 1, 1);
  }
  for (size_t axis = 0; axis < dims.count; axis++) {
    if (parts[axis]) continue;
    parts[axis] = append(entry, HLO_CONSTANT, one, NULL, 0);
    const Literal *bound = literal_from_ints(arena, TYPE_S32, INTS(dims.items[axis]));
    hlo_set(parts[axis], ATTR_LITERAL, (HloValue){.literal = bound});
  }
  const Shape *shape = shape_array(arena, TYPE_S32, INTS((int64_t)dims.count));
  HloInstruction *all = append(entry, HLO_CONCATENATE, shape, parts, dims.count);
  hlo_set_ints(all, ATTR_DIMENSIONS, INTS(0));
  vec_push(arena, sizes, all);
  return array;
}

// Threading a generator takes the result's tuple apart again.
static HloInstruction *behind_tuples(HloInstruction *value) {
  if (value->opcode != HLO_GET_TUPLE_ELEMENT) return value;
  HloInstruction *whole = behind_tuples(value->operands[0]);
  return whole->opcode == HLO_TUPLE ? whole->operands[hlo_int(value, ATTR_INDEX)] : value;
}

// Lists the arrays of a result, whose shape was `declared`. Recurses as deep as tuples nest.
static void separate_sizes(HloComputation *entry, HloInstruction *result, const Shape *declared,
                           InstructionVec *arrays, InstructionVec *sizes) {
  if (shape_is_dynamic(result->shape)) result = behind_tuples(result);
  for (size_t i = 0; i < result->shape->element_count; i++) {
    HloInstruction *element = result->opcode == HLO_TUPLE ? result->operands[i] : NULL;
    if (!element) {
      element = append(entry, HLO_GET_TUPLE_ELEMENT, result->shape->elements[i], &result, 1);
      hlo_set_int(element, ATTR_INDEX, (int64_t)i);
    }
    const Shape *part = i < declared->element_count ? declared->elements[i]
                        : i                         ? element->shape
                                                    : declared;
    separate_sizes(entry, element, part, arrays, sizes);
  }
  if (!shape_is_array(result->shape)) return;
  vec_push(entry->module->arena, arrays,
           shape_is_dynamic(declared) ? separate_array(entry, result, sizes) : result);
}

static void return_sizes(HloModule *module, const Shape *declared) {
  InstructionVec arrays = {0}, sizes = {0};
  separate_sizes(module->entry, module->entry->root, declared, &arrays, &sizes);
  for (size_t i = 0; i < sizes.count; i++) vec_push(module->arena, &arrays, sizes.items[i]);
  module->entry->root = append_tuple(module->entry, arrays);
  module->entry_layout = hlo_program_shape(module->entry);
  module->aliases.count = 0;
}

bool aot_prepare(Arena *arena, const HloModule *module, PassOptions options,
                 PreparedModule *prepared) {
  *prepared = (PreparedModule){0};
  const Shape *declared = module->entry->root->shape;
  if (hlo_needs_static_shapes(module))
    module = hlo_run_passes(arena, module, PASSES(&static_shapes_pass), options);
  if (!module || !aot_check_support(arena_context(arena), module)) return false;
  HloModule *next = aot_expand(arena, module, &prepared->has_generator);
  if (next && shape_is_dynamic(declared)) return_sizes(next, declared);
  if (next) next = hlo_run_passes(arena, next, hlo_back_end_passes(), options);
  if (next) next = aot_expand(arena, next, &prepared->has_generator);
  if (next) next = hlo_run_passes(arena, next, PASSES(&narrow_pass, &lengthen_pass), options);
  prepared->module = next;
  return next != NULL;
}

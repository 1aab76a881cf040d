// Follows sizes from the entry on, whatever the shapes declare, as the evaluator does. A callee
// that has to do with dynamic sizes is written out where it is called, and loops and branches carry
// each size as one more value.
#include "hlo/passes/static_shapes/static_shapes.h"

#include "base/limits.h"
#include "hlo/build/constant.h"
#include "hlo/build/control.h"
#include "hlo/build/dims.h"
#include "hlo/passes/static_shapes/masking.h"

// An array, a value with no dynamic size in it, or a tuple that has been taken apart.
typedef struct Part {
  Bounded whole;
  struct Part *elements;
} Part;

typedef struct {
  bool *has_sizes; // By computation: it, or a callee, has to do with dynamic sizes.
  Part *entry;     // By instruction.
  int64_t budget;
  int depth;
} State;

static bool deals_in_sizes(const HloInstruction *old) {
  return shape_is_dynamic(old->shape) || old->opcode == HLO_GET_DIMENSION_SIZE ||
         old->opcode == HLO_SET_DIMENSION_SIZE || old->opcode == HLO_DYNAMIC_RESHAPE;
}

static bool only_ends_result(const HloInstruction *old) {
  return old->parent == old->parent->module->entry && shape_is_dynamic(old->shape) &&
         (old->opcode == HLO_SET_DIMENSION_SIZE || old->opcode == HLO_TUPLE);
}

// `ends_result` has room for a flag for each instruction.
static bool needs_static_shapes(const HloComputation *computation, bool *ends_result) {
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *old = computation->instructions.items[i];
    if ((ends_result[i] = only_ends_result(old))) continue;
    if (deals_in_sizes(old)) return true;
    for (size_t k = 0; k < old->operand_count; k++)
      if (ends_result[old->operands[k]->index]) return true;
  }
  return false;
}

bool hlo_needs_static_shapes(const HloModule *module) {
  Arena *scratch = arena_new(arena_context(module->arena));
  bool needs = false;
  for (size_t c = 0; !needs && c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    needs =
        needs_static_shapes(computation, NEW_ARRAY(scratch, bool, computation->instructions.count));
  }
  arena_free(scratch);
  return needs;
}

static Part element_of(Part part, size_t index) {
  return part.elements ? part.elements[index] : (Part){{tuple_element(part.whole.data, index)}};
}

static bool is_static(Part part) { return !part.elements && !part.whole.sizes; }

// Without its sizes, or else with those that the shape declares.
static Value joined(Builder *builder, Part part, const Shape *shape, bool is_result) {
  if (is_static(part) && !(is_result && shape_is_dynamic(shape))) return part.whole.data;
  if (shape_is_tuple(shape)) {
    Value *elements = NEW_ARRAY(builder->arena, Value, shape->element_count);
    for (size_t i = 0; i < shape->element_count; i++)
      elements[i] = joined(builder, element_of(part, i), shape->elements[i], is_result);
    return tuple(builder, (Values){elements, shape->element_count});
  }
  if (!is_result) return part.whole.data;
  Value *sizes = NEW_ARRAY(builder->arena, Value, shape_rank(shape));
  for (size_t axis = 0; axis < shape_rank(shape); axis++)
    if (shape_dim_is_dynamic(shape, axis)) sizes[axis] = size_of(part.whole, (int64_t)axis);
  return bounded_as_dynamic((Bounded){part.whole.data, sizes});
}

// Loops and branches carry each array with a size for every axis. Most are constants, and so
// leave their axes static.
static void append_values(Builder *builder, ValueVec *values, Part part, const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    append_values(builder, values, element_of(part, i), shape->elements[i]);
  if (shape_is_tuple(shape)) return;
  vec_push(builder->arena, values, part.whole.data);
  for (size_t axis = 0; axis < shape_rank(shape); axis++)
    vec_push(builder->arena, values, size_of(part.whole, (int64_t)axis));
}

static Values values_of(Builder *builder, Part part, const Shape *shape) {
  ValueVec values = {0};
  append_values(builder, &values, part, shape);
  return VALUES_OF(values);
}

// Takes its values from the front of the list. A size that is its bound leaves the axis static.
static Part part_from(Builder *builder, const Value **values, const Shape *shape) {
  if (shape_is_tuple(shape)) {
    Part *elements = NEW_ARRAY(builder->arena, Part, shape->element_count + 1);
    for (size_t i = 0; i < shape->element_count; i++)
      elements[i] = part_from(builder, values, shape->elements[i]);
    return (Part){.elements = elements};
  }
  Value data = *(*values)++;
  Extents extents = {0};
  for (size_t axis = 0; axis < shape_rank(shape); axis++) {
    Value size = *(*values)++;
    bool is_full = interval_of(size).least >= (double)shape_dim(shape, axis);
    vec_push(builder->arena, &extents, (Extent){shape_dim(shape, axis), is_full ? NULL : size});
  }
  return (Part){bounded(data, extents)};
}

static Part translate(Rewriter *rewriter, const HloInstruction *old, const Part *parts);

static Part write_out(Rewriter *rewriter, const HloComputation *callee, const Part *arguments) {
  State *state = rewriter->state;
  Builder *builder = rewriter->builder;
  check_nesting(builder, ++state->depth);
  if ((state->budget -= (int64_t)callee->instructions.count) < 0)
    builder_fail(builder, "its callees with dynamic sizes expand to more than %d instructions",
                 LIMIT_RELOWERED_NODES);
  Part *parts = NEW_ARRAY(rewriter->scratch, Part, callee->instructions.count);
  Span metadata = builder->metadata;
  for (size_t i = 0; i < callee->instructions.count; i++) {
    const HloInstruction *old = callee->instructions.items[i];
    builder->metadata = old->metadata;
    parts[i] = old->opcode == HLO_PARAMETER ? arguments[hlo_int(old, ATTR_PARAMETER_NUMBER)]
                                            : translate(rewriter, old, parts);
  }
  builder->metadata = metadata;
  state->depth--;
  return parts[callee->root->index];
}

static bool same_number(Value a, Value b) {
  if (rank_of(a) || type_of(a) != TYPE_S32) return false;
  return interval_is_point(interval_of(a)) && extents_equal((Extent){0, a}, (Extent){0, b});
}

// A constant size is taken to stay so, until the body shows that it does not.
static Part translate_while(Rewriter *rewriter, const HloInstruction *old, Part start) {
  Builder *builder = rewriter->builder;
  Values initial = values_of(builder, start, old->shape);
  bool *varies = NEW_ARRAY(rewriter->scratch, bool, initial.count);
  for (size_t i = 0; i < initial.count; i++)
    varies[i] = !same_number(initial.items[i], initial.items[i]);
  Value *seen = NEW_ARRAY(rewriter->scratch, Value, initial.count);
  for (;;) {
    Loop *loop = loop_open(builder, initial);
    Part result = {0};
    for (int callee = 0; callee < 2; callee++) {
      for (size_t i = 0; i < initial.count; i++)
        seen[i] = varies[i] ? loop_state(loop, i) : initial.items[i];
      Part argument = part_from(builder, &(const Value *){seen}, old->shape);
      result = write_out(rewriter, old->callees[callee ? WHILE_BODY : WHILE_CONDITION], &argument);
      if (!callee) loop_while(loop, result.whole.data);
    }
    Values next = values_of(builder, result, old->shape);
    bool is_stable = true;
    for (size_t i = 0; i < initial.count; i++) {
      bool changes = !varies[i] && !same_number(initial.items[i], next.items[i]);
      seen[i] = varies[i] ? next.items[i] : loop_state(loop, i);
      varies[i] |= changes;
      is_stable &= !changes;
    }
    if (is_stable)
      return part_from(builder,
                       &(const Value *){loop_close(loop, (Values){seen, initial.count}).items},
                       old->shape);
    loop_cancel(loop);
  }
}

static Part translate_conditional(Rewriter *rewriter, const HloInstruction *old,
                                  const Part *operands) {
  Builder *builder = rewriter->builder;
  Branch *branches = NEW_ARRAY(rewriter->scratch, Branch, old->callee_count);
  for (size_t b = 0; b < old->callee_count; b++) {
    branches[b].scope = branch_open(builder);
    branches[b].results =
        values_of(builder, write_out(rewriter, old->callees[b], &operands[b + 1]), old->shape);
    branch_leave(branches[b].scope);
  }
  const Value *results = conditional(operands[0].whole.data, branches, old->callee_count).items;
  return part_from(builder, &results, old->shape);
}

static Part translate_on_arrays(Rewriter *rewriter, const HloInstruction *old,
                                const Part *operands) {
  Bounded *arrays = NEW_ARRAY(rewriter->scratch, Bounded, old->operand_count);
  for (size_t i = 0; i < old->operand_count; i++) arrays[i] = operands[i].whole;
  const Bounded *results = mask_instruction(rewriter, old, arrays);
  if (!shape_is_tuple(old->shape)) return (Part){results[0]};
  Part *elements = NEW_ARRAY(rewriter->scratch, Part, old->shape->element_count);
  for (size_t i = 0; i < old->shape->element_count; i++) elements[i].whole = results[i];
  return (Part){.elements = elements};
}

static bool has_size_in(Part part, const Shape *shape) {
  for (size_t i = 0; part.elements && i < shape->element_count; i++)
    if (has_size_in(part.elements[i], shape->elements[i])) return true;
  return part.whole.sizes;
}

static Part translate(Rewriter *rewriter, const HloInstruction *old, const Part *parts) {
  const State *state = rewriter->state;
  if (old->opcode == HLO_GET_TUPLE_ELEMENT)
    return element_of(parts[old->operands[0]->index], (size_t)hlo_int(old, ATTR_INDEX));
  Part *operands = NEW_ARRAY(rewriter->scratch, Part, old->operand_count + 1);
  bool has_sizes = old->opcode == HLO_GET_DIMENSION_SIZE || old->opcode == HLO_SET_DIMENSION_SIZE ||
                   old->opcode == HLO_DYNAMIC_RESHAPE,
       calls_with_sizes = false;
  for (size_t i = 0; i < old->operand_count; i++) {
    operands[i] = parts[old->operands[i]->index];
    has_sizes |= has_size_in(operands[i], old->operands[i]->shape);
  }
  for (size_t i = 0; i < old->callee_count; i++)
    calls_with_sizes |= state->has_sizes[old->callees[i]->index];
  if (!has_sizes && !calls_with_sizes) {
    Value *values = NEW_ARRAY(rewriter->scratch, Value, old->operand_count);
    for (size_t i = 0; i < old->operand_count; i++)
      values[i] = joined(rewriter->builder, operands[i], old->operands[i]->shape, false);
    if (old->opcode == HLO_CONSTANT && shape_is_dynamic(old->shape))
      builder_fail(rewriter->builder, "a constant cannot have a dynamic shape");
    return (Part){{static_copy(rewriter, old, (Values){values, old->operand_count})}};
  }
  switch (old->opcode) {
  case HLO_TUPLE: return (Part){.elements = operands};
  case HLO_ADD_DEPENDENCY:
  case HLO_COPY:
  case HLO_DOMAIN:
  case HLO_OPT_BARRIER: return operands[0];
  case HLO_CALL:
  case HLO_FUSION: return write_out(rewriter, old->callees[0], operands);
  case HLO_WHILE: return translate_while(rewriter, old, operands[0]);
  case HLO_CONDITIONAL: return translate_conditional(rewriter, old, operands);
  default: break;
  }
  if (old->opcode == HLO_CUSTOM_CALL &&
      span_is(hlo_get(old, ATTR_CUSTOM_CALL_TARGET).string, "Sharding"))
    return operands[0];
  if (calls_with_sizes) builder_fail(rewriter->builder, "its callee cannot have dynamic sizes");
  return translate_on_arrays(rewriter, old, operands);
}

// The rewriter copies parameters unasked, so they are made static in the module that it reads,
// which is the runner's own.
static void take_parameters_at_bounds(Rewriter *rewriter) {
  Builder *builder = rewriter->builder;
  const HloComputation *entry = rewriter->old->entry;
  const Shape **shapes = NEW_ARRAY(builder->arena, const Shape *, entry->parameter_count);
  if (entry->root->opcode == HLO_PARAMETER && shape_is_dynamic(entry->root->shape))
    builder_fail(builder, "its result is a parameter with a dynamic size, which is not passed in");
  for (size_t i = 0; i < entry->parameter_count; i++)
    shapes[i] = entry->parameters[i]->shape = static_shape(builder, entry->parameters[i]->shape);
  builder->module->entry_layout =
      (ProgramShape){{shapes, entry->parameter_count}, entry->root->shape};
}

static void begin(Rewriter *rewriter) {
  const HloModule *module = rewriter->old;
  if (!hlo_needs_static_shapes(module)) return;
  State *state = rewriter->state = NEW(rewriter->scratch, State);
  *state = (State){NEW_ARRAY(rewriter->scratch, bool, module->computations.count),
                   NEW_ARRAY(rewriter->scratch, Part, module->entry->instructions.count),
                   LIMIT_RELOWERED_NODES + (int64_t)hlo_instruction_count(module)};
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *old = computation->instructions.items[i];
      state->has_sizes[c] |= deals_in_sizes(old);
      for (size_t k = 0; k < old->callee_count; k++)
        state->has_sizes[c] |= state->has_sizes[old->callees[k]->index];
    }
  }
  take_parameters_at_bounds(rewriter);
}

static bool enter(Rewriter *rewriter, const HloComputation *old) {
  return rewriter->state && old == rewriter->old->entry;
}

static Value rewrite(Rewriter *rewriter, const HloInstruction *old, Values operands) {
  Part *parts = ((State *)rewriter->state)->entry;
  for (size_t i = 0; i < operands.count; i++)
    if (old->operands[i]->opcode == HLO_PARAMETER)
      parts[old->operands[i]->index] = (Part){{operands.items[i]}};
  parts[old->index] = translate(rewriter, old, parts);
  return joined(rewriter->builder, parts[old->index], old->shape, old == old->parent->root);
}

const Pass static_shapes_pass = {"static-shapes",         "instructions given static shapes",
                                 .takes_irregular = true, .begin = begin,
                                 .enter = enter,          .rewrite = rewrite};

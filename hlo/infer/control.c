// Shape inference for tuples, and for operations that call a computation on whole values.
#include "hlo/infer/inference.h"

const Shape *infer_tuple(Inference *inference) {
  return operand_tuple(inference, 0, operand_count(inference));
}

const Shape *infer_get_tuple_element(Inference *inference) {
  const Shape *tuple = operand(inference, 0);
  int64_t index = attribute_int(inference, ATTR_INDEX);
  bool ok =
      REQUIRE(inference, shape_is_tuple(tuple), "operand 0 should be a tuple, not %s",
              shown(inference, tuple)) &&
      REQUIRE(inference, is_axis(index, tuple->element_count),
              "index=%" PRId64 " is out of range for a tuple of %zu", index, tuple->element_count);
  return ok ? tuple->elements[index] : NULL;
}

// That a computation takes `count` operands, from `first` on.
static bool require_arguments(Inference *inference, const HloComputation *computation, size_t first,
                              size_t count) {
  if (!require_parameter_count(inference, computation, count)) return false;
  for (size_t i = 0; i < count; i++)
    if (!require_parameter(inference, computation, i, operand(inference, first + i),
                           passed_on(inference, 0)))
      return false;
  return true;
}

static Span frontend_attribute(const Inference *inference, const char *key) {
  return frontend_attribute_find(hlo_get(inference->instruction, ATTR_FRONTEND_ATTRIBUTES).frontend,
                                 span_of(key));
}

static bool is_whole_number(Span text) {
  text = span_trim(text);
  span_consume(&text, SPAN("+"));
  for (size_t i = 0; i < text.size; i++)
    if (!is_digit(text.data[i])) return false;
  return text.size > 0;
}

static bool require_composite(Inference *inference) {
  Span attributes = frontend_attribute(inference, "composite.attributes");
  Span version = frontend_attribute(inference, "composite.version");
  return REQUIRE(inference, frontend_attribute(inference, "composite.name").size,
                 "a composite call needs the frontend attribute composite.name") &&
         REQUIRE(inference, !attributes.data || attributes.size, "composite.attributes is empty") &&
         REQUIRE(inference, !version.data || is_whole_number(version),
                 "composite.version should be a whole number, not %s",
                 quoted(arena_context(inference->arena), version));
}

const Shape *infer_call(Inference *inference) {
  bool ok = require_arguments(inference, callee(inference, 0), 0, operand_count(inference)) &&
            (!hlo_bool(inference->instruction, ATTR_IS_COMPOSITE) || require_composite(inference));
  return ok ? callee(inference, 0)->root->shape : NULL;
}

const Shape *infer_while(Inference *inference) {
  const HloComputation *body = callee(inference, WHILE_BODY),
                       *condition = callee(inference, WHILE_CONDITION);
  const Shape *state = operand(inference, 0), *next = body->root->shape;
  bool ok = require_arguments(inference, body, 0, 1) &&
            require_arguments(inference, condition, 0, 1) &&
            require_result(inference, condition, shape_scalar(TYPE_PRED), COMPATIBLE) &&
            EXPECT(inference, shape_compatible(state, next), "%s",
                   shape_mismatch(inference->arena, "the body's result", state, next, COMPATIBLE));
  return ok ? next : NULL;
}

const Shape *infer_conditional(Inference *inference) {
  size_t branches = inference->instruction->callee_count;
  if (!REQUIRE(inference, branches > 0, "it has no branches") ||
      !require_operand_count(inference, 1 + branches))
    return NULL;
  const Shape *selector = operand(inference, 0);
  if (!REQUIRE(inference,
               shape_is_scalar(selector) &&
                   (selector->type == TYPE_S32 || (selector->type == TYPE_PRED && branches == 2)),
               "operand 0 should be %s, not %s", branches == 2 ? "pred[] or s32[]" : "s32[]",
               shown(inference, selector)))
    return NULL;
  const Shape *result = callee(inference, 0)->root->shape;
  for (size_t i = 0; i < branches; i++) {
    if (!require_arguments(inference, callee(inference, i), 1 + i, 1) ||
        !require_result(inference, callee(inference, i), result, passed_on(inference, 0)))
      return NULL;
  }
  return result;
}

// Pin and Unpin alias an array with the buffer that holds it.
static const Shape *without_buffer(const Shape *shape) {
  return shape->type == TYPE_BUFFER && shape->element_count ? shape->elements[0] : shape;
}

static bool require_alias(Inference *inference, const Alias *alias, unsigned ignore) {
  if (!REQUIRE(inference, is_axis(alias->operand, operand_count(inference)),
               "the result aliases operand %" PRId64 ", which it does not have", alias->operand))
    return false;
  const Shape *input = shape_at(operand(inference, (size_t)alias->operand), alias->operand_index);
  const Shape *output = shape_at(declared(inference), alias->output_index);
  if (input && inference->options.newer && shape_is_array(input) && shape_element_count(input) == 1)
    ignore |= IGNORE_MEMORY_SPACE;
  return REQUIRE(inference, input, "aliased operand %" PRId64 " has no element %s", alias->operand,
                 ints_string(inference->arena, alias->operand_index)) &&
         REQUIRE(inference, output, "the aliased result has no element %s",
                 ints_string(inference->arena, alias->output_index)) &&
         require_shape(inference, without_buffer(input), without_buffer(output), ignore,
                       "the result that aliases operand %" PRId64, alias->operand);
}

bool require_aliases(Inference *inference, unsigned ignore) {
  Aliases aliases = hlo_get(inference->instruction, ATTR_OUTPUT_ALIASING).aliases;
  for (size_t i = 0; i < aliases.count; i++)
    if (!require_alias(inference, &aliases.items[i], ignore)) return false;
  return true;
}

// A fusion may have operands to spare.
const Shape *infer_fusion(Inference *inference) {
  const HloComputation *fused = callee(inference, 0);
  size_t used = fused->parameter_count;
  unsigned ignore = inference->options.fused ? IGNORE_TILES | IGNORE_MEMORY_SPACE : 0;
  bool ok = (used <= operand_count(inference) || require_operand_count(inference, used)) &&
            require_arguments(inference, fused, 0, used) &&
            require_aliases(inference, passed_on(inference, ignore));
  return ok ? fused->root->shape : NULL;
}

static bool lacks_layout(const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (lacks_layout(shape->elements[i])) return true;
  return shape->lacks_layout;
}

static bool require_operand_layouts(Inference *inference, Shapes layouts) {
  if (!REQUIRE(inference, layouts.count == operand_count(inference),
               "operand_layout_constraints should have an entry for each operand, but has %zu",
               layouts.count) ||
      !REQUIRE(inference, !lacks_layout(declared(inference)),
               "its layouts are constrained, but it has none"))
    return false;
  for (size_t i = 0; i < layouts.count; i++) {
    if (!require_operand_shape(inference, i, layouts.items[i], COMPATIBLE) ||
        !REQUIRE(inference, !lacks_layout(layouts.items[i]), "layout constraint %zu has no layout",
                 i))
      return false;
  }
  return true;
}

const Shape *infer_custom_call(Inference *inference) {
  const HloValue *layouts = hlo_find(inference->instruction, ATTR_OPERAND_LAYOUTS);
  Span target = hlo_get(inference->instruction, ATTR_CUSTOM_CALL_TARGET).string;
  if (layouts && !span_is(target, "LayoutConstraint") &&
      !require_operand_layouts(inference, layouts->shapes))
    return NULL;
  bool unchecked = inference->options.newer &&
                   frontend_attribute(inference, "xla_skip_custom_call_alias_shape_check").data;
  return unchecked || require_aliases(inference, passed_on(inference, 0)) ? declared(inference)
                                                                          : NULL;
}

// Rules for tuples, and for operations that call a computation on whole values.
#include "hlo/rules/rule.h"

const Shape *rule_tuple(Rule *rule) { return operand_tuple(rule, 0, operand_count(rule)); }

const Shape *rule_get_tuple_element(Rule *rule) {
  const Shape *tuple = operand(rule, 0);
  int64_t index = attribute_int(rule, ATTR_INDEX);
  bool ok =
      REQUIRE(rule, shape_is_tuple(tuple), "operand 0 should be a tuple, not %s",
              shown(rule, tuple)) &&
      REQUIRE(rule, is_axis(index, tuple->element_count),
              "index=%" PRId64 " is out of range for a tuple of %zu", index, tuple->element_count);
  return ok ? tuple->elements[index] : NULL;
}

// That a computation takes `count` operands, from `first` on.
static bool require_arguments(Rule *rule, const HloComputation *computation, size_t first,
                              size_t count) {
  if (!require_parameter_count(rule, computation, count)) return false;
  for (size_t i = 0; i < count; i++)
    if (!require_parameter(rule, computation, i, operand(rule, first + i), passed_on(rule, 0)))
      return false;
  return true;
}

static Span frontend_attribute(const Rule *rule, const char *key) {
  return frontend_attribute_find(hlo_get(rule->instruction, ATTR_FRONTEND_ATTRIBUTES).frontend,
                                 span_of(key));
}

static bool is_whole_number(Span text) {
  text = span_trim(text);
  span_consume(&text, SPAN("+"));
  for (size_t i = 0; i < text.size; i++)
    if (!is_digit(text.data[i])) return false;
  return text.size > 0;
}

static bool require_composite(Rule *rule) {
  Span attributes = frontend_attribute(rule, "composite.attributes");
  Span version = frontend_attribute(rule, "composite.version");
  return REQUIRE(rule, frontend_attribute(rule, "composite.name").size,
                 "a composite call needs the frontend attribute composite.name") &&
         REQUIRE(rule, !attributes.data || attributes.size, "composite.attributes is empty") &&
         REQUIRE(rule, !version.data || is_whole_number(version),
                 "composite.version should be a whole number, not %s",
                 quoted(arena_context(rule->arena), version));
}

const Shape *rule_call(Rule *rule) {
  bool ok = require_arguments(rule, callee(rule, 0), 0, operand_count(rule)) &&
            (!hlo_bool(rule->instruction, ATTR_IS_COMPOSITE) || require_composite(rule));
  return ok ? callee(rule, 0)->root->shape : NULL;
}

const Shape *rule_while(Rule *rule) {
  const HloComputation *body = callee(rule, WHILE_BODY), *condition = callee(rule, WHILE_CONDITION);
  const Shape *state = operand(rule, 0), *next = body->root->shape;
  bool ok = require_arguments(rule, body, 0, 1) && require_arguments(rule, condition, 0, 1) &&
            require_result(rule, condition, shape_scalar(TYPE_PRED), COMPATIBLE) &&
            EXPECT(rule, shape_compatible(state, next), "%s",
                   shape_mismatch(rule->arena, "the body's result", state, next, COMPATIBLE));
  return ok ? next : NULL;
}

const Shape *rule_conditional(Rule *rule) {
  size_t branches = rule->instruction->callee_count;
  if (!REQUIRE(rule, branches > 0, "it has no branches") ||
      !require_operand_count(rule, 1 + branches))
    return NULL;
  const Shape *selector = operand(rule, 0);
  if (!REQUIRE(rule,
               shape_is_scalar(selector) &&
                   (selector->type == TYPE_S32 || (selector->type == TYPE_PRED && branches == 2)),
               "operand 0 should be %s, not %s", branches == 2 ? "pred[] or s32[]" : "s32[]",
               shown(rule, selector)))
    return NULL;
  const Shape *result = callee(rule, 0)->root->shape;
  for (size_t i = 0; i < branches; i++) {
    if (!require_arguments(rule, callee(rule, i), 1 + i, 1) ||
        !require_result(rule, callee(rule, i), result, passed_on(rule, 0)))
      return NULL;
  }
  return result;
}

// Pin and Unpin alias an array with the buffer that holds it.
static const Shape *without_buffer(const Shape *shape) {
  return shape->type == TYPE_BUFFER && shape->element_count ? shape->elements[0] : shape;
}

static bool require_alias(Rule *rule, const Alias *alias, unsigned ignore) {
  if (!REQUIRE(rule, is_axis(alias->operand, operand_count(rule)),
               "the result aliases operand %" PRId64 ", which it does not have", alias->operand))
    return false;
  const Shape *input = shape_at(operand(rule, (size_t)alias->operand), alias->operand_index);
  const Shape *output = shape_at(declared(rule), alias->output_index);
  if (input && rule->options.newer && shape_is_array(input) && shape_element_count(input) == 1)
    ignore |= IGNORE_MEMORY_SPACE;
  return REQUIRE(rule, input, "aliased operand %" PRId64 " has no element %s", alias->operand,
                 ints_string(rule->arena, alias->operand_index)) &&
         REQUIRE(rule, output, "the aliased result has no element %s",
                 ints_string(rule->arena, alias->output_index)) &&
         require_shape(rule, without_buffer(input), without_buffer(output), ignore,
                       "the result that aliases operand %" PRId64, alias->operand);
}

bool require_aliases(Rule *rule, unsigned ignore) {
  Aliases aliases = hlo_get(rule->instruction, ATTR_OUTPUT_ALIASING).aliases;
  for (size_t i = 0; i < aliases.count; i++)
    if (!require_alias(rule, &aliases.items[i], ignore)) return false;
  return true;
}

// A fusion may have operands to spare.
const Shape *rule_fusion(Rule *rule) {
  const HloComputation *fused = callee(rule, 0);
  size_t used = fused->parameter_count;
  unsigned ignore = rule->options.fused ? IGNORE_TILES | IGNORE_MEMORY_SPACE : 0;
  bool ok = (used <= operand_count(rule) || require_operand_count(rule, used)) &&
            require_arguments(rule, fused, 0, used) &&
            require_aliases(rule, passed_on(rule, ignore));
  return ok ? fused->root->shape : NULL;
}

static bool lacks_layout(const Shape *shape) {
  for (size_t i = 0; i < shape->element_count; i++)
    if (lacks_layout(shape->elements[i])) return true;
  return shape->lacks_layout;
}

static bool require_operand_layouts(Rule *rule, Shapes layouts) {
  if (!REQUIRE(rule, layouts.count == operand_count(rule),
               "operand_layout_constraints should have an entry for each operand, but has %zu",
               layouts.count) ||
      !REQUIRE(rule, !lacks_layout(declared(rule)), "its layouts are constrained, but it has none"))
    return false;
  for (size_t i = 0; i < layouts.count; i++) {
    if (!require_operand_shape(rule, i, layouts.items[i], COMPATIBLE) ||
        !REQUIRE(rule, !lacks_layout(layouts.items[i]), "layout constraint %zu has no layout", i))
      return false;
  }
  return true;
}

const Shape *rule_custom_call(Rule *rule) {
  const HloValue *layouts = hlo_find(rule->instruction, ATTR_OPERAND_LAYOUTS);
  Span target = hlo_get(rule->instruction, ATTR_CUSTOM_CALL_TARGET).string;
  if (layouts && !span_is(target, "LayoutConstraint") &&
      !require_operand_layouts(rule, layouts->shapes))
    return NULL;
  bool unchecked = rule->options.newer &&
                   frontend_attribute(rule, "xla_skip_custom_call_alias_shape_check").data;
  return unchecked || require_aliases(rule, passed_on(rule, 0)) ? declared(rule) : NULL;
}

// Rules for tokens, for transfers to and from other devices, and for asynchronous operations.
#include "hlo/rules/rule.h"

#define TUPLE_OF(rule, ...)                                                                        \
  shape_tuple((rule)->arena, (const Shape *[]){__VA_ARGS__},                                       \
              COUNT_OF(((const Shape *[]){__VA_ARGS__})))

static const Shape *token(void) { return shape_scalar(TYPE_TOKEN); }

// What a transfer in flight is known by.
static const Shape *handle(void) { return shape_scalar(TYPE_U32); }

static bool require_tuple(Rule *rule, const Shape *shape, size_t least, const char *what) {
  return REQUIRE(rule, shape_is_tuple(shape) && shape->element_count >= least,
                 "%s should be a tuple of at least %zu, not %s", what, least, shown(rule, shape));
}

const Shape *rule_token(Rule *rule) {
  (void)rule;
  return token();
}

const Shape *rule_add_dependency(Rule *rule) {
  return require_operand_shape(rule, 1, token(), 0) ? operand(rule, 0) : NULL;
}

const Shape *rule_infeed(Rule *rule) {
  bool ok = require_operand_shape(rule, 0, token(), 0) &&
            require_tuple(rule, declared(rule), 1, "the result");
  return ok ? TUPLE_OF(rule, declared(rule)->elements[0], token()) : NULL;
}

const Shape *rule_outfeed(Rule *rule) {
  const Shape *fed = hlo_get(rule->instruction, ATTR_OUTFEED_SHAPE).shape;
  bool ok = require_operand_shape(rule, 1, token(), 0) &&
            (!fed || require_operand_shape(rule, 0, fed, passed_on(rule, 0)));
  return ok ? token() : NULL;
}

const Shape *rule_send(Rule *rule) { return TUPLE_OF(rule, operand(rule, 0), handle(), token()); }

const Shape *rule_recv(Rule *rule) {
  if (!require_tuple(rule, declared(rule), 1, "the result")) return NULL;
  return TUPLE_OF(rule, declared(rule)->elements[0], handle(), token());
}

const Shape *rule_recv_done(Rule *rule) {
  if (!require_tuple(rule, operand(rule, 0), 1, "operand 0")) return NULL;
  return TUPLE_OF(rule, operand(rule, 0)->elements[0], token());
}

const Shape *rule_copy_start(Rule *rule) {
  return TUPLE_OF(rule, operand(rule, 0), operand(rule, 0), handle());
}

const Shape *rule_copy_done(Rule *rule) {
  const Shape *start = operand(rule, 0);
  bool ok = require_tuple(rule, start, 2, "operand 0") &&
            require_shape(rule, start->elements[1], start->elements[0],
                          passed_on(rule, IGNORE_MEMORY_SPACE), "the copy");
  return ok ? start->elements[0] : NULL;
}

// What ends an operation whose start holds its inputs and then its outputs.
const Shape *rule_second_of_start(Rule *rule) {
  return require_tuple(rule, operand(rule, 0), 2, "operand 0") ? operand(rule, 0)->elements[1]
                                                               : NULL;
}

// An operation in flight is a tuple of its operands, its result, and any state of its own.
const Shape *rule_async_start(Rule *rule) {
  const HloComputation *wrapped = callee(rule, 0);
  const Shape *flight = declared(rule);
  unsigned ignore = passed_on(rule, 0);
  if (!require_tuple(rule, flight, 2, "the result")) return NULL;
  const Shape *inputs = flight->elements[0];
  if (!require_tuple(rule, inputs, operand_count(rule), "element {0} of the result") ||
      !require_parameter_count(rule, wrapped, inputs->element_count) ||
      !EXPECT(rule, inputs->element_count == operand_count(rule),
              "it has fewer operands than %s has parameters", shown_computation(rule, wrapped)))
    return NULL;
  for (size_t i = 0; i < inputs->element_count; i++) {
    if (!require_parameter(rule, wrapped, i, inputs->elements[i], ignore) ||
        (i < operand_count(rule) && !require_operand_shape(rule, i, inputs->elements[i], ignore)))
      return NULL;
  }
  bool ok =
      require_result(rule, wrapped, flight->elements[1], ignore) && require_aliases(rule, ignore);
  return ok ? flight : NULL;
}

const Shape *rule_async_next(Rule *rule) {
  if (!REQUIRE(rule, hlo_async_start(rule->instruction),
               "its operand should be an async-start or an async-update"))
    return NULL;
  return rule->instruction->opcode == HLO_ASYNC_DONE ? rule_second_of_start(rule)
                                                     : operand(rule, 0);
}

// Shape inference for tokens, for transfers to and from other devices, and for asynchronous
// operations.
#include "hlo/infer/inference.h"

#define TUPLE_OF(inference, ...)                                                                   \
  shape_tuple((inference)->arena, (const Shape *[]){__VA_ARGS__},                                  \
              COUNT_OF(((const Shape *[]){__VA_ARGS__})))

static const Shape *token(void) { return shape_scalar(TYPE_TOKEN); }

// What a transfer in flight is known by.
static const Shape *handle(void) { return shape_scalar(TYPE_U32); }

static bool require_tuple(Inference *inference, const Shape *shape, size_t least,
                          const char *what) {
  return REQUIRE(inference, shape_is_tuple(shape) && shape->element_count >= least,
                 "%s should be a tuple of at least %zu, not %s", what, least,
                 shown(inference, shape));
}

const Shape *infer_token(Inference *inference) {
  (void)inference;
  return token();
}

const Shape *infer_add_dependency(Inference *inference) {
  return require_operand_shape(inference, 1, token(), 0) ? operand(inference, 0) : NULL;
}

const Shape *infer_infeed(Inference *inference) {
  bool ok = require_operand_shape(inference, 0, token(), 0) &&
            require_tuple(inference, declared(inference), 1, "the result");
  return ok ? TUPLE_OF(inference, declared(inference)->elements[0], token()) : NULL;
}

const Shape *infer_outfeed(Inference *inference) {
  const Shape *fed = hlo_get(inference->instruction, ATTR_OUTFEED_SHAPE).shape;
  bool ok = require_operand_shape(inference, 1, token(), 0) &&
            (!fed || require_operand_shape(inference, 0, fed, passed_on(inference, 0)));
  return ok ? token() : NULL;
}

const Shape *infer_send(Inference *inference) {
  return TUPLE_OF(inference, operand(inference, 0), handle(), token());
}

const Shape *infer_recv(Inference *inference) {
  if (!require_tuple(inference, declared(inference), 1, "the result")) return NULL;
  return TUPLE_OF(inference, declared(inference)->elements[0], handle(), token());
}

const Shape *infer_recv_done(Inference *inference) {
  if (!require_tuple(inference, operand(inference, 0), 1, "operand 0")) return NULL;
  return TUPLE_OF(inference, operand(inference, 0)->elements[0], token());
}

const Shape *infer_copy_start(Inference *inference) {
  return TUPLE_OF(inference, operand(inference, 0), operand(inference, 0), handle());
}

const Shape *infer_copy_done(Inference *inference) {
  const Shape *start = operand(inference, 0);
  bool ok = require_tuple(inference, start, 2, "operand 0") &&
            require_shape(inference, start->elements[1], start->elements[0],
                          passed_on(inference, IGNORE_MEMORY_SPACE), "the copy");
  return ok ? start->elements[0] : NULL;
}

// What ends an operation whose start holds its inputs and then its outputs.
const Shape *infer_second_of_start(Inference *inference) {
  return require_tuple(inference, operand(inference, 0), 2, "operand 0")
             ? operand(inference, 0)->elements[1]
             : NULL;
}

// An operation in flight is a tuple of its operands, its result, and any state of its own.
const Shape *infer_async_start(Inference *inference) {
  const HloComputation *wrapped = callee(inference, 0);
  const Shape *flight = declared(inference);
  unsigned ignore = passed_on(inference, 0);
  if (!require_tuple(inference, flight, 2, "the result")) return NULL;
  const Shape *inputs = flight->elements[0];
  if (!require_tuple(inference, inputs, operand_count(inference), "element {0} of the result") ||
      !require_parameter_count(inference, wrapped, inputs->element_count) ||
      !EXPECT(inference, inputs->element_count == operand_count(inference),
              "it has fewer operands than %s has parameters",
              shown_computation(inference, wrapped)))
    return NULL;
  for (size_t i = 0; i < inputs->element_count; i++) {
    if (!require_parameter(inference, wrapped, i, inputs->elements[i], ignore) ||
        (i < operand_count(inference) &&
         !require_operand_shape(inference, i, inputs->elements[i], ignore)))
      return NULL;
  }
  bool ok = require_result(inference, wrapped, flight->elements[1], ignore) &&
            require_aliases(inference, ignore);
  return ok ? flight : NULL;
}

const Shape *infer_async_next(Inference *inference) {
  if (!REQUIRE(inference, hlo_async_start(inference->instruction),
               "its operand should be an async-start or an async-update"))
    return NULL;
  return inference->instruction->opcode == HLO_ASYNC_DONE ? infer_second_of_start(inference)
                                                          : operand(inference, 0);
}

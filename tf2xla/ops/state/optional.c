// Optionals, in which a branch hands values on to its gradient. One that holds anything but a
// single tensor can be passed along, but not opened.
#include "tf2xla/lower/store.h"

static void set_optional(Lowering *op, Value contents) {
  Store optional = {.kind = STORE_OPTIONAL, .element_shape = UNKNOWN_SHAPE};
  optional.contents = contents;
  optional.size = scalar(op->builder, TYPE_S32, contents != NULL);
  set_store_output(op, 0, store_copy(op->arena, &optional));
}

static void lower_from_value(Lowering *op) {
  if (op->input_count == 1 && op->inputs[0].tensor) set_optional(op, input(op, 0));
}

static void lower_none(Lowering *op) { set_optional(op, NULL); }

static void lower_has_value(Lowering *op) {
  set_output(op, 0, convert(store_input(op, 0, STORE_OPTIONAL)->size, TYPE_PRED));
}

static void lower_get_value(Lowering *op) {
  require(op, op->inputs[0].store,
          "the optional holds a list, several tensors, or a shape that depends on a branch");
  Value contents = store_input(op, 0, STORE_OPTIONAL)->contents;
  require(op, contents, "the optional never holds a value");
  set_output(op, 0, contents);
}

const LoweringRule optional_rules[] = {
    {"OptionalFromValue", lower_from_value},
    {"OptionalGetValue", lower_get_value},
    {"OptionalHasValue", lower_has_value},
    {"OptionalNone", lower_none},
    {0},
};

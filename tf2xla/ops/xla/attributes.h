// How the Xla* ops, which stand for single HLO instructions, spell those instructions' attributes.
#ifndef TFPREP_TF2XLA_OPS_XLA_ATTRIBUTES_H
#define TFPREP_TF2XLA_OPS_XLA_ATTRIBUTES_H

#include "hlo/serial/fields.h"
#include "proto/message.h"
#include "proto/schema/xla_attributes.pb-c.h"
#include "tf2xla/rule/rule.h"

// A string attr that holds one of XLA's messages, in binary.
static inline Span message_attr(Lowering *op, const char *name, ProtoType type) {
  Span message = string_attr(op, name);
  require(op, proto_is_valid(type, message), "attr \"%s\" does not hold a %s", name, type->name);
  return message;
}

// A vector with a number for each of `count` axes, or an empty one for all ones.
static inline Ints factors_input(Lowering *op, size_t index, int64_t count) {
  if (!element_count(input(op, index))) return dims_filled(op->builder, count, 1);
  return ints_input_of_length(op, index, count);
}

// An undilated window, with its strides and its padding from those inputs.
static inline WindowDimension *window_input(Lowering *op, Ints sizes, size_t strides_input,
                                            size_t padding_input) {
  Ints strides = factors_input(op, strides_input, length_of(sizes));
  Edges edges = signed_edges_input(op, padding_input, length_of(sizes));
  WindowDimension *window = window_new(op->builder, length_of(sizes));
  for (size_t i = 0; i < sizes.count; i++) {
    window[i].size = sizes.items[i];
    window[i].stride = strides.items[i];
    window[i].padding_low = edges.low.items[i];
    window[i].padding_high = edges.high.items[i];
  }
  return window;
}

// The same with dilations: the base's from an input, and the window's from the next.
static inline Window dilated(Lowering *op, WindowDimension *window, Ints sizes, size_t base_input) {
  Ints base = factors_input(op, base_input, length_of(sizes));
  Ints own = factors_input(op, base_input + 1, length_of(sizes));
  for (size_t i = 0; i < sizes.count; i++) {
    window[i].base_dilation = base.items[i];
    window[i].window_dilation = own.items[i];
  }
  return (Window){window, sizes.count};
}

#endif

// Streams of Philox bits, and the numbers that TensorFlow's CPU kernels make of them.
#ifndef TFPREP_TF2XLA_OPS_RANDOM_STREAM_H
#define TFPREP_TF2XLA_OPS_RANDOM_STREAM_H

#include "tf2xla/rule/rule.h"

// A stream is u64[3], as rng-bit-generator takes it: the key, then a 128-bit counter from its low
// half. Each count gives a block of four 32-bit words.

// From a stateless op's two integers.
Value stream_from_seed(Value seed);
// A new one each time the module runs.
Value stream_fresh(Builder *builder);

// The two halves of a counter, `blocks` later. All are u64.
Values counter_add(Value low, Value high, Value blocks);

// Every value of an integer type.
Value draw_bits(Value stream, ElementType type, Ints dims);
// From the scalar `low` up to `high`.
Value draw_integers(Value stream, Value low, Value high, Ints dims);
// In [0, 1).
Value draw_uniform(Value stream, ElementType type, Ints dims);
Value draw_normal(Value stream, ElementType type, Ints dims);
// Within two deviations.
Value draw_truncated_normal(Value stream, ElementType type, Ints dims);

// The rule for Multinomial and its stateless form.
void set_multinomial_output(Lowering *op, Value stream);

#endif

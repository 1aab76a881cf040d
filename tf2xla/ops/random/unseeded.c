// Random ops that give new numbers on every run. They draw from the rng opcode, which whoever runs
// the module seeds. A module keeps no state between runs, so their seed attrs have no effect.
#include "tf2xla/ops/random/stream.h"

static void lower_standard(Lowering *op) {
  ElementType type = output_type(op, 0);
  set_output(op, 0,
             rng(op->rule->variant, scalar(op->builder, type, 0), scalar(op->builder, type, 1),
                 shape_input(op, 0)));
}

// XLA draws a narrow type as f32 and rounds it, which can reach the excluded 1.
static void lower_uniform(Lowering *op) {
  ElementType type = output_type(op, 0);
  if (type == accumulator_type(type)) lower_standard(op);
  else set_output(op, 0, draw_uniform(stream_fresh(op->builder), type, shape_input(op, 0)));
}

static void lower_integers(Lowering *op) {
  Value low = input_of_rank(op, 1, 0);
  set_output(op, 0, rng(RNG_UNIFORM, low, input_of_rank(op, 2, 0), shape_input(op, 0)));
}

static void lower_truncated_normal(Lowering *op) {
  Value stream = stream_fresh(op->builder);
  set_output(op, 0, draw_truncated_normal(stream, output_type(op, 0), shape_input(op, 0)));
}

static void lower_multinomial(Lowering *op) {
  set_multinomial_output(op, stream_fresh(op->builder));
}

// Orders the rows by random keys, which are wide enough that ties bias nothing.
static Value shuffled(Value x) {
  Builder *builder = builder_of(x);
  Value keys = draw_bits(stream_fresh(builder), TYPE_U64, INTS(dim(x, 0)));
  Value rows = iota(builder, TYPE_S64, dims_of(keys), 0);
  Value order = sort(VALUES(keys, rows), comparator(VALUES(keys, rows), COMPARE_LT), 0).items[1];
  return gather(x, order,
                &(GatherDims){.offset_dims = axes_range(builder, 1, rank_of(x)),
                              .collapsed_slice_dims = INTS(0),
                              .start_index_map = INTS(0),
                              .index_vector_dim = 1,
                              .slice_sizes = dims_with(builder, dims_of(x), 0, 1)});
}

static void lower_shuffle(Lowering *op) {
  Value x = input(op, 0);
  set_output(op, 0, element_count(x) > 1 ? shuffled(x) : x);
}

const LoweringRule unseeded_rules[] = {
    {"Multinomial", lower_multinomial},
    {"RandomShuffle", lower_shuffle},
    {"RandomStandardNormal", lower_standard, .variant = RNG_NORMAL},
    {"RandomUniform", lower_uniform, .variant = RNG_UNIFORM},
    {"RandomUniformInt", lower_integers},
    {"TruncatedNormal", lower_truncated_normal},
    {0},
};

// Projective transforms. Eight numbers (a, b, c, d, e, f, g, h) make the output's pixel (x, y) read
// the input at ((ax + by + c) / k, (dx + ey + f) / k), where k = gx + hy + 1.
#include "tf2xla/ops/image/pixels.h"
#include "tf2xla/ops/image/resize.h"

enum { FILL_CONSTANT, FILL_NEAREST, FILL_WRAP, FILL_REFLECT };

typedef struct {
  Value images, filler;
  Value image; // The number of each, as [batch, 1, 1].
} Canvas;

static Value coefficient(Value transforms, int64_t index) {
  return expand_dims(slice_axis(transforms, 1, index, index + 1), -1);
}

// x and y times the coefficients from `first` on, plus `constant`.
static Value linear_form(Value transforms, int64_t first, Ints size, Value constant) {
  Builder *builder = builder_of(transforms);
  Value x = iota(builder, TYPE_F32, INTS(1, 1, size.items[1]), 2);
  Value y = iota(builder, TYPE_F32, INTS(1, size.items[0], 1), 1);
  Value down = strictly(HLO_MULTIPLY, coefficient(transforms, first + 1), y);
  Value sum = strictly_fused(coefficient(transforms, first), x, down);
  return strictly(HLO_ADD, sum, constant);
}

// As many whole periods as fit into `x`, which is not negative.
static Value whole_periods(Value x, Value period) {
  return multiply(round_down(strictly(HLO_DIVIDE, x, period)), period);
}

static Value wrapped(Value at, Value last, Value size) {
  Value beyond = round_down(strictly(HLO_DIVIDE, absolute(at), last));
  Value raised = add(at, multiply(size, add(beyond, scalar_like(at, 1))));
  Value lowered = subtract(at, multiply(size, beyond));
  return choose(less(at, scalar_like(at, 0)), raised, choose(greater(at, last), lowered, at));
}

static Value reflected(Value at, Value last, Value size) {
  Value period = add(size, size), one = scalar_like(at, 1);
  Value low = add(at, whole_periods(negate(at), period));
  low = choose(less(low, negate(size)), add(low, period), subtract(negate(low), one));
  Value high = subtract(at, whole_periods(at, period));
  high = choose(less(high, size), high, strictly(HLO_SUBTRACT, subtract(period, high), one));
  return choose(less(at, scalar_like(at, 0)), low, choose(greater(at, last), high, at));
}

// Brings a position onto an axis of this length, unless the outside is filled with a constant.
static Value onto_axis(Value at, int64_t length, int fill) {
  if (fill == FILL_CONSTANT) return at;
  Value size = scalar_like(at, (double)length), last = scalar_like(at, (double)(length - 1));
  if (fill == FILL_WRAP && length > 1) at = wrapped(at, last, size);
  if (fill == FILL_REFLECT) at = reflected(at, last, size);
  return clamp(scalar_like(at, 0), at, last);
}

static Value is_within(Value at, int64_t length) {
  return bit_and(greater_equal(at, scalar_like(at, 0)), less(at, scalar_like(at, (double)length)));
}

static Value read_or_fill(const Canvas *canvas, Value row, Value column) {
  Value inside =
      bit_and(is_within(row, dim(canvas->images, 1)), is_within(column, dim(canvas->images, 2)));
  Value read = read_pixels(canvas->images, (Pixels){canvas->image, row, column});
  return choose(expand_dims(inside, -1), read, canvas->filler);
}

// The last bit matters, since an integer image is cut to a whole number afterwards.
static Value blend(Value at, Value below, Value above) {
  Value floor = round_down(at), ceiling = add(floor, scalar_like(at, 1));
  Value far =
      strictly(HLO_MULTIPLY, expand_dims(subtract(at, floor), -1), convert(above, TYPE_F32));
  return strictly_fused(expand_dims(subtract(ceiling, at), -1), convert(below, TYPE_F32), far);
}

static Value read_bilinear(const Canvas *canvas, Value row, Value column) {
  Value one = scalar_like(row, 1), left = round_down(column), right = add(left, one), lines[2];
  for (int i = 0; i < 2; i++) {
    Value line = i ? add(round_down(row), one) : round_down(row);
    lines[i] = blend(column, read_or_fill(canvas, line, left), read_or_fill(canvas, line, right));
  }
  return convert(blend(row, lines[0], lines[1]), type_of(canvas->images));
}

static void lower_projective_transform(Lowering *op) {
  Value images = input_of_rank(op, 0, 4), transforms = input_of_rank(op, 1, 2);
  int64_t batch = dim(images, 0);
  require(op, dim(transforms, 1) == 8 && (dim(transforms, 0) == 1 || dim(transforms, 0) == batch),
          "%s is %s, but should have 8 numbers for each image, or for all", input_name(op, 1),
          shape_text(transforms));
  transforms = broadcast_to(transforms, INTS(batch, 8));
  Ints size = image_size_input(op, 2);
  Value filler = op->input_count > 3 ? input_of_rank(op, 3, 0) : scalar_like(transforms, 0);
  Canvas canvas = {images, convert(filler, type_of(images)),
                   iota(op->builder, TYPE_S32, INTS(batch, 1, 1), 0)};
  int fill = choice_attr(op, "fill_mode", "CONSTANT|NEAREST|WRAP|REFLECT");
  Value k = linear_form(transforms, 6, size, scalar_like(transforms, 1));
  Value column =
      strictly(HLO_DIVIDE, linear_form(transforms, 0, size, coefficient(transforms, 2)), k);
  Value row = strictly(HLO_DIVIDE, linear_form(transforms, 3, size, coefficient(transforms, 5)), k);
  column = onto_axis(column, dim(images, 2), fill);
  row = onto_axis(row, dim(images, 1), fill);
  Value y = choice_attr(op, "interpolation", "NEAREST|BILINEAR")
                ? read_bilinear(&canvas, row, column)
                : read_or_fill(&canvas, round_away_from_zero(row), round_away_from_zero(column));
  set_output(op, 0, choose(expand_dims(equal(k, scalar_like(k, 0)), -1), canvas.filler, y));
}

const LoweringRule warp_rules[] = {
    {"ImageProjectiveTransformV2", lower_projective_transform, REAL},
    {"ImageProjectiveTransformV3", lower_projective_transform, REAL},
    {0},
};

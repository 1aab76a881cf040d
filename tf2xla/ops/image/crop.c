// CropAndResize and its gradients. A box is (top, left, bottom, right), in fractions of the image.
#include "tf2xla/ops/image/pixels.h"
#include "tf2xla/ops/image/resize.h"
#include "tf2xla/ops/math/formula.h"

enum { HEIGHT = 1, WIDTH };

// A rule's variant, for the kernel that rounds the step between samples in another order.
enum { DIVIDES_FIRST = 1 };

// Where the crops sample one axis: [boxes, height, 1] or [boxes, 1, width].
typedef struct {
  Value ends[2];  // The pixels on either side; for the method "nearest", that one twice.
  Value fraction; // The way from the first to the second, with an axis for the channels.
  Value is_inside;
} Samples;

typedef struct {
  Value image; // Of each box.
  Samples rows, columns;
  Value is_inside; // With an axis for the channels.
  bool is_nearest;
} Crops;

static Value sample_positions(Lowering *op, Value boxes, int64_t axis, int64_t count, Value last) {
  Builder *builder = builder_of(boxes);
  Value start = expand_dims(slice_axis(boxes, 1, axis - 1, axis), -1);
  Value end = expand_dims(slice_axis(boxes, 1, axis + 1, axis + 2), -1);
  if (count == 1)
    return strictly(HLO_MULTIPLY, multiply(add(start, end), scalar_like(end, 0.5)), last);
  Value span = subtract(end, start), gaps = scalar_like(last, (double)(count - 1));
  Value step = op->rule->variant == DIVIDES_FIRST
                   ? strictly(HLO_MULTIPLY, span, strictly(HLO_DIVIDE, last, gaps))
                   : strictly(HLO_DIVIDE, strictly(HLO_MULTIPLY, span, last), gaps);
  Value steps = iota(builder, TYPE_F32, dims_with(builder, INTS(1, 1, 1), axis, count), axis);
  return strictly_fused(start, last, strictly(HLO_MULTIPLY, steps, step));
}

static Samples sample_axis(Lowering *op, Value boxes, int64_t axis, int64_t count, int64_t size,
                           bool is_nearest) {
  Value zero = scalar_like(boxes, 0), last = scalar_like(boxes, (double)(size - 1));
  Value at = sample_positions(op, boxes, axis, count, last);
  Value below = is_nearest ? round_away_from_zero(at) : round_down(at);
  return (Samples){{below, is_nearest ? below : round_up(at)},
                   expand_dims(subtract(at, below), -1),
                   bit_and(greater_equal(at, zero), less_equal(at, last))};
}

// The boxes are the input of this index, and the image that each is in is the next.
static Crops crops_of(Lowering *op, size_t index, Ints images, Ints size) {
  int64_t count = dim(input_of_least_rank(op, index, 1), 0);
  Value boxes =
      count ? input_of_dims(op, index, INTS(count, 4)) : full(op->builder, TYPE_F32, INTS(0, 4), 0);
  require(op, images.items[HEIGHT] > 0 && images.items[WIDTH] > 0 && (images.items[0] || !count),
          "it cannot crop images of shape %s", dims_text(op->builder, images));
  Crops crops = {.image = reshape(input_of_dims(op, index + 1, INTS(count)), INTS(count, 1, 1)),
                 .is_nearest =
                     has_attr(op, "method") && choice_attr(op, "method", "bilinear|nearest")};
  crops.rows =
      sample_axis(op, boxes, HEIGHT, size.items[0], images.items[HEIGHT], crops.is_nearest);
  crops.columns =
      sample_axis(op, boxes, WIDTH, size.items[1], images.items[WIDTH], crops.is_nearest);
  crops.is_inside = expand_dims(bit_and(crops.rows.is_inside, crops.columns.is_inside), -1);
  return crops;
}

static Pixels corner(const Crops *crops, int row, int column) {
  return (Pixels){crops->image, crops->rows.ends[row], crops->columns.ends[column]};
}

static Value read_corner(Value images, const Crops *crops, int row, int column) {
  return convert(read_pixels(images, corner(crops, row, column)), TYPE_F32);
}

static Value along_row(Value images, const Crops *crops, int row) {
  return interpolate(read_corner(images, crops, row, 0), read_corner(images, crops, row, 1),
                     crops->columns.fraction);
}

static void lower_crop(Lowering *op) {
  Value images = input_of_rank(op, 0, 4);
  Crops crops = crops_of(op, 1, dims_of(images), image_size_input(op, 3));
  Value y = crops.is_nearest ? read_corner(images, &crops, 0, 0)
                             : interpolate(along_row(images, &crops, 0),
                                           along_row(images, &crops, 1), crops.rows.fraction);
  set_output(op, 0,
             choose(crops.is_inside, y, scalar_like(y, float_attr(op, "extrapolation_value"))));
}

// For the gradient ops, whose first input is the gradient of the crops.
static Crops crops_of_gradient(Lowering *op, size_t boxes_index, Ints images) {
  Value dy = input_of_rank(op, 0, 4);
  Crops crops = crops_of(op, boxes_index, images, INTS(dim(dy, HEIGHT), dim(dy, WIDTH)));
  input_of_dims(op, 0, dims_with(op->builder, dims_of(crops.is_inside), 3, images.items[3]));
  return crops;
}

static Value share(const Samples *samples, int end) {
  return end ? samples->fraction : one_minus(samples->fraction);
}

static void lower_image_gradient(Lowering *op) {
  ints_input_of_length(op, 3, 4);
  Ints dims = shape_input(op, 3);
  Crops crops = crops_of_gradient(op, 1, dims);
  Value dx = full(op->builder, accumulator_type(output_type(op, 0)), dims, 0);
  int ends = crops.is_nearest ? 1 : 2;
  for (int row = 0; row < ends; row++) {
    for (int column = 0; column < ends; column++) {
      Value part = input(op, 0);
      if (!crops.is_nearest)
        part = multiply(multiply(part, share(&crops.rows, row)), share(&crops.columns, column));
      dx = add_to_pixels(dx, corner(&crops, row, column),
                         convert(zero_unless(crops.is_inside, part), type_of(dx)));
    }
  }
  set_converted_output(op, 0, dx);
}

// From the gradient of each sample's position along an axis, that of one of the box's two edges.
static Value edge_gradient(Value d_position, int64_t axis, int64_t size, bool is_far) {
  int64_t count = dim(d_position, axis);
  Value way = scalar_like(d_position, 0.5);
  if (count > 1)
    way = divide(iota(builder_of(way), TYPE_F32, dims_of(d_position), axis),
                 scalar_like(way, (double)(count - 1)));
  if (!is_far) way = one_minus(way);
  return multiply(reduce(HLO_ADD, multiply(d_position, way), INTS(1, 2, 3)),
                  scalar_like(way, (double)(size - 1)));
}

static void lower_box_gradient(Lowering *op) {
  Value images = input_of_rank(op, 1, 4);
  Crops crops = crops_of_gradient(op, 2, dims_of(images));
  require(op, !crops.is_nearest, "attr \"method\" should be \"bilinear\"");
  Value top_left = read_corner(images, &crops, 0, 0), top_right = read_corner(images, &crops, 0, 1);
  Value low_left = read_corner(images, &crops, 1, 0), low_right = read_corner(images, &crops, 1, 1);
  Value slopes[] = {
      interpolate(subtract(low_left, top_left), subtract(low_right, top_right),
                  crops.columns.fraction),
      interpolate(subtract(top_right, top_left), subtract(low_right, low_left),
                  crops.rows.fraction),
  };
  Value edges[4];
  for (int64_t axis = HEIGHT; axis <= WIDTH; axis++) {
    Value d_position = zero_unless(crops.is_inside, multiply(input(op, 0), slopes[axis - HEIGHT]));
    edges[axis - 1] = edge_gradient(d_position, axis, dim(images, axis), false);
    edges[axis + 1] = edge_gradient(d_position, axis, dim(images, axis), true);
  }
  set_output(op, 0, stack((Values){edges, COUNT_OF(edges)}, 1));
}

const LoweringRule crop_rules[] = {
    {"CropAndResize", lower_crop, REAL},
    {"CropAndResizeGradBoxes", lower_box_gradient, REAL, .variant = DIVIDES_FIRST},
    {"CropAndResizeGradImage", lower_image_gradient, FLOATING},
    {0},
};

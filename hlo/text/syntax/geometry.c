// Attributes that describe dimensions: windows, slices, padding, convolution labels and sparsity.
#include "base/format/number.h"
#include "hlo/text/syntax.h"

// Within one token, such as `3x3`.
static bool joined_by(Parser *parser, char joint) {
  if (peek(parser) != joint) return false;
  parser->at++;
  return true;
}

static void expect_joint(Parser *parser, char joint) {
  if (!joined_by(parser, joint)) fail_expecting_character(parser, joint);
}

static int64_t scan_natural(Parser *parser) {
  if (peek(parser) == '-') fail_expecting(parser, "a number that is not negative");
  return scan_int(parser);
}

// integer | natural "x" natural {"x" natural}
static Ints parse_extents(Parser *parser) {
  size_t mark = parser->ints.count;
  bool negative = peek(parser) == '-';
  push_int(parser, scan_int(parser));
  while (!negative && joined_by(parser, 'x')) push_int(parser, scan_natural(parser));
  move_to(parser, parser->at);
  return pop_ints(parser, mark);
}

// pad {"x" pad};  pad = low "_" high ["_" interior]
static Padding parse_pads(Parser *parser, bool may_be_interior) {
  Vec(PaddingDimension) pads = {0};
  do {
    PaddingDimension pad = {.low = scan_int(parser)};
    expect_joint(parser, '_');
    pad.high = scan_int(parser);
    if (may_be_interior && joined_by(parser, '_')) pad.interior = scan_natural(parser);
    vec_push(parser->arena, &pads, pad);
  } while (joined_by(parser, 'x'));
  move_to(parser, parser->at);
  return (Padding){pads.items, pads.count};
}

HloValue parse_padding(Parser *parser) {
  // A scalar's padding is empty: XLA writes that, though it cannot read it.
  char next = peek(parser);
  if (!is_digit(next) && next != '-' && parser->scope) return (HloValue){0};
  return (HloValue){.padding = parse_pads(parser, true)};
}

void print_padding(Buffer *out, HloValue value) {
  Padding padding = value.padding;
  bool has_interior = false;
  for (size_t i = 0; i < padding.count; i++) has_interior |= padding.items[i].interior != 0;
  for (size_t i = 0; i < padding.count; i++) {
    PaddingDimension pad = padding.items[i];
    buffer_format(out, "%s%lld_%lld", i ? "x" : "", (long long)pad.low, (long long)pad.high);
    if (has_interior) buffer_format(out, "_%lld", (long long)pad.interior);
  }
}

enum { SIZE, STRIDE, PAD, LHS_DILATE, RHS_DILATE, RHS_REVERSAL, WINDOW_FIELD_COUNT };
static const char *const window_keys[] = {"size",       "stride",     "pad",
                                          "lhs_dilate", "rhs_dilate", "rhs_reversal"};

static int64_t item_or(Ints ints, size_t index, int64_t fallback) {
  return index < ints.count ? ints.items[index] : fallback;
}

HloValue parse_window_fields(Parser *parser) {
  const char *start = parser->at;
  Ints fields[WINDOW_FIELD_COUNT] = {0};
  Padding pads = {0};
  for (unsigned seen = 0; parser->at < parser->end && peek(parser) != '}';) {
    size_t field = parse_key_of(parser, window_keys, WINDOW_FIELD_COUNT, &seen);
    if (field == PAD) pads = parse_pads(parser, false);
    else fields[field] = parse_extents(parser);
  }
  size_t rank = fields[SIZE].count;
  for (size_t field = STRIDE; field < RHS_REVERSAL; field++) { // XLA does not count the reversals.
    size_t count = field == PAD ? pads.count : fields[field].count;
    if (count && count != rank)
      fail_at(parser, start, "the window's size has %zu dimension%s, but its %s has %zu", rank,
              plural(rank), window_keys[field], count);
  }
  WindowDimension *window = NEW_ARRAY(parser->arena, WindowDimension, rank);
  for (size_t i = 0; i < rank; i++)
    window[i] = (WindowDimension){.size = fields[SIZE].items[i],
                                  .stride = item_or(fields[STRIDE], i, 1),
                                  .padding_low = pads.count ? pads.items[i].low : 0,
                                  .padding_high = pads.count ? pads.items[i].high : 0,
                                  .base_dilation = item_or(fields[LHS_DILATE], i, 1),
                                  .window_dilation = item_or(fields[RHS_DILATE], i, 1),
                                  .reversed = item_or(fields[RHS_REVERSAL], i, 0) == 1};
  return (HloValue){.window = {window, rank}};
}

HloValue parse_window(Parser *parser) {
  expect(parser, '{');
  HloValue window = parse_window_fields(parser);
  expect(parser, '}');
  return window;
}

static void print_window_field(Buffer *out, Window window, size_t field) {
  size_t start = out->size;
  bool is_default = field != SIZE;
  buffer_format(out, "%s%s=", field == SIZE ? "" : " ", window_keys[field]);
  for (size_t i = 0; i < window.count; i++) {
    WindowDimension dim = window.items[i];
    int64_t values[] = {dim.size,          dim.stride,          dim.padding_low,
                        dim.base_dilation, dim.window_dilation, dim.reversed};
    if (i) buffer_append_byte(out, 'x');
    buffer_append_int(out, values[field]);
    if (field == PAD) buffer_format(out, "_%lld", (long long)dim.padding_high);
    if (field == PAD) is_default &= !dim.padding_low && !dim.padding_high;
    else is_default &= values[field] == (field != RHS_REVERSAL);
  }
  if (is_default) out->size = start;
}

void print_window_fields(Buffer *out, HloValue value) {
  for (size_t field = SIZE; value.window.count && field < WINDOW_FIELD_COUNT; field++)
    print_window_field(out, value.window, field);
}

void print_window(Buffer *out, HloValue value) {
  buffer_append_byte(out, '{');
  print_window_fields(out, value);
  buffer_append_byte(out, '}');
}

// "{" [range {"," range}] "}";  range = "[" start ":" limit [":" stride] "]"
HloValue parse_slice(Parser *parser) {
  Vec(SliceDimension) ranges = {0};
  for (bool more = list_begin(parser, '{', '}'); more; more = list_next(parser, '}')) {
    expect(parser, '[');
    SliceDimension range = {.start = parse_int(parser)};
    expect(parser, ':');
    range.limit = parse_int(parser);
    range.stride = accept(parser, ':') ? parse_int(parser) : 1;
    expect(parser, ']');
    vec_push(parser->arena, &ranges, range);
  }
  return (HloValue){.slice = {ranges.items, ranges.count}};
}

void print_slice(Buffer *out, HloValue value) {
  Slice slice = value.slice;
  bool has_strides = false;
  for (size_t i = 0; i < slice.count; i++) has_strides |= slice.items[i].stride != 1;
  buffer_append_byte(out, '{');
  for (size_t i = 0; i < slice.count; i++) {
    SliceDimension range = slice.items[i];
    buffer_format(out, "%s[%lld:%lld", i ? ", " : "", (long long)range.start,
                  (long long)range.limit);
    if (has_strides) buffer_format(out, ":%lld", (long long)range.stride);
    buffer_append_byte(out, ']');
  }
  buffer_append_byte(out, '}');
}

// A label for each dimension: `letters` for the batch and the feature, a digit for a spatial one,
// and `?` for one that takes no part.
static ConvSide parse_conv_side(Parser *parser, const char letters[2]) {
  const char *start = parser->at;
  int64_t places[12] = {0}; // The digits', then the letters'.
  unsigned seen = 0;
  for (char label; is_digit(label = peek(parser)) || is_letter(label) || label == '?';
       parser->at++) {
    if (label == '?') continue;
    int slot = label == letters[0] ? 10 : label == letters[1] ? 11 : label - '0';
    if (!is_digit(label) && label != letters[0] && label != letters[1])
      fail_at(parser, parser->at, "expected a digit, \"%c\", \"%c\" or \"?\"", letters[0],
              letters[1]);
    if (seen >> slot & 1) fail_at(parser, parser->at, "this label is given twice");
    seen |= 1U << slot;
    places[slot] = parser->at - start;
  }
  unsigned digits = seen & 0x3ff;
  if (parser->at - start < 2) fail_expecting(parser, "labels such as b01f_01io->b01f");
  if (digits & (digits + 1)) fail_at(parser, start, "spatial dimensions count from 0, with no gap");
  Ints spatial = {places, (size_t)__builtin_popcount(digits)};
  return (ConvSide){places[10], places[11], ints_copy(parser->arena, spatial)};
}

// input "_" kernel "->" output
HloValue parse_conv_dims(Parser *parser) {
  const char *start = parser->at;
  ConvDims *dims = NEW(parser->arena, ConvDims);
  dims->input = parse_conv_side(parser, "bf");
  expect_joint(parser, '_');
  dims->kernel = parse_conv_side(parser, "oi");
  expect_joint(parser, '-');
  expect_joint(parser, '>');
  dims->output = parse_conv_side(parser, "bf");
  move_to(parser, parser->at);
  size_t count = dims->input.spatial.count;
  if (dims->kernel.spatial.count != count || dims->output.spatial.count != count)
    fail_at(parser, start, "the input, kernel and output have %zu, %zu and %zu spatial dimensions",
            count, dims->kernel.spatial.count, dims->output.spatial.count);
  return (HloValue){.conv_dims = dims};
}

static void print_conv_side(Buffer *out, ConvSide side, const char letters[2]) {
  int64_t last = side.batch > side.feature ? side.batch : side.feature;
  for (size_t i = 0; i < side.spatial.count; i++)
    if (side.spatial.items[i] > last) last = side.spatial.items[i];
  for (int64_t place = 0; place <= last; place++) {
    size_t spatial = 0;
    while (spatial < side.spatial.count && side.spatial.items[spatial] != place) spatial++;
    if (spatial < side.spatial.count) buffer_append_uint(out, spatial);
    else if (place == side.feature) buffer_append_byte(out, letters[1]);
    else buffer_append_byte(out, (char)(place == side.batch ? letters[0] : '?'));
  }
}

void print_conv_dims(Buffer *out, HloValue value) {
  ConvDims dims = value.conv_dims ? *value.conv_dims : (ConvDims){0};
  print_conv_side(out, dims.input, "bf");
  buffer_append_byte(out, '_');
  print_conv_side(out, dims.kernel, "oi");
  buffer_append_text(out, "->");
  print_conv_side(out, dims.output, "bf");
}

// one {"_" one};  one = ("L" | "R") "." dimension "@" n ":" m
HloValue parse_sparsity(Parser *parser) {
  Vec(Sparsity) all = {0};
  do {
    const char *start = parser->at;
    Sparsity one = {.type = 1, .operand = joined_by(parser, 'R')};
    if (!one.operand) expect_joint(parser, 'L');
    expect_joint(parser, '.');
    one.dimension = scan_natural(parser);
    expect_joint(parser, '@');
    one.n = scan_natural(parser);
    expect_joint(parser, ':');
    one.m = scan_natural(parser);
    if (one.n < 1 || one.m <= one.n) fail_at(parser, start, "sparsity n:m needs 0 < n < m");
    vec_push(parser->arena, &all, one);
  } while (joined_by(parser, '_'));
  move_to(parser, parser->at);
  return (HloValue){.sparsity = {all.items, all.count}};
}

void print_sparsity(Buffer *out, HloValue value) {
  for (size_t i = 0; i < value.sparsity.count; i++) {
    Sparsity one = value.sparsity.items[i];
    buffer_format(out, "%s%c.%lld@%lld:%lld", i ? "_" : "", one.operand ? 'R' : 'L',
                  (long long)one.dimension, (long long)one.n, (long long)one.m);
  }
}

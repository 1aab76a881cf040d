// Shapes as text, for modules and for messages.
#include "base/format/number.h"
#include "hlo/ir/shape.h"

static void print_levels(Buffer *out, const Layout *layout) {
  for (size_t i = 0; i < layout->level_count; i++) {
    buffer_append_text(out, i ? "," : "D(");
    buffer_append_byte(out, "DCSH"[layout->levels[i].type & 3]);
    if (layout->levels[i].repeats) buffer_append_byte(out, '+');
    if (layout->levels[i].unordered) buffer_append_byte(out, '~');
  }
  if (layout->level_count) buffer_append_byte(out, ')');
}

static void print_tiles(Buffer *out, IntsList tiles) {
  for (size_t i = 0; i < tiles.count; i++) {
    buffer_append_text(out, i ? "(" : "T(");
    for (size_t k = 0; k < tiles.items[i].count; k++) {
      if (k) buffer_append_byte(out, ',');
      if (tiles.items[i].items[k] == TILE_COMBINE) buffer_append_byte(out, '*');
      else buffer_append_int(out, tiles.items[i].items[k]);
    }
    buffer_append_byte(out, ')');
  }
}

static void print_splits(Buffer *out, IntsList splits) {
  for (size_t i = 0; i < splits.count; i++) {
    Ints split = splits.items[i];
    buffer_format(out, "%s(%lld:", i ? "" : "SC", (long long)split.items[0]);
    ints_print(out, (Ints){split.items + 1, split.count - 1});
    buffer_append_byte(out, ')');
  }
}

static void print_number(Buffer *out, char letter, int64_t value) {
  if (value) buffer_format(out, "%c(%lld)", letter, (long long)value);
}

static void print_details(Buffer *out, const Layout *layout) {
  buffer_append_byte(out, ':');
  size_t start = out->size;
  print_levels(out, layout);
  print_tiles(out, layout->tiles);
  print_number(out, 'L', layout->tail_alignment);
  if (layout->index_type) buffer_format(out, "#(%s)", type_name(layout->index_type));
  if (layout->pointer_type) buffer_format(out, "*(%s)", type_name(layout->pointer_type));
  print_number(out, 'E', layout->element_bits);
  print_number(out, 'S', layout->memory_space);
  print_splits(out, layout->splits);
  if (layout->physical_shape) {
    buffer_append_text(out, "P(");
    shape_print(out, layout->physical_shape, true);
    buffer_append_byte(out, ')');
  }
  print_number(out, 'M', layout->metadata_prefix_bytes);
  if (out->size == start) out->size--;
}

static void print_layout(Buffer *out, const Shape *shape) {
  if (shape->lacks_layout || (!shape->layout && !shape_rank(shape))) return;
  buffer_append_byte(out, '{');
  const int64_t *faulty = shape->layout ? shape->layout->faulty_order.items : NULL;
  for (size_t i = 0; i < shape_rank(shape); i++) {
    if (i) buffer_append_byte(out, ',');
    buffer_append_int(out, faulty ? faulty[i] : shape_minor_to_major(shape, i));
  }
  if (shape->layout) print_details(out, shape->layout);
  buffer_append_byte(out, '}');
}

void print_separator(Buffer *out, size_t index) {
  if (index) buffer_append_text(out, ", ");
  if (index && index % 5 == 0) buffer_format(out, "/*index=%zu*/", index);
}

static void print_elements(Buffer *out, const Shape *shape, bool with_layout) {
  buffer_append_text(out, shape->type == TYPE_BUFFER ? "b(" : "(");
  for (size_t i = 0; i < shape->element_count; i++) {
    print_separator(out, i);
    shape_print(out, shape->elements[i], with_layout);
  }
  buffer_append_byte(out, ')');
}

void shape_print(Buffer *out, const Shape *shape, bool with_layout) {
  if (shape_is_tuple(shape) || shape->type == TYPE_BUFFER) {
    print_elements(out, shape, with_layout);
    return;
  }
  buffer_append_text(out, type_name(shape->type));
  buffer_append_byte(out, '[');
  for (size_t i = 0; i < shape_rank(shape); i++) {
    if (i) buffer_append_byte(out, ',');
    if (shape_dim(shape, i) == UNBOUNDED_SIZE) {
      buffer_append_byte(out, '?');
      continue;
    }
    if (shape_dim_is_dynamic(shape, i)) buffer_append_text(out, "<=");
    buffer_append_int(out, shape_dim(shape, i));
  }
  buffer_append_byte(out, ']');
  if (with_layout) print_layout(out, shape);
}

static const char *to_string(Arena *arena, const Shape *shape, bool with_layout) {
  Buffer out = {.arena = arena};
  shape_print(&out, shape, with_layout);
  return buffer_text(&out);
}

const char *shape_string(Arena *arena, const Shape *shape) {
  return to_string(arena, shape, false);
}

const char *shape_string_with_layout(Arena *arena, const Shape *shape) {
  return to_string(arena, shape, true);
}

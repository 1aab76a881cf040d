// Shapes to and from xla.ShapeProto.
#include "hlo/serial/fields.h"
#include "hlo/serial/value.h"

static ElementType read_type(Span wire, uint32_t number) {
  uint64_t type = wire_get_varint(wire, number);
  return type < TYPE_COUNT ? (ElementType)type : TYPE_INVALID;
}

static void read_levels(Arena *arena, Span wire, Layout *layout) {
  Ints types = wire_get_ints(arena, wire, LayoutProto_dim_level_types);
  Ints unique = wire_get_ints(arena, wire, LayoutProto_dim_unique);
  Ints ordered = wire_get_ints(arena, wire, LayoutProto_dim_ordered);
  DimLevel *levels = NEW_ARRAY(arena, DimLevel, types.count);
  for (size_t i = 0; i < types.count; i++) {
    if (!(types.items[i] & 3)) continue;
    levels[i] = (DimLevel){(uint8_t)(types.items[i] & 3), i < unique.count && !unique.items[i],
                           i < ordered.count && !ordered.items[i]};
    layout->levels = levels;
    layout->level_count = types.count;
  }
}

static IntsList read_splits(Arena *arena, Span wire) {
  Vec(Ints) splits = {0};
  for (WireField field; wire_next_of(&wire, LayoutProto_split_configs, WIRE_BYTES, &field);) {
    Ints indices = wire_get_ints(arena, field.bytes, SplitConfigProto_split_indices);
    int64_t *split = NEW_ARRAY(arena, int64_t, indices.count + 1);
    split[0] = wire_get_int(field.bytes, SplitConfigProto_dimension);
    for (size_t i = 0; i < indices.count; i++) split[i + 1] = indices.items[i];
    vec_push(arena, &splits, (Ints){split, indices.count + 1});
  }
  return (IntsList){splits.items, splits.count};
}

static const char *read_layout(Arena *arena, Span wire, Shape *shape) {
  Layout layout = {
      .minor_to_major = wire_get_ints(arena, wire, LayoutProto_minor_to_major),
      .tiles = wire_get_lists(arena, wire, LayoutProto_tiles, TileProto_dimensions),
      .tail_alignment = wire_get_int(wire, LayoutProto_tail_padding_alignment_in_elements),
      .element_bits = wire_get_int(wire, LayoutProto_element_size_in_bits),
      .memory_space = wire_get_int(wire, LayoutProto_memory_space),
      .metadata_prefix_bytes = wire_get_int(wire, LayoutProto_dynamic_shape_metadata_prefix_bytes),
      .index_type = read_type(wire, LayoutProto_index_primitive_type),
      .pointer_type = read_type(wire, LayoutProto_pointer_primitive_type),
      .splits = read_splits(arena, wire)};
  if (layout.tail_alignment == 1) layout.tail_alignment = 0;
  read_levels(arena, wire, &layout);
  const char *problem = NULL;
  Span physical = wire_get_message(arena, wire, LayoutProto_physical_shape);
  if (physical.data) layout.physical_shape = shape_read(arena, physical, &problem);
  if (!problem) problem = layout_problem(arena, &layout, shape_rank(shape));
  if (!layout_is_plain(&layout)) shape->layout = arena_copy(arena, &layout, sizeof layout);
  return problem;
}

static const char *read_array(Arena *arena, Span wire, Shape *shape) {
  shape->dims = wire_get_ints(arena, wire, ShapeProto_dimensions);
  Ints flags = wire_get_ints(arena, wire, ShapeProto_is_dynamic_dimension);
  if (flags.count && flags.count != shape->dims.count)
    return "is_dynamic_dimension needs one entry for each dimension";
  bool *dynamic = NEW_ARRAY(arena, bool, flags.count);
  for (size_t i = 0; i < flags.count; i++) {
    dynamic[i] = flags.items[i] != 0;
    if (dynamic[i]) shape->dynamic = dynamic;
  }
  const char *problem = dims_problem(shape->type, shape->dims, shape->dynamic);
  if (problem || !shape_is_array(shape)) return problem;
  Span layout = wire_get_message(arena, wire, ShapeProto_layout);
  shape->lacks_layout = !layout.data && shape->dims.count;
  return layout.data ? read_layout(arena, layout, shape) : NULL;
}

static const char *read_elements(Arena *arena, Span wire, Shape *shape) {
  Vec(const Shape *) elements = {0};
  const char *problem = NULL;
  for (WireField field;
       !problem && wire_next_of(&wire, ShapeProto_tuple_shapes, WIRE_BYTES, &field);)
    vec_push(arena, &elements, shape_read(arena, field.bytes, &problem));
  shape->elements = elements.items;
  shape->element_count = elements.count;
  if (problem || shape_is_tuple(shape)) return problem;
  return elements.count == 1 && shape_is_array(elements.items[0]) ? NULL
                                                                  : "a buffer holds one array";
}

const Shape *shape_read(Arena *arena, Span wire, const char **problem) {
  Shape *shape = NEW(arena, Shape);
  shape->type = read_type(wire, ShapeProto_element_type);
  if (!shape->type) *problem = "its element type is missing or unknown";
  else if (shape_is_tuple(shape) || shape->type == TYPE_BUFFER)
    *problem = read_elements(arena, wire, shape);
  else *problem = read_array(arena, wire, shape);
  return *problem ? NULL : shape;
}

static void write_layout_details(Buffer *out, const Layout *layout) {
  wire_put_lists(out, LayoutProto_tiles, TileProto_dimensions, layout->tiles);
  wire_put_nonzero(out, LayoutProto_element_size_in_bits, layout->element_bits);
  wire_put_nonzero(out, LayoutProto_memory_space, layout->memory_space);
  for (size_t i = 0; i < layout->level_count; i++) {
    wire_put_varint(out, LayoutProto_dim_level_types, layout->levels[i].type);
    wire_put_varint(out, LayoutProto_dim_unique, !layout->levels[i].repeats);
    wire_put_varint(out, LayoutProto_dim_ordered, !layout->levels[i].unordered);
  }
  if (layout->physical_shape) shape_put(out, LayoutProto_physical_shape, layout->physical_shape);
  wire_put_nonzero(out, LayoutProto_index_primitive_type, layout->index_type);
  wire_put_nonzero(out, LayoutProto_pointer_primitive_type, layout->pointer_type);
  wire_put_nonzero(out, LayoutProto_dynamic_shape_metadata_prefix_bytes,
                   layout->metadata_prefix_bytes);
  for (size_t i = 0; i < layout->splits.count; i++) {
    Ints split = layout->splits.items[i];
    size_t start = wire_begin(out, LayoutProto_split_configs);
    wire_put_nonzero(out, SplitConfigProto_dimension, split.items[0]);
    wire_put_ints(out, SplitConfigProto_split_indices, (Ints){split.items + 1, split.count - 1});
    wire_end(out, start);
  }
}

static void put_layout(Buffer *out, const Shape *shape) {
  size_t start = wire_begin(out, ShapeProto_layout);
  if (shape_rank(shape)) {
    size_t order = wire_begin(out, LayoutProto_minor_to_major);
    for (size_t i = 0; i < shape_rank(shape); i++)
      wire_append_varint(out, (uint64_t)shape_minor_to_major(shape, i));
    wire_end(out, order);
  }
  if (shape->layout) write_layout_details(out, shape->layout);
  int64_t alignment = shape->layout ? shape->layout->tail_alignment : 0;
  wire_put_nonzero(out, LayoutProto_tail_padding_alignment_in_elements, alignment ? alignment : 1);
  wire_end(out, start);
}

void shape_write(Buffer *out, const Shape *shape) {
  wire_put_varint(out, ShapeProto_element_type, shape->type);
  wire_put_ints(out, ShapeProto_dimensions, shape->dims);
  for (size_t i = 0; i < shape->element_count; i++)
    shape_put(out, ShapeProto_tuple_shapes, shape->elements[i]);
  if (shape_is_array(shape) && !shape->lacks_layout) put_layout(out, shape);
  if (!shape_rank(shape)) return;
  size_t start = wire_begin(out, ShapeProto_is_dynamic_dimension);
  for (size_t i = 0; i < shape_rank(shape); i++)
    buffer_append_byte(out, (char)shape_dim_is_dynamic(shape, i));
  wire_end(out, start);
}

void shape_put(Buffer *out, uint32_t number, const Shape *shape) {
  size_t start = wire_begin(out, number);
  shape_write(out, shape);
  wire_end(out, start);
}

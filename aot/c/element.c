// These functions recurse through the operands of a fusion, whose size the fusion pass limits.
#include "aot/c/element.h"

#include <inttypes.h>

#include "aot/c/expression.h"
#include "aot/fuse/cost.h"
#include "aot/fuse/product.h"

enum { MOST_OPERANDS = 3 }; // Of an elementwise instruction.

static const Element no_vector_form = {0};

static Kernel *kernel_of(const ElementWriter *writer) { return writer->nests.kernel; }
static Arena *arena_of(const ElementWriter *writer) { return kernel_of(writer)->arena; }

static LoopLevel *level_of(const ElementWriter *writer, Index index) {
  return index_level(index, writer->application->level);
}

Index mapped_index(ElementWriter *writer, Index index, Ints dims, const int64_t *strides) {
  return index_map(&writer->nests, writer->application->level, index, dims, strides);
}

Index coordinate_of(ElementWriter *writer, Index index, Ints dims, size_t axis) {
  return index_coordinate(&writer->nests, writer->application->level, index, dims, axis);
}

Element element_declare(ElementWriter *writer, LoopLevel *level, ElementType type, bool is_vector,
                        const char *expression) {
  const char *name = kernel_name(kernel_of(writer), "v");
  level_line(level, "const %s %s = %s;", is_vector ? vector_type(type) : scalar_type(type), name,
             expression);
  return (Element){name, level, is_vector};
}

const char *element_text(ElementWriter *writer, Element element, ElementType type, bool as_vector) {
  if (element.is_vector || !as_vector) return element.text;
  const char *splat = vector_splat(arena_of(writer), type, element.text);
  return element_declare(writer, element.level, type, true, splat).text;
}

static Element literal_element(ElementWriter *writer, const Literal *literal, size_t index) {
  return (Element){
      scalar_literal(arena_of(writer), literal->shape->type, literal_at(literal, index)),
      writer->application->level};
}

Element element_literal(ElementWriter *writer, ElementType type, double value) {
  return literal_element(writer, literal_from_double(arena_of(writer), type, value), 0);
}

// Stands in for what cannot be written, so that the callers need no checks.
static Element refuse(ElementWriter *writer, const HloInstruction *instruction, const char *why) {
  kernel_of(writer)->refusal =
      kernel_text(kernel_of(writer), "its %s %s", hlo_opcode_name(instruction->opcode), why);
  return (Element){"0", writer->application->level};
}

static Element load(ElementWriter *writer, const char *array, ElementType type, Index index) {
  const IndexTerm *lane = index_lane_term(index);
  if (lane && lane->factor != 1) return no_vector_form;
  const char *offset = index_text(&writer->nests, index);
  const char *expression = kernel_text(kernel_of(writer), "%s[%s]", array, offset);
  if (lane)
    expression =
        vector_load(arena_of(writer), type, kernel_text(kernel_of(writer), "&%s", expression),
                    lane->variable->lane_count);
  return element_declare(writer, level_of(writer, index), type, lane != NULL, expression);
}

static Element parameter_at(ElementWriter *writer, const HloInstruction *parameter, Index index) {
  int64_t number = hlo_int(parameter, ATTR_PARAMETER_NUMBER);
  if (writer->application->arguments) return writer->application->arguments[number];
  if (!index_equal(index, writer->output)) writer->is_read_elsewhere[number] = true;
  return load(writer, kernel_input(kernel_of(writer), parameter), parameter->shape->type, index);
}

static Element constant_at(ElementWriter *writer, const HloInstruction *constant, Index index) {
  const Literal *literal = hlo_literal(constant);
  if (!index.count) return literal_element(writer, literal, (size_t)index.constant);
  void *copy;
  const char *array = kernel_weights(kernel_of(writer), literal, "dense", literal->shape->type,
                                     (int64_t)literal->count, &copy);
  if (copy) memcpy(copy, literal->data, literal_byte_size(literal));
  return load(writer, array, literal->shape->type, index);
}

static bool has_vector_form(ElementWriter *writer, const HloInstruction *instruction) {
  static const char *const names[MOST_OPERANDS] = {"a", "b", "c"};
  for (size_t i = 0; i < instruction->operand_count; i++)
    if (!vector_type(hlo_operand_shape(instruction, i)->type)) return false;
  return vector_expression(arena_of(writer), instruction, names) != NULL;
}

static Element horner_step_at(ElementWriter *writer, const HloInstruction *sum, Index index) {
  const HloInstruction *parts[] = {sum->operands[0]->operands[0], sum->operands[0]->operands[1],
                                   sum->operands[1]};
  const char *texts[COUNT_OF(parts)];
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    texts[i] = element_text(writer, element_at(writer, parts[i], index), TYPE_F32, true);
  return element_declare(
      writer, level_of(writer, index), TYPE_F32, true,
      kernel_text(kernel_of(writer), "vec_fma(%s, %s, %s)", texts[0], texts[1], texts[2]));
}

static Element elementwise_at(ElementWriter *writer, const HloInstruction *instruction,
                              Index index) {
  if (index_lane_term(index) && !has_vector_form(writer, instruction)) return no_vector_form;
  if (index_lane_term(index) && instruction->shape->type == TYPE_F32 &&
      !kernel_of(writer)->options->strict_math && is_horner_step(instruction) &&
      instruction->operands[0] != writer->stored)
    return horner_step_at(writer, instruction, index);
  Element operands[MOST_OPERANDS];
  const char *texts[MOST_OPERANDS];
  LoopLevel *level = writer->application->level;
  bool is_vector = false;
  for (size_t i = 0; i < instruction->operand_count; i++) {
    const HloInstruction *operand = instruction->operands[i];
    operands[i] = element_at(writer, operand, shape_rank(operand->shape) ? index : (Index){0});
    level = deeper_level(level, operands[i].level);
    is_vector |= operands[i].is_vector;
  }
  for (size_t i = 0; i < instruction->operand_count; i++)
    texts[i] =
        element_text(writer, operands[i], hlo_operand_shape(instruction, i)->type, is_vector);
  const char *expression =
      (is_vector ? vector_expression : scalar_expression)(arena_of(writer), instruction, texts);
  if (!expression) return refuse(writer, instruction, "is not defined for its element type");
  return element_declare(writer, level, instruction->shape->type, is_vector, expression);
}

static Element iota_at(ElementWriter *writer, const HloInstruction *iota, Index index) {
  ElementType type = iota->shape->type;
  size_t axis = (size_t)hlo_int(iota, ATTR_IOTA_DIMENSION);
  Index coordinate = coordinate_of(writer, index, iota->shape->dims, axis);
  const IndexTerm *lane = index_lane_term(coordinate);
  if (coordinate.is_irregular || (lane && shape_dim(iota->shape, axis) > INT32_MAX / 2))
    return no_vector_form;
  LoopLevel *level = level_of(writer, coordinate);
  const char *text = kernel_text(kernel_of(writer), "(%s)", index_text(&writer->nests, coordinate));
  if (lane) {
    if (type == TYPE_PRED) return no_vector_form;
    text = vector_iota(arena_of(writer), type, text, lane->factor);
    return text ? element_declare(writer, level, type, true, text) : no_vector_form;
  }
  Element number = element_declare(writer, level, TYPE_S64, false, text);
  return element_declare(writer, level, type, false,
                         scalar_convert(arena_of(writer), type, TYPE_S64, number.text));
}

static Index clamped_start(ElementWriter *writer, const HloInstruction *starts, Index at,
                           int64_t highest) {
  if (highest == 0) return (Index){0};
  if (at.is_irregular || index_lane_term(at)) return (Index){.is_irregular = true};
  Element start = element_at(writer, starts, at);
  const char *text =
      scalar_clamped_index(arena_of(writer), starts->shape->type, start.text, 0, highest);
  return index_declare(&writer->nests, start.level, text, highest + 1);
}

Index dynamic_start(ElementWriter *writer, HloInstruction *const *starts, Ints dims, Ints sizes) {
  const int64_t *strides = dense_strides(arena_of(writer), dims);
  Index offset = {0};
  for (size_t axis = 0; axis < dims.count; axis++) {
    int64_t highest = dims.items[axis] - sizes.items[axis];
    Index start = clamped_start(writer, starts[axis], (Index){0}, highest);
    offset = index_plus(&writer->nests, offset, start, strides[axis]);
  }
  return offset;
}

// Where an element of a broadcast, transpose, reverse or slice lies in its operand.
static Index moved_index(ElementWriter *writer, const HloInstruction *instruction, Index index) {
  Ints dims = instruction->shape->dims, from = hlo_operand_shape(instruction, 0)->dims;
  Ints axes = hlo_ints(instruction, ATTR_DIMENSIONS);
  const int64_t *dense = dense_strides(arena_of(writer), from);
  int64_t *strides = NEW_ARRAY(arena_of(writer), int64_t, dims.count);
  Index start = {0};
  for (size_t axis = 0; axis < from.count; axis++) {
    if (instruction->opcode == HLO_BROADCAST) {
      strides[axes.items[axis]] = from.items[axis] == 1 ? 0 : dense[axis];
    } else if (instruction->opcode == HLO_TRANSPOSE) {
      strides[axis] = dense[axes.items[axis]];
    } else if (instruction->opcode == HLO_SLICE) {
      SliceDimension slice = hlo_get(instruction, ATTR_SLICE).slice.items[axis];
      strides[axis] = dims.items[axis] == 1 ? 0 : dense[axis] * slice.stride;
      start.constant += dense[axis] * slice.start;
    } else if (instruction->opcode == HLO_REVERSE && ints_contain(axes, (int64_t)axis)) {
      strides[axis] = -dense[axis];
      start.constant += dense[axis] * (from.items[axis] - 1);
    } else {
      strides[axis] = dense[axis];
    }
  }
  if (instruction->opcode == HLO_DYNAMIC_SLICE)
    start = dynamic_start(writer, instruction->operands + 1, from, dims);
  return index_plus(&writer->nests, start, mapped_index(writer, index, dims, strides), 1);
}

static Index gathered_index(ElementWriter *writer, const HloInstruction *gather, Index index) {
  Ints dims = gather->shape->dims, from = hlo_operand_shape(gather, 0)->dims;
  Ints index_dims = hlo_operand_shape(gather, 1)->dims;
  Ints batching = hlo_ints(gather, ATTR_OPERAND_BATCHING_DIMS);
  size_t vector_axis = (size_t)hlo_int(gather, ATTR_GATHER_INDEX_VECTOR_DIM);
  const int64_t *dense = dense_strides(arena_of(writer), from);
  const int64_t *index_dense = dense_strides(arena_of(writer), index_dims);
  // What a step along each axis of the result does in the operand, and in the indices.
  int64_t *strides = NEW_ARRAY(arena_of(writer), int64_t, dims.count);
  int64_t *index_strides = NEW_ARRAY(arena_of(writer), int64_t, dims.count);
  for (int64_t axis = 0, kept = 0, walked = 0; axis < (int64_t)dims.count; axis++) {
    if (ints_contain(hlo_ints(gather, ATTR_OFFSET_DIMS), axis)) {
      while (ints_contain(hlo_ints(gather, ATTR_COLLAPSED_SLICE_DIMS), kept) ||
             ints_contain(batching, kept))
        kept++;
      strides[axis] = dense[kept++];
      continue;
    }
    walked += walked == (int64_t)vector_axis;
    for (size_t i = 0; i < batching.count; i++)
      if (hlo_ints(gather, ATTR_START_INDICES_BATCHING_DIMS).items[i] == walked)
        strides[axis] = dense[batching.items[i]];
    index_strides[axis] = index_dense[walked++];
  }
  Index result = mapped_index(writer, index, dims, strides);
  Index at = mapped_index(writer, index, dims, index_strides);
  Ints start_axes = hlo_ints(gather, ATTR_START_INDEX_MAP);
  for (size_t i = 0; i < start_axes.count; i++, at.constant += index_dense[vector_axis]) {
    int64_t axis = start_axes.items[i], size = hlo_ints(gather, ATTR_SLICE_SIZES).items[axis];
    Index start = clamped_start(writer, gather->operands[1], at, from.items[axis] - size - !size);
    result = index_plus(&writer->nests, result, start, dense[axis]);
  }
  return result;
}

// A gather of single elements from a stored list, by indices that are computed in vectors.
static Element looked_up_at(ElementWriter *writer, const HloInstruction *gather, Index index) {
  const HloInstruction *table = behind_reshapes(gather->operands[0]),
                       *indices = gather->operands[1];
  Ints axes = hlo_ints(gather, ATTR_START_INDEX_MAP);
  ElementType type = gather->shape->type;
  int64_t size = result_count(table);
  if (table->opcode != HLO_PARAMETER || writer->application->arguments || type == TYPE_PRED ||
      size > INT32_MAX || indices->shape->type != TYPE_S32 || axes.count != 1 ||
      shape_dim(hlo_operand_shape(gather, 0), (size_t)axes.items[0]) != size ||
      ints_product(hlo_ints(gather, ATTR_SLICE_SIZES)) != 1)
    return no_vector_form;
  Kernel *kernel = kernel_of(writer);
  writer->is_read_elsewhere[hlo_int(table, ATTR_PARAMETER_NUMBER)] = true;
  Element places = element_at(writer, indices, index);
  const char *bits =
      kernel_text(kernel, "vec_look_up(%s, %" PRId64 ", %s)", kernel_input(kernel, table), size,
                  element_text(writer, places, TYPE_S32, true));
  return element_declare(writer, places.level, type, true,
                         type == TYPE_F32 ? kernel_text(kernel, "vec_from_bits(%s)", bits) : bits);
}

static Element gathered_at(ElementWriter *writer, const HloInstruction *gather, Index index) {
  if (result_count(gather->operands[0]) == 0)
    return element_literal(writer, gather->shape->type, 0);
  Element vector = index_lane_term(index) ? looked_up_at(writer, gather, index) : no_vector_form;
  if (vector.text) return vector;
  Index source = gathered_index(writer, gather, index);
  return source.is_irregular ? no_vector_form : element_at(writer, gather->operands[0], source);
}

// The element of `part` that lies at `index` of an array in which it is placed by `padding`, or
// else `other`. Fusions have such instructions only as their roots; this is for reducers.
static Element placed_at(ElementWriter *writer, const HloInstruction *part, Ints dims,
                         const PaddingDimension *padding, Index index, Element other) {
  if (shape_element_count(part->shape) == 0) return other;
  Kernel *kernel = kernel_of(writer);
  const int64_t *dense = dense_strides(arena_of(writer), part->shape->dims);
  LoopLevel *level = deeper_level(level_of(writer, index), other.level);
  const char *all_inside = "1";
  Index source = {0};
  for (size_t axis = 0; axis < dims.count; axis++) {
    int64_t size = shape_dim(part->shape, axis), step = padding[axis].interior + 1;
    Index shifted = coordinate_of(writer, index, dims, axis);
    shifted.constant -= padding[axis].low;
    const char *at = kernel_text(kernel, "(%s)", index_text(&writer->nests, shifted));
    const char *inside = kernel_text(kernel, "%s >= 0 && %s %% %" PRId64 " == 0 && %s < %" PRId64,
                                     at, at, step, at, size * step);
    const char *clamped = kernel_text(kernel, "%s ? %s / %" PRId64 " : 0", inside, at, step);
    all_inside = kernel_text(kernel, "%s && %s", all_inside, inside);
    source = index_plus(&writer->nests, source, index_declare(&writer->nests, level, clamped, size),
                        dense[axis]);
  }
  Element own = element_at(writer, part, source);
  return element_declare(writer, deeper_level(level, own.level), part->shape->type, false,
                         kernel_text(kernel, "%s ? %s : %s", all_inside, own.text, other.text));
}

static Element piecewise_at(ElementWriter *writer, const HloInstruction *instruction, Index index) {
  if (index_lane_term(index)) return no_vector_form;
  Ints dims = instruction->shape->dims;
  if (instruction->opcode == HLO_PAD)
    return placed_at(writer, instruction->operands[0], dims,
                     hlo_get(instruction, ATTR_PADDING).padding.items, index,
                     element_at(writer, instruction->operands[1], (Index){0}));
  size_t axis = (size_t)hlo_ints(instruction, ATTR_DIMENSIONS).items[0];
  PaddingDimension *padding = NEW_ARRAY(arena_of(writer), PaddingDimension, dims.count);
  Element result = element_literal(writer, instruction->shape->type, 0);
  for (size_t i = 0; i < instruction->operand_count; i++) {
    result = placed_at(writer, instruction->operands[i], dims, padding, index, result);
    padding[axis].low += shape_dim(hlo_operand_shape(instruction, i), axis);
  }
  return result;
}

static Element operand_at(ElementWriter *writer, const HloInstruction *instruction, Index index) {
  return index.is_irregular ? no_vector_form : element_at(writer, instruction->operands[0], index);
}

static Element array_at(ElementWriter *writer, const HloInstruction *instruction, Index index) {
  if (instruction == writer->stored)
    return load(writer, kernel_output(kernel_of(writer), 0), instruction->shape->type, index);
  switch (instruction->opcode) {
  case HLO_PARAMETER: return parameter_at(writer, instruction, index);
  case HLO_CONSTANT: return constant_at(writer, instruction, index);
  case HLO_IOTA: return iota_at(writer, instruction, index);
  case HLO_COPY:
  case HLO_RESHAPE: return operand_at(writer, instruction, index);
  case HLO_BROADCAST:
  case HLO_DYNAMIC_SLICE:
  case HLO_REVERSE:
  case HLO_SLICE:
  case HLO_TRANSPOSE:
    return operand_at(writer, instruction, moved_index(writer, instruction, index));
  case HLO_GATHER: return gathered_at(writer, instruction, index);
  case HLO_CONCATENATE:
  case HLO_PAD: return piecewise_at(writer, instruction, index);
  case HLO_GET_TUPLE_ELEMENT:
    if (index_lane_term(index)) return no_vector_form;
    return elements_at(writer, instruction->operands[0], index)[hlo_int(instruction, ATTR_INDEX)];
  default:
    if (!hlo_opcode_is(instruction->opcode, OPCODE_ELEMENTWISE))
      return refuse(writer, instruction, "cannot be computed an element at a time");
    return elementwise_at(writer, instruction, index);
  }
}

// Makes a vector from a loop over its lanes.
static Element assemble_lanes(ElementWriter *writer, const HloInstruction *instruction,
                              Index index) {
  Nests *nests = &writer->nests;
  ElementType type = instruction->shape->type;
  IndexTerm lane = *index_lane_term(index);
  const char *first = lane.variable->name, *lanes = kernel_name(nests->kernel, "lanes");
  LoopLevel *outer = level_of(writer, index), *inner = outer;
  Index each = lane_loop_open(nests, &inner, lane.variable);
  index = index_plus(nests, index, index_of(nests, lane.variable), -lane.factor);
  index = index_plus(nests, index, each, lane.factor);
  level_line(inner, "%s[%s - %s] = %s;", lanes, index_text(nests, each), first,
             element_at(writer, instruction, index).text);
  level_line(outer, "%s %s[LANES] = {0};", scalar_type(type), lanes);
  loop_levels_close(inner, outer);
  Element vector =
      element_declare(writer, outer, type, true, vector_of_lanes(arena_of(writer), type, lanes));
  vector.is_assembled = true;
  return vector;
}

static const Element *compute(ElementWriter *writer, const HloInstruction *instruction,
                              Index index) {
  HloOpcode opcode = instruction->opcode;
  size_t count = shape_is_tuple(instruction->shape) ? instruction->shape->element_count : 1;
  Element *elements = NEW_ARRAY(arena_of(writer), Element, count);
  if (opcode == HLO_TUPLE) {
    for (size_t i = 0; i < count; i++)
      elements[i] = element_at(writer, instruction->operands[i], index);
    return elements;
  }
  if (instruction != writer->stored && (opcode == HLO_REDUCE || opcode == HLO_REDUCE_WINDOW ||
                                        opcode == HLO_DOT || opcode == HLO_CONVOLUTION)) {
    const Element *reduced = reduction_at(writer, instruction, index);
    if (reduced) return reduced;
  } else if (shape_is_tuple(instruction->shape)) {
    for (size_t i = 0; i < count; i++)
      elements[i] = refuse(writer, instruction, "gives a tuple inside a scalar computation");
  } else {
    elements[0] = array_at(writer, instruction, index);
  }
  if (!elements[0].text) elements[0] = assemble_lanes(writer, instruction, index);
  return elements;
}

const Element *elements_at(ElementWriter *writer, const HloInstruction *instruction, Index index) {
  const char *at = index_text(&writer->nests, index);
  Span key = arena_format(arena_of(writer), "%" PRIu32 " %s", instruction->index, at);
  Table *known = &writer->application->known;
  const Element *elements = table_get(known, key);
  if (!elements) table_set(known, key, (void *)(elements = compute(writer, instruction, index)));
  return elements;
}

Element element_at(ElementWriter *writer, const HloInstruction *instruction, Index index) {
  return elements_at(writer, instruction, index)[0];
}

const Element *apply_computation(ElementWriter *writer, LoopLevel *level,
                                 const HloComputation *computation, const Element *arguments) {
  Application application = {level, arguments, {.arena = arena_of(writer)}};
  Application *outer = writer->application;
  writer->application = &application;
  // In order, so that a long computation does not recurse deeply. What is unused is dropped later.
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    if (shape_is_scalar(instruction->shape)) element_at(writer, instruction, (Index){0});
  }
  const Element *results = elements_at(writer, computation->root, (Index){0});
  writer->application = outer;
  return results;
}

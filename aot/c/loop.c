// Loops over a fusion's result. A concatenate, pad or dynamic-update-slice at the root has a nest
// for each of its pieces, so no loop has to test where it is.
#include "aot/c/loop.h"

#include <inttypes.h>

#include "aot/c/element.h"
#include "aot/c/expression.h"
#include "aot/fuse/cost.h"

// A box of an instruction's elements, and where it goes in the output.
typedef struct {
  const HloInstruction *source;
  Ints dims;
  int64_t source_start;
  const int64_t *source_strides; // NULL for the whole source, in order.
  Index start;
  const int64_t *strides; // Likewise.
  int64_t row_length;     // See NestRequest.
} Piece;

typedef struct {
  ElementWriter writer;
  Application application;
  LoopLevel top;
  size_t pieces;
  bool has_costly_math;
  // Of an epilogue.
  int64_t row_length;
  const char *first_row, *row_count;
  bool is_flat; // Its rows are run together, so that only the last has a partial vector.
} Loops;

static Kernel *kernel_of(const Loops *loops) { return loops->writer.nests.kernel; }

// What is computed in vectors for the sake of `source`: itself, or what it converts to a type that
// has none. NULL if neither can be.
static const HloInstruction *vector_part(const HloInstruction *source) {
  if (!shape_is_array(source->shape)) return NULL;
  if (vector_type(source->shape->type)) return source;
  while (source->opcode == HLO_RESHAPE) source = source->operands[0];
  if (source->opcode != HLO_CONVERT) return NULL;
  source = source->operands[0];
  bool is_computed = hlo_opcode_is(source->opcode, OPCODE_ELEMENTWISE);
  return is_computed && vector_type(source->shape->type) ? source : NULL;
}

static void store_lanes(Loops *loops, LoopLevel *level, Element element, ElementType type,
                        ElementType stored_type, const IndexVariable *lane) {
  Kernel *kernel = kernel_of(loops);
  Index at = loops->writer.output;
  const char *out = kernel_output(kernel, 0), *offset = index_text(&loops->writer.nests, at);
  const char *vector = element_text(&loops->writer, element, type, true);
  int64_t step = index_lane_term(at)->factor;
  if (step == 1 && type == stored_type) {
    const char *address = kernel_text(kernel, "&%s[%s]", out, offset);
    level_line(level, "%s;", vector_store(kernel->arena, type, address, vector, lane->lane_count));
    return;
  }
  const char *lanes = kernel_name(kernel, "lanes");
  level_line(level, "%s %s[LANES];", scalar_type(type), lanes);
  level_line(level, "%s;", vector_store(kernel->arena, type, lanes, vector, "LANES"));
  level_line(level, "for (ptrdiff_t lane = 0; lane < %s; lane++) {", lane->lane_count);
  level_line(level, "const %s value = %s[lane];", scalar_type(type), lanes);
  level_line(level, "%s[%s + lane * %lld] = %s;", out, offset, (long long)step,
             scalar_convert(kernel->arena, stored_type, type, "value"));
  level_line(level, "}");
}

// Computes `source` at `from`, and stores it at the writer's `output`.
static void store(Loops *loops, LoopLevel *level, const HloInstruction *source, Index from,
                  const IndexTerm *lane) {
  ElementWriter *writer = &loops->writer;
  Index at = writer->output;
  if (lane && (from.is_irregular || at.is_irregular ||
               (index_lane_term(at)->factor != 1 && !loops->has_costly_math))) {
    nest_forbid_vectors(&writer->nests, lane->variable);
    return;
  }
  if (lane) {
    const HloInstruction *part = vector_part(source);
    Element vector = element_at(writer, part, from);
    if (vector.is_assembled) nest_forbid_vectors(&writer->nests, lane->variable);
    store_lanes(loops, level, vector, part->shape->type, source->shape->type, lane->variable);
    return;
  }
  const Element *elements = elements_at(writer, source, from);
  for (size_t i = 0; i < shape_leaf_count(source->shape); i++)
    level_line(level, "%s[%s] = %s;", kernel_output(kernel_of(loops), i),
               index_text(&writer->nests, at), elements[i].text);
}

static NestRequest request_for(Loops *loops, const HloInstruction *source, int64_t count) {
  return (NestRequest){loops, loops->pieces++, count, vector_part(source) != NULL,
                       loops->has_costly_math};
}

static void write_piece(Loops *loops, Piece piece) {
  ElementWriter *writer = &loops->writer;
  NestRequest request = request_for(loops, piece.source, ints_product(piece.dims));
  if (request.count <= 0) return;
  request.is_shared = kernel_of(loops)->parts > 0;
  request.row_length = piece.row_length;
  LoopLevel *level = &loops->top;
  Index index = nest_open(&writer->nests, &level, request), from = index, to = index;
  if (piece.source_strides) from = mapped_index(writer, index, piece.dims, piece.source_strides);
  from.constant += piece.source_start;
  if (piece.strides) to = mapped_index(writer, index, piece.dims, piece.strides);
  writer->output = index_plus(&writer->nests, piece.start, to, 1);
  store(loops, level, piece.source, from, index_lane_term(index));
  loop_levels_close(level, &loops->top);
}

static void write_concatenate(Loops *loops, const HloInstruction *root) {
  size_t axis = (size_t)hlo_ints(root, ATTR_DIMENSIONS).items[0];
  Piece piece = {.strides = dense_strides(kernel_of(loops)->arena, root->shape->dims)};
  for (size_t i = 0; i < root->operand_count; i++) {
    piece.source = root->operands[i];
    piece.dims = piece.source->shape->dims;
    write_piece(loops, piece);
    piece.start.constant += piece.dims.items[axis] * piece.strides[axis];
  }
}

// Fills the margins of the box that the operand's elements span, an axis at a time.
static void write_margins(Loops *loops, const HloInstruction *pad, const int64_t *first,
                          Ints kept) {
  Arena *arena = kernel_of(loops)->arena;
  Ints dims = pad->shape->dims;
  int64_t *box = arena_copy(arena, dims.items, dims.count * sizeof *box), start = 0;
  const int64_t *dense = dense_strides(arena, dims), *same = NEW_ARRAY(arena, int64_t, dims.count);
  for (size_t axis = 0; axis < dims.count; axis++) {
    int64_t end = first[axis] + kept.items[axis];
    Piece margin = {pad->operands[1], {box, dims.count}, 0, same, {start}, dense};
    box[axis] = first[axis];
    write_piece(loops, margin);
    box[axis] = dims.items[axis] - end;
    margin.start.constant += end * dense[axis];
    write_piece(loops, margin);
    box[axis] = kept.items[axis];
    start += first[axis] * dense[axis];
  }
}

static void write_pad(Loops *loops, const HloInstruction *pad) {
  Arena *arena = kernel_of(loops)->arena;
  Ints dims = pad->shape->dims, from = hlo_operand_shape(pad, 0)->dims;
  int64_t *kept = NEW_ARRAY(arena, int64_t, dims.count), *strides = dense_strides(arena, dims);
  int64_t *first = NEW_ARRAY(arena, int64_t, dims.count);
  Piece inside = {pad->operands[0], {kept, dims.count}, 0, dense_strides(arena, from), {0},
                  strides};
  bool has_gaps = false;
  for (size_t axis = 0; axis < dims.count; axis++) {
    PaddingDimension padding = hlo_get(pad, ATTR_PADDING).padding.items[axis];
    int64_t step = from.items[axis] > 1 ? padding.interior + 1 : 1;
    int64_t cut_low = padding.low < 0 ? (step - 1 - padding.low) / step : 0;
    int64_t cut_high = padding.high < 0 ? (step - 1 - padding.high) / step : 0;
    kept[axis] = from.items[axis] - cut_low - cut_high;
    has_gaps |= step > 1 || kept[axis] <= 0;
    if (kept[axis] <= 0) {
      kept[axis] = 0;
      continue;
    }
    first[axis] = padding.low + cut_low * step;
    inside.source_start += cut_low * inside.source_strides[axis];
    inside.start.constant += first[axis] * strides[axis];
    if (kept[axis] > 1) strides[axis] *= step;
  }
  if (has_gaps) {
    kernel_of(loops)->parts = 0; // The two pieces overlap, so one must follow the other.
    write_piece(loops, (Piece){pad->operands[1], dims, 0, NEW_ARRAY(arena, int64_t, dims.count)});
  } else {
    write_margins(loops, pad, first, inside.dims);
  }
  write_piece(loops, inside);
}

static void write_update(Loops *loops, const HloInstruction *root) {
  Kernel *kernel = kernel_of(loops);
  const HloInstruction *update = root->operands[1];
  Ints dims = root->shape->dims, sizes = update->shape->dims;
  kernel_updated_output(kernel, 0, root->operands[0]);
  if (ints_product(sizes) == 0) return;
  write_piece(loops, (Piece){update, sizes, 0, NULL,
                             dynamic_start(&loops->writer, root->operands + 2, dims, sizes),
                             dense_strides(kernel->arena, dims)});
}

// The length of the rows along which a reduction's result is broadcast, or 0. They must have a loop
// of their own, whatever else would split the nest, or it would be computed for each element.
static int64_t reduced_row_length(Arena *arena, const HloInstruction *root) {
  const HloComputation *fused = root->parent;
  bool *takes_reduction = NEW_ARRAY(arena, bool, fused->instructions.count);
  int64_t length = 0;
  for (size_t i = 0; i < fused->instructions.count; i++) {
    const HloInstruction *instruction = fused->instructions.items[i];
    takes_reduction[i] = terms_per_element(instruction) > 1;
    for (size_t k = 0; k < instruction->operand_count; k++)
      takes_reduction[i] |= takes_reduction[instruction->operands[k]->index];
    if (instruction->opcode == HLO_BROADCAST && takes_reduction[i] &&
        result_count(instruction) == result_count(root) &&
        result_count(instruction->operands[0]) > 1)
      length = result_count(root) / result_count(instruction->operands[0]);
  }
  return length;
}

static void write_whole(Loops *loops, const HloInstruction *root) {
  write_piece(loops, (Piece){root, INTS(result_count(root)),
                             .row_length = reduced_row_length(kernel_of(loops)->arena, root)});
}

static void write_rows(Loops *loops, const HloInstruction *root) {
  Nests *nests = &loops->writer.nests;
  LoopLevel *level = &loops->top;
  int64_t count = shape_element_count(root->shape), length = loops->row_length;
  const char *end = kernel_text(nests->kernel, "(%s) + (%s)", loops->first_row, loops->row_count);
  NestRequest request = request_for(loops, root, loops->is_flat ? count : length);
  Index row = {0};
  if (loops->is_flat) {
    request.begin = kernel_text(nests->kernel, "(%s) * %" PRId64, loops->first_row, length);
    request.end = kernel_text(nests->kernel, "(%s) * %" PRId64, end, length);
  } else {
    row = index_of(nests, loop_level_open(nests, &level, loops->first_row, end, count / length));
  }
  Index column = nest_open(nests, &level, request);
  loops->writer.output = index_plus(nests, column, row, length);
  store(loops, level, root, loops->writer.output, index_lane_term(column));
  loop_levels_close(level, &loops->top);
}

// Whether all that an epilogue reads after `done` is at the place that it writes, or is one value.
static bool ignores_position(Arena *arena, const HloInstruction *root, const HloInstruction *done) {
  const HloComputation *fused = root->parent;
  bool *is_read = NEW_ARRAY(arena, bool, fused->instructions.count);
  is_read[root->index] = true;
  for (size_t i = root->index + 1; i--;) {
    const HloInstruction *instruction = fused->instructions.items[i];
    HloOpcode opcode = instruction->opcode;
    if (!is_read[i] || instruction == done || opcode == HLO_PARAMETER) continue;
    if (opcode == HLO_BROADCAST && result_count(instruction->operands[0]) == 1) continue;
    if (opcode != HLO_RESHAPE && !hlo_opcode_is(opcode, OPCODE_ELEMENTWISE)) return false;
    for (size_t k = 0; k < instruction->operand_count; k++)
      is_read[instruction->operands[k]->index] = true;
  }
  return true;
}

static Loops *loops_new(Kernel *kernel) {
  Loops *loops = NEW(kernel->arena, Loops);
  loops->writer.nests = (Nests){kernel, .plans = {.arena = kernel->arena}};
  const HloComputation *fused = kernel->root->parent;
  for (size_t i = 0; i < fused->instructions.count; i++)
    loops->has_costly_math |= is_costly_math(fused->instructions.items[i]);
  return loops;
}

static void start_attempt(Loops *loops) {
  Kernel *kernel = kernel_of(loops);
  ElementWriter *writer = &loops->writer;
  loops->top = (LoopLevel){.code = {.arena = kernel->arena}};
  loops->application = (Application){&loops->top, NULL, {.arena = kernel->arena}};
  loops->pieces = 0;
  writer->application = &loops->application;
  writer->nests.variables = (Table){.arena = kernel->arena};
  writer->nests.must_retry = writer->nests.has_split = false;
  writer->is_read_elsewhere = NEW_ARRAY(kernel->arena, bool, kernel->root->parent->parameter_count);
}

// Writes the loops again until they need no more splitting.
static void write_loops(Loops *loops, void (*write)(Loops *, const HloInstruction *)) {
  Kernel *kernel = kernel_of(loops);
  int names = kernel->names;
  do {
    kernel->names = names;
    start_attempt(loops);
    write(loops, kernel->root);
  } while (loops->writer.nests.must_retry);
  buffer_append(&kernel->code, buffer_span(&loops->top.code));
}

static void allow_in_place(Loops *loops) {
  Kernel *kernel = kernel_of(loops);
  const Shape *result = kernel->root->shape;
  const HloComputation *fused = kernel->root->parent;
  for (size_t i = 0; i < fused->parameter_count; i++) {
    const Shape *shape = fused->parameters[i]->shape;
    if (!loops->writer.is_read_elsewhere[i] && shape->type == result->type &&
        shape_element_count(shape) == shape_element_count(result))
      kernel_allow_in_place(kernel, fused->parameters[i]);
  }
}

void emit_loops(Kernel *kernel) {
  Loops *loops = loops_new(kernel);
  const HloInstruction *root = kernel->root;
  int threads = kernel_threads(kernel, computation_work(root->parent));
  if (threads > 1 && result_count(root) > 1) kernel_parts(kernel, threads);
  switch (root->opcode) {
  case HLO_CONCATENATE: write_loops(loops, write_concatenate); break;
  case HLO_PAD: write_loops(loops, write_pad); break;
  case HLO_DYNAMIC_UPDATE_SLICE: write_loops(loops, write_update); break;
  default: write_loops(loops, write_whole); allow_in_place(loops);
  }
}

void emit_epilogue(Kernel *kernel, const HloInstruction *done, int64_t row_length,
                   const char *first, const char *count) {
  const HloInstruction *rest = kernel->root;
  while (rest != done && rest->opcode == HLO_RESHAPE) rest = rest->operands[0];
  if (rest == done) return;
  Loops *loops = loops_new(kernel);
  loops->writer.stored = done;
  loops->row_length = row_length;
  loops->first_row = first;
  loops->row_count = count;
  loops->is_flat = row_length % MOST_LANES && result_count(kernel->root) > 1 &&
                   ignores_position(kernel->arena, kernel->root, done);
  write_loops(loops, write_rows);
}

const char **emit_computation(Kernel *kernel, const HloComputation *computation,
                              const char *const *arguments) {
  Loops *loops = loops_new(kernel);
  Element *elements = NEW_ARRAY(kernel->arena, Element, computation->parameter_count);
  for (size_t i = 0; i < computation->parameter_count; i++)
    elements[i] = (Element){arguments[i], &loops->top};
  const Element *results;
  do {
    start_attempt(loops);
    results = apply_computation(&loops->writer, &loops->top, computation, elements);
  } while (loops->writer.nests.must_retry);
  buffer_append(&kernel->code, buffer_span(&loops->top.code));
  size_t count = shape_leaf_count(computation->root->shape);
  const char **texts = NEW_ARRAY(kernel->arena, const char *, count);
  for (size_t i = 0; i < count; i++) texts[i] = results[i].text;
  return texts;
}

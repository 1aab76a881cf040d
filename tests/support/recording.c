#include "tests/support/recording.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>

#include "base/io/input.h"
#include "proto/wire.h"
#include "tf2xla/stream.h"

enum {
  CASE_NAME = 1,
  CASE_GRAPH,
  CASE_CONFIG,
  CASE_ARGUMENT,
  CASE_RESULT,
  CASE_SLACK,
  CASE_REFUSAL
};
enum { TENSOR_TYPE = 1, TENSOR_DIM, TENSOR_BYTES };

static const Literal *read_tensor(Arena *arena, Span wire) {
  Vec(int64_t) dims = {0};
  WireScalars each = {wire, TENSOR_DIM, WIRE_VARINT};
  for (uint64_t dim; wire_next_scalar(&each, &dim);) vec_push(arena, &dims, (int64_t)dim);
  ElementType type = type_from_name(wire_get_bytes(wire, TENSOR_TYPE));
  return literal_view(arena, shape_array(arena, type, (Ints){dims.items, dims.count}),
                      wire_get_bytes(wire, TENSOR_BYTES).data);
}

static Literals read_tensors(Arena *arena, Span wire, uint32_t number) {
  Vec(const Literal *) tensors = {0};
  for (WireField field; wire_next_of(&wire, number, WIRE_BYTES, &field);)
    vec_push(arena, &tensors, read_tensor(arena, field.bytes));
  return (Literals){tensors.items, tensors.count};
}

static void read_family(Arena *arena, const char *path, RecordedCases *cases) {
  const Source *source = input_open(arena, path);
  Span file = span_of(strrchr(path, '/') + 1);
  Span family = span_split(&file, '.'), rest = source ? source->bytes : (Span){0};
  for (WireField field; wire_next(&rest, &field);) {
    Span wire = field.bytes, name = wire_get_bytes(wire, CASE_NAME);
    RecordedCase recorded = {
        .name = arena_format(arena, "%.*s/%.*s", SPAN_ARGS(family), SPAN_ARGS(name)).data,
        .graph = wire_get_bytes(wire, CASE_GRAPH),
        .config = wire_get_bytes(wire, CASE_CONFIG),
        .arguments = read_tensors(arena, wire, CASE_ARGUMENT),
        .results = read_tensors(arena, wire, CASE_RESULT),
        .slack = (double)wire_get_varint(wire, CASE_SLACK),
        .refusal = wire_get_bytes(wire, CASE_REFUSAL),
    };
    vec_push(arena, cases, recorded);
  }
}

RecordedCases recorded_cases(Arena *arena, const char *families) {
  RecordedCases cases = {0};
  glob_t found;
  if (glob(arena_format(arena, "%s/ops/%s.bin", TESTDATA, families).data, 0, NULL, &found) != 0)
    return cases;
  for (size_t i = 0; i < found.gl_pathc; i++) read_family(arena, found.gl_pathv[i], &cases);
  globfree(&found);
  return cases;
}

Model *recorded_model(Arena *arena, const RecordedCase *recorded) {
  Stream stream;
  Config *config =
      config_read(arena, input_from_memory(arena, "config", recorded->config), PROTO_BINARY);
  if (!config || !stream_read(arena, input_from_memory(arena, "graph", recorded->graph),
                              PROTO_BINARY, &stream))
    return NULL;
  Graph *graph = graph_new(arena, &stream.graph, op_registry_new(arena));
  Model *model = graph ? model_new(graph) : NULL;
  return model && model_set_config(model, config, 0) ? model : NULL;
}

// A complex array is compared as the array of its halves.
static size_t part_count(const Literal *array) {
  return literal_byte_size(array) / type_size(type_component(array->shape->type));
}

static double part(const Literal *array, size_t index) {
  ElementType type = type_component(array->shape->type);
  return element_load_double(type, array->data + (index * type_size(type)));
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median magnitude, against which an error in a value near zero is judged.
static double typical_size(Arena *arena, const Literal *array) {
  Vec(double) sizes = {0};
  for (size_t i = 0; i < part_count(array); i++)
    if (isfinite(part(array, i)) && part(array, i) != 0)
      vec_push(arena, &sizes, fabs(part(array, i)));
  if (sizes.count == 0) return 1e-3;
  qsort(sizes.items, sizes.count, sizeof *sizes.items, compare_doubles);
  return sizes.items[(sizes.count - 1) / 2];
}

static double tolerance_of(ElementType type) {
  return type == TYPE_F64 ? 1e-9 : type == TYPE_F32 ? 1e-4 : type == TYPE_F16 ? 1e-2 : 4e-2;
}

// The first part that differs, or the count of parts.
static size_t first_difference(Arena *arena, const Literal *found, const Literal *expected,
                               double slack) {
  ElementType type = type_component(expected->shape->type);
  double tolerance = slack * tolerance_of(type), typical = typical_size(arena, expected);
  for (size_t i = 0; i < part_count(expected); i++) {
    double a = part(found, i), b = part(expected, i);
    bool is_close = a == b || (isnan(a) && isnan(b)) ||
                    (isfinite(b) && fabs(a - b) <= tolerance * (fabs(b) + typical));
    if (type_is(type, KIND_FLOAT) ? !is_close : literal_int(found, i) != literal_int(expected, i))
      return i;
  }
  return part_count(expected);
}

const char *recorded_difference(Arena *arena, const RecordedCase *recorded, Literals results) {
  if (results.count != recorded->results.count)
    return arena_format(arena, "%zu results, not %zu", results.count, recorded->results.count).data;
  for (size_t i = 0; i < results.count; i++) {
    const Literal *found = results.items[i], *expected = recorded->results.items[i];
    if (found->shape->type != expected->shape->type ||
        !ints_equal(found->shape->dims, expected->shape->dims))
      return arena_format(arena, "result %zu is %s, not %s", i, shape_string(arena, found->shape),
                          shape_string(arena, expected->shape))
          .data;
    size_t at = first_difference(arena, found, expected, recorded->slack);
    if (at < part_count(expected))
      return arena_format(arena, "result %zu has %.17g at %zu, not %.17g", i, part(found, at), at,
                          part(expected, at))
          .data;
  }
  return NULL;
}

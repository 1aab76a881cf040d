#include "driver/batches.h"

#include <inttypes.h>

#include "hlo/ir/metadata.h"
#include "proto/fields.h"
#include "proto/wire.h"

static const InterfaceArrays *arrays_of(const LoweredModel *lowered, bool are_results) {
  return are_results ? &lowered->interface.results : &lowered->interface.parameters;
}

static const char *describe_array(Context *context, const InterfaceArray *array) {
  return quoted(context, array->name.size ? array->name : array->tensor);
}

static bool hint_at_one_size(Context *context, Diagnostic *error) {
  report_hint(context, error, "with one size for --batch, the model is compiled as it is");
  return false;
}

// Whether the rows come first, perhaps merged with the next axis. Squeezing a batch of 1 drops the
// axis altogether.
static bool has_rows_first(const Shape *large, int64_t large_rows, const Shape *small,
                           int64_t rows) {
  int64_t count = shape_element_count(large);
  if (count % large_rows || shape_element_count(small) != count / large_rows * rows) return false;
  size_t axis = 0;
  while (axis + 1 < shape_rank(large) && shape_dim(large, axis) == 1) axis++;
  if (shape_rank(large) != shape_rank(small)) return rows == 1;
  return !count || shape_dim(large, axis) * rows == shape_dim(small, axis) * large_rows;
}

// The elements in a row of one array, or -1 after reporting.
static int64_t row_length(const LoweredModel *first, const LoweredModel *largest, bool is_result,
                          size_t index) {
  Arena *arena = first->opened.model->arena;
  Context *context = arena_context(arena);
  const InterfaceArray *array = &arrays_of(largest, is_result)->items[index];
  const char *kind = is_result ? "fetch" : "feed";
  if (shape_is_dynamic(array->shape)) {
    hint_at_one_size(context, report_error(context, NOWHERE,
                                           "%s %s is %s, whose size is known only as it runs, so "
                                           "it cannot be made a few rows at a time",
                                           kind, describe_array(context, array),
                                           shape_string(arena, array->shape)));
    return -1;
  }
  const LoweredModel *other = first == largest ? first->next : first;
  bool has_rows = !shape_compatible(array->shape, arrays_of(other, is_result)->items[index].shape);
  for (other = first; other; other = other->next) {
    const Shape *shape = arrays_of(other, is_result)->items[index].shape;
    if (has_rows ? has_rows_first(array->shape, largest->batch, shape, other->batch)
                 : shape_compatible(array->shape, shape))
      continue;
    if (other == largest) continue;
    hint_at_one_size(context,
                     report_error(context, NOWHERE,
                                  "%s %s is %s for a batch of %" PRId64 " and %s for %" PRId64
                                  ", so its first axis is not the rows",
                                  kind, describe_array(context, array), shape_string(arena, shape),
                                  other->batch, shape_string(arena, array->shape), largest->batch));
    return -1;
  }
  return has_rows ? shape_element_count(array->shape) / largest->batch : 0;
}

static bool find_lengths(const LoweredModel *first, const LoweredModel *largest, bool are_results,
                         Ints *lengths) {
  size_t count = arrays_of(first, are_results)->count;
  int64_t *items = NEW_ARRAY(first->opened.model->arena, int64_t, count);
  for (size_t i = 0; i < count; i++)
    if ((items[i] = row_length(first, largest, are_results, i)) < 0) return false;
  *lengths = (Ints){items, count};
  return true;
}

// Each variable that is not read-only has a result, and those are the last.
static bool check_variables(const LoweredModel *lowered) {
  const Model *model = lowered->opened.model;
  size_t result = lowered->interface.results.count;
  for (size_t i = lowered->interface.parameters.count; i-- > 0;) {
    const InterfaceArray *array = &lowered->interface.parameters.items[i];
    if (array->role != ROLE_VARIABLE || array->readonly ||
        hlo_returns_parameter(model->arena, lowered->module, --result, i))
      continue;
    return hint_at_one_size(
        model->context,
        report_error(model->context, driver_locate_node(model->graph, array->tensor, (Span){0}),
                     "variable %s is written, so one row would affect the rows after it",
                     quoted(model->context, array->tensor)));
  }
  return true;
}

static bool check_pair(const LoweredModel *largest, const LoweredModel *other, RowLengths lengths) {
  const Model *model = largest->opened.model;
  RowFinding found =
      hlo_compare_rows(model->context, (BatchModule){largest->module, largest->batch},
                       (BatchModule){other->module, other->batch}, lengths);
  if (!found.culprit) return true;
  const char *const faults[] = {
      [ROWS_MIXED] = "lets one row of the batch affect another",
      [ROWS_BY_POSITION] = "depends on a row's place in the batch",
      [ROWS_BY_SIZE] =
          arena_format(model->arena,
                       "does not compute the same in a batch of %" PRId64 " as in one of %" PRId64,
                       other->batch, largest->batch)
              .data,
      [ROWS_WITH_EFFECT] = "has state of its own, which one row would change for the next",
      [ROWS_UNPROVEN] = "cannot be shown to keep the rows of the batch apart",
  };
  Span name = hlo_metadata_op_name(found.culprit->metadata);
  Span op = wire_get_bytes(found.culprit->metadata, OpMetadata_op_type);
  if (!op.size) op = hlo_opcodes[found.culprit->opcode].name;
  return hint_at_one_size(
      model->context,
      report_error(model->context, driver_locate_node(model->graph, name, op), "node %s (%.*s) %s",
                   quoted(model->context, name.size ? name : found.culprit->name), SPAN_ARGS(op),
                   faults[found.verdict]));
}

static bool check_counts(const LoweredModel *first) {
  for (const LoweredModel *other = first->next; other; other = other->next) {
    if (other->interface.parameters.count == first->interface.parameters.count &&
        other->interface.results.count == first->interface.results.count)
      continue;
    Context *context = first->opened.model->context;
    return hint_at_one_size(context, report_error(context, NOWHERE,
                                                  "the model has other variables in a batch of "
                                                  "%" PRId64 " than in one of %" PRId64,
                                                  other->batch, first->batch));
  }
  return true;
}

static bool check_some_have_rows(Context *context, Ints parameters) {
  for (size_t i = 0; i < parameters.count; i++)
    if (parameters.items[i]) return true;
  Diagnostic *error = report_error(
      context, NOWHERE, "--batch has several sizes, but no feed's leading dimension is unknown");
  report_hint(context, error, "write -1 for it in the Config, or in --feed");
  return false;
}

bool driver_check_rows(const LoweredModel *lowered, RowLengths *lengths) {
  Context *context = lowered->opened.model->context;
  const LoweredModel *largest = lowered;
  for (const LoweredModel *each = lowered; each; each = each->next) {
    if (each->batch > largest->batch) largest = each;
    if (!check_variables(each)) return false;
  }
  if (!check_counts(lowered) || !find_lengths(lowered, largest, false, &lengths->parameters) ||
      !check_some_have_rows(context, lengths->parameters) ||
      !find_lengths(lowered, largest, true, &lengths->results))
    return false;
  // Alone first: rows that mix also make the sizes differ, which would be a poorer thing to say.
  if (!check_pair(largest, largest, *lengths)) return false;
  for (const LoweredModel *each = lowered; each; each = each->next)
    if (each != largest && !check_pair(largest, each, *lengths)) return false;
  return true;
}

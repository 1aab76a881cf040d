// The checks on a Config that need no graph.
#include <inttypes.h>

#include "base/checked.h"
#include "base/limits.h"
#include "tf2xla/config.h"
#include "tf2xla/model.h"

static void check_id(const Config *config, const ConfigEntry *entry) {
  if (entry->id.node.size == 0) {
    const char *noun = entry->role == ROLE_FEED ? "feed" : "fetch";
    Diagnostic *error = report_error(config->context, config_locate(config, entry, PART_NODE),
                                     "this %s names no node", noun);
    if (!entry->wire.data) report_hint(config->context, error, "pass --%s NAME", noun);
    else report_hint(config->context, error, "write %s { id { node_name: \"NAME\" } }", noun);
  } else if (entry->id.port < 0) {
    report_error(config->context, config_locate(config, entry, PART_PORT),
                 "%s has a negative output_index", config_describe(config, entry));
  }
}

static void report_unknown_dim(const Config *config, const ConfigEntry *feed, size_t dim) {
  Diagnostic *error =
      report_error(config->context, config_locate(config, feed, PART_SHAPE),
                   "dimension %zu of %s is %" PRId64 ", but compiling needs every size", dim,
                   config_describe(config, feed), feed->shape.dims[dim]);
  DataType type = feed->type ? feed->type : feed->type_in_graph;
  if (hint_if_not_numbers(config->context, error, type)) return;
  if (!feed->wire.data)
    hint_feed_flag(config->context, error, tensor_id_text(config->arena, feed->id), type,
                   feed->shape, true);
  else if (dim == 0 && feed->shape.dims[0] == UNKNOWN_DIM)
    report_hint(config->context, error, "write the batch size there, or pass --batch N");
  else
    report_hint(config->context, error, "give the feed its whole shape in place of %s",
                tensor_shape_text(config->arena, feed->shape));
}

static void check_feed_shape(const Config *config, const ConfigEntry *feed) {
  TensorShape shape = feed->shape;
  int64_t elements;
  if (shape.rank > LIMIT_RANK) {
    report_error(config->context, config_locate(config, feed, PART_SHAPE),
                 "%s has %zu dimensions, and the limit is %d", config_describe(config, feed),
                 shape.rank, LIMIT_RANK);
  } else if (shape.unknown_rank && !feed->shape_from_graph) { // TensorFlow lets this one through.
    report_warning(config->context, config_locate(config, feed, PART_SHAPE),
                   "%s has an unknown rank, so it cannot be lowered",
                   config_describe(config, feed));
  } else if (!tensor_shape_is_defined(shape)) {
    for (size_t i = 0; i < shape.rank; i++)
      if (shape.dims[i] < 0) report_unknown_dim(config, feed, i);
  } else if (!checked_product(shape.dims, shape.rank, &elements)) {
    report_error(config->context, config_locate(config, feed, PART_SHAPE),
                 "%s is too large: %s has 2^63 elements or more", config_describe(config, feed),
                 tensor_shape_text(config->arena, shape));
  }
}

// Generated code has an accessor for each name, and another for the name with "_data" added.
static void check_names(const Config *config, const ConfigEntries *entries) {
  Context *context = config->context;
  Table names = {.arena = config->arena};
  for (size_t i = 0; i < entries->count; i++) {
    ConfigEntry *entry = &entries->items[i];
    if (entry->name.size == 0) continue;
    TableEntry *slot = table_entry(&names, entry->name);
    if (slot->value)
      report_error(context, config_locate(config, entry, PART_NAME),
                   "the name %s is already that of %s", quoted(context, entry->name),
                   config_describe(config, slot->value));
    else slot->value = entry;
  }
  for (TableEntry *slot = NULL; (slot = table_next(&names, slot));) {
    if (!span_ends_with(slot->key, SPAN("_data"))) continue;
    Span stem = span_take(slot->key, slot->key.size - strlen("_data"));
    if (!table_get(&names, stem)) continue;
    report_error(context, config_locate(config, slot->value, PART_NAME),
                 "the name %s clashes with an accessor that is generated for the name %s",
                 quoted(context, slot->key), quoted(context, stem));
  }
}

static void check_fed_once(const Config *config) {
  Table fed = {.arena = config->arena};
  for (size_t i = 0; i < config->feeds.count; i++) {
    ConfigEntry *feed = &config->feeds.items[i];
    Span tensor = tensor_id_text(config->arena, user_tensor_id(feed->id));
    TableEntry *slot = table_entry(&fed, tensor);
    if (slot->value && feed->id.node.size)
      report_error(config->context, config_locate(config, feed, PART_NODE),
                   "tensor %s is fed twice", quoted(config->context, tensor));
    slot->value = feed;
  }
}

bool config_validate(const Config *config) {
  ReportMark mark = report_mark(config->context);
  for (size_t i = 0; i < config->feeds.count; i++) {
    check_id(config, &config->feeds.items[i]);
    check_feed_shape(config, &config->feeds.items[i]);
  }
  check_fed_once(config);
  check_names(config, &config->feeds);
  for (size_t i = 0; i < config->fetches.count; i++) check_id(config, &config->fetches.items[i]);
  check_names(config, &config->fetches);
  if (config->fetches.count == 0) {
    Diagnostic *error = report_error(config->context, location_of_file(config->file.source),
                                     "the Config has no fetch, so there is nothing to compute");
    report_hint(config->context, error, "%spass --fetch NAME",
                config->file.source ? "add fetch { id { node_name: \"NAME\" } }, or " : "");
  }
  return no_errors_since(config->context, mark);
}

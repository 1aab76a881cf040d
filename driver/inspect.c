#include "driver/inspect.h"

#include "driver/model.h"
#include "tf2xla/inspect/describe.h"
#include "tf2xla/inspect/draft_config.h"
#include "tf2xla/inspect/needs.h"
#include "tf2xla/inspect/summary.h"

static bool open_as_it_is(const char *path, const ModelOptions *reading, OpenedModel *opened) {
  bool would_edit = reading->pins.count || reading->bounds.count || reading->checkpoint ||
                    reading->keep_variables || reading->keeps_state || reading->values;
  if (would_edit)
    report_usage(arena_context(reading->arena),
                 "%s reads the graph as it is, so it takes no option that freezes or edits it",
                 reading->job);
  return !would_edit && driver_open(path, reading, OPEN_TO_INSPECT, opened);
}

bool driver_inspect(const char *path, const ModelOptions *reading, InspectOptions options,
                    Buffer *out) {
  OpenedModel opened;
  if (!open_as_it_is(path, reading, &opened)) return false;
  if (options.nodes) {
    describe_nodes(opened.model, reading->batch, options.nodes, options.as_json, out);
  } else {
    Summary summary = summarise(&opened.meta);
    (options.as_json ? summary_print_json : summary_print)(&summary, out);
  }
  return true;
}

bool driver_draft_config(const char *path, const ModelOptions *reading, Buffer *out) {
  OpenedModel opened;
  return open_as_it_is(path, reading, &opened) &&
         draft_config(opened.model, reading->batch, opened.meta.wire.size > 0, out);
}

bool driver_explain_need(const char *path, const ModelOptions *reading, Span node, Buffer *out) {
  OpenedModel opened;
  if (!open_as_it_is(path, reading, &opened)) return false;
  const Config *config = opened.model->config;
  if (config && config->fetches.count) return explain_need(opened.model, node, out);
  driver_report_no_config(reading);
  return false;
}

bool driver_draw_model(const char *path, const ModelOptions *reading, Picture *picture) {
  OpenedModel opened;
  if (!open_as_it_is(path, reading, &opened)) return false;
  *picture = model_picture(opened.model);
  return true;
}

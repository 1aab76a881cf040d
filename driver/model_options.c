#include "driver/model_options.h"

#include "base/decode/unportable.h"
#include "base/format/number.h"
#include "base/io/input.h"
#include "base/limits.h"
#include "driver/form.h"
#include "driver/option.h"

ModelOptions model_options_new(Arena *arena, const char *job) {
  return (ModelOptions){arena, job, PROTO_DETECT, .changes = config_new(arena)};
}

// A pipe's name, or a compressed file's, says nothing.
void warn_if_misnamed(Context *context, const ProtoFile *file) {
  Span name = span_of(file->source->name);
  bool is_text = file->form == PROTO_TEXT;
  if (is_text == span_ends_with(name, SPAN(".pbtxt")) || file->content.size == 0 ||
      span_is(name, "<stdin>") || span_starts_with(name, SPAN("/dev/")) ||
      span_starts_with(name, SPAN("/proc/")) || span_ends_with(name, SPAN(".gz")))
    return;
  report_unportable(context, location_of_file(file->source),
                    is_text ? "it is text, and its name does not end in .pbtxt"
                            : "it is binary, and its name ends in .pbtxt");
}

Config *driver_read_config(Arena *arena, const Source *source, ProtoForm form) {
  Config *config = source ? config_read(arena, source, form) : NULL;
  if (config) warn_if_misnamed(config->context, &config->file);
  return config;
}

static bool set_config(ModelOptions *options, Span path) {
  Arena *arena = options->arena;
  options->config = driver_read_config(arena, input_open(arena, path.data), PROTO_DETECT);
  return options->config != NULL;
}

static bool add_feed(ModelOptions *options, Span spec) {
  return config_add_spec(options->changes, ROLE_FEED, spec);
}

static bool add_fetch(ModelOptions *options, Span spec) {
  return config_add_spec(options->changes, ROLE_FETCH, spec);
}

static bool add_constant(ModelOptions *options, Span spec) {
  // A signature's key may hold an equals sign, but a path is more likely to.
  size_t equals = span_ends_with(spec, SPAN(".npy")) ? span_find_byte(spec, '=')
                                                     : span_find_last_byte(spec, '=');
  if (equals == SPAN_NOT_FOUND)
    return refuse_value(options->arena, spec, "--constant takes NAME=VALUE");
  vec_push(options->arena, &options->pins,
           (Pin){span_take(spec, equals), span_drop(spec, equals + 1)});
  return true;
}

static bool add_bound(ModelOptions *options, Span spec) {
  size_t equals = span_find_last_byte(spec, '=');
  int64_t most = 0;
  if (equals == SPAN_NOT_FOUND || !equals || !parse_int64(span_drop(spec, equals + 1), &most) ||
      most < 0 || most > INT32_MAX)
    return refuse_value(options->arena, spec,
                        "--bound takes TENSOR=N, for an N from 0 to 2147483647");
  vec_push(options->arena, &options->bounds, (BoundPromise){span_take(spec, equals), most});
  return true;
}

static bool set_batch(ModelOptions *options, Span text) {
  int64_t *sizes = NEW_ARRAY(options->arena, int64_t, LIMIT_BATCH_SIZES);
  size_t count = 0;
  Span rest = text;
  do {
    int64_t size;
    if (!parse_int64(span_split(&rest, ','), &size) || size < 1 || span_ends_with(text, SPAN(",")))
      return refuse_value(options->arena, text, "--batch takes a whole number from 1 up");
    if (count == LIMIT_BATCH_SIZES || ints_contain((Ints){sizes, count}, size))
      return refuse_value(options->arena, text, "--batch takes up to %d different sizes",
                          LIMIT_BATCH_SIZES);
    sizes[count++] = size;
  } while (rest.size);
  options->batch = sizes[0];
  options->later_batches = (Ints){sizes + 1, count - 1};
  return true;
}

static bool add_op_defs(ModelOptions *options, Span path) {
  vec_push(options->arena, &options->op_defs, (OpDefsFile){path.data});
  return true;
}

static bool set_format(ModelOptions *options, Span name) {
  FileForm form = form_named(name.data, FORM_PBTXT);
  options->form = proto_form(form);
  return form == FORM_PB || form == FORM_PBTXT ||
         refuse_value(options->arena, name, "--format takes pb or pbtxt");
}

static bool set_keep_state(ModelOptions *options, Span value) {
  options->keeps_state = options->must_freeze = true;
  return !value.size || refuse_value(options->arena, value, "--keep-state takes no value");
}

// The command's --variables-out, without the folder.
static bool set_variable_values(ModelOptions *options, Span value) {
  options->values = VALUES_REQUIRED;
  return !value.size || refuse_value(options->arena, value, "variable-values takes no value");
}

bool model_options_set(ModelOptions *options, const char *name, const char *value) {
  const struct {
    const char *name;
    bool (*set)(ModelOptions *options, Span value);
    const char **text; // For one that is only kept.
  } known[] = {
      {"config", set_config},
      {"feed", add_feed},
      {"fetch", add_fetch},
      {"constant", add_constant},
      {"bound", add_bound},
      {"batch", set_batch},
      {"op-defs", add_op_defs},
      {"format", set_format},
      {"keep-state", set_keep_state},
      {"variable-values", set_variable_values},
      {"tags", .text = &options->tags},
      {"signature", .text = &options->signature},
      {"checkpoint", .text = &options->checkpoint},
      {"keep-variables", .text = &options->keep_variables},
  };
  Span copy = arena_copy_span(options->arena, span_of(value));
  Suggestions near = {.typed = span_of(name)};
  for (size_t i = 0; i < COUNT_OF(known); i++) {
    if (!span_is(near.typed, known[i].name)) {
      suggest_offer(&near, span_of(known[i].name));
      continue;
    }
    if (known[i].text) *known[i].text = copy.data;
    return known[i].text || known[i].set(options, copy);
  }
  return refuse_option(options->arena, &near);
}

// The public functions for Configs and tensor ids.
#include <inttypes.h>
#include <stdio.h>

#include "api/model.h"
#include "base/io/input.h"
#include "proto/schema/tf_config.pb-c.h"

tfp_config *api_config_handle(Config *config) {
  return config ? arena_copy(config->arena, &(tfp_config){config}, sizeof(tfp_config)) : NULL;
}

// Reading the same bytes again keeps the places that diagnostics point at.
static Config *read_again(Arena *arena, const Config *config) {
  const ProtoFile *file = &config->file;
  if (!file->source) return config_new(arena);
  Span bytes = file->source->bytes;
  // The copy must read as the first did, though the context may have become stricter since.
  Reading reading = config->context->reading;
  config->context->reading.ignores_unknown_fields = true;
  Config *again = config_read(
      arena, api_copy_input(arena, file->source->name, bytes.data, bytes.size), file->form);
  config->context->reading = reading;
  return again;
}

Config *api_config_clone(Arena *arena, const Config *config) {
  ReportMark mark = report_mark(config->context);
  Config *clone = read_again(arena, config);
  if (!clone) return NULL;
  report_rewind(config->context, mark); // Its warnings have been given once.
  for (Role role = 0; role < ROLE_COUNT; role++) {
    for (size_t i = clone->by_role[role].count; i < config->by_role[role].count; i++) {
      ConfigEntry added = config->by_role[role].items[i];
      added.id.node = arena_copy_span(arena, added.id.node);
      added.shape.dims = arena_copy(arena, added.shape.dims, added.shape.rank * sizeof(int64_t));
      config_add(clone, added);
    }
  }
  return clone;
}

static tfp_config *read_config(Arena *arena, const Source *source, tfp_form form) {
  ProtoForm proto_form;
  if (!source || !api_proto_form(arena_context(arena), form, &proto_form)) return NULL;
  return api_config_handle(config_read(arena, source, proto_form));
}

tfp_status tfp_config_new(tfp_context *context, tfp_config **config) {
  *config = NULL;
  API_BEGIN(call, context);
  *config = api_config_handle(config_new(api_result_arena(&call)));
  return api_end(&call);
}

tfp_status tfp_config_load(tfp_context *context, const char *path, tfp_form form,
                           tfp_config **config) {
  *config = NULL;
  API_BEGIN(call, context);
  Arena *arena = api_result_arena(&call);
  *config = read_config(arena, input_open(arena, path), form);
  return api_end(&call);
}

tfp_status tfp_config_parse(tfp_context *context, const char *name, const void *data, size_t size,
                            tfp_form form, tfp_config **config) {
  *config = NULL;
  API_BEGIN(call, context);
  Arena *arena = api_result_arena(&call);
  *config = read_config(arena, api_copy_input(arena, name, data, size), form);
  return api_end(&call);
}

void tfp_config_free(tfp_config *config) {
  if (config) arena_free(config->config->arena);
}

static tfp_status add_entry(Config *config, Role role, const char *tensor) {
  API_BEGIN(call, config->context);
  config_add_spec(config, role, span_of(tensor));
  return api_end(&call);
}

tfp_status tfp_config_add_feed(tfp_config *config, const char *tensor) {
  return add_entry(config->config, ROLE_FEED, tensor);
}

tfp_status tfp_config_add_fetch(tfp_config *config, const char *tensor) {
  return add_entry(config->config, ROLE_FETCH, tensor);
}

tfp_status tfp_config_validate(const tfp_config *config) {
  API_BEGIN(call, config->config->context);
  config_validate(config_copy(api_scratch_arena(&call), config->config));
  return api_end(&call);
}

tfp_status tfp_config_write(const tfp_config *config, tfp_form form, tfp_buffer **buffer) {
  *buffer = NULL;
  API_BEGIN(call, config->config->context);
  Span wire = config_write(config_copy(api_scratch_arena(&call), config->config));
  *buffer = api_buffer_of_message(&call, &tf__config__descriptor, wire, form);
  return api_end(&call);
}

int tfp_tensor_id_parse(const char *text, size_t *node_length, int64_t *port) {
  TensorId id = tensor_id_parse(span_of(text));
  if (id.node.size == 0 || id.port == CONTROL_PORT) return 0;
  *node_length = id.node.size;
  *port = id.port;
  return 1;
}

size_t tfp_tensor_id_format(char *text, size_t capacity, const char *node, int64_t port) {
  int length = snprintf(text, capacity, "%s:%" PRId64, node, port);
  return length < 0 ? 0 : (size_t)length;
}

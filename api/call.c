// Contexts, their diagnostics and buffers, and how a public call begins and ends.
#include "api/call.h"

#include "base/io/input.h"
#include "base/io/output.h"
#include "driver/context.h"
#include "proto/encode.h"

#define OUT_OF_MEMORY "out of memory"

const char *tfp_version(void) { return TFPREP_VERSION; }
tfp_context *tfp_context_new(void) { return driver_context_new(); }
void tfp_context_free(tfp_context *context) { context_free(context); }

void tfp_context_set_read_flags(tfp_context *context, unsigned flags) {
  context->reading = (Reading){.ignores_unknown_fields = flags & TFP_READ_IGNORE_UNKNOWN_FIELDS,
                               .warns_if_unportable = flags & TFP_READ_WARN_IF_UNPORTABLE,
                               .takes_newer_xla = flags & TFP_READ_NEWER_XLA};
}

static void render(Context *context, void *report) {
  Buffer text = {.arena = context->arena};
  diagnostics_render(context, false, &text);
  *(const char **)report = buffer_text(&text);
}

const char *tfp_context_report(tfp_context *context) {
  const char *report = "";
  if (context->first_diagnostic) context_run(context, render, &report);
  return context->out_of_memory ? "tfprep: error: " OUT_OF_MEMORY "\n" : report;
}

int tfp_context_diagnostic(const tfp_context *context, size_t index, tfp_diagnostic *diagnostic) {
  const Diagnostic *each = context->first_diagnostic;
  for (; each && index; index--) each = each->next;
  if (each)
    *diagnostic = (tfp_diagnostic){each->severity == SEVERITY_ERROR,
                                   each->message,
                                   each->file,
                                   each->line,
                                   each->column,
                                   each->offset,
                                   each->path,
                                   each->hints.items,
                                   each->hints.count};
  else if (index == 0 && context->out_of_memory) *diagnostic = (tfp_diagnostic){1, OUT_OF_MEMORY};
  else return 0;
  return 1;
}

void api_begin(ApiCall *call, Context *context) {
  call->context = context;
  call->outer = context->escape;
  call->result = call->scratch = NULL;
  context->escape = &call->escape;
  if (call->outer) return; // A callback's call adds to the diagnostics of the one that runs it.
  context->out_of_memory = false;
  report_rewind(context, (ReportMark){0});
}

tfp_status api_end(ApiCall *call) {
  Context *context = call->context;
  context->escape = call->outer;
  arena_free(call->scratch);
  if (context->status != STATUS_OK) arena_free(call->result);
  return (tfp_status)context->status;
}

Arena *api_result_arena(ApiCall *call) {
  if (!call->result) call->result = arena_new(call->context);
  return call->result;
}

Arena *api_scratch_arena(ApiCall *call) {
  if (!call->scratch) call->scratch = arena_new(call->context);
  return call->scratch;
}

const Source *api_copy_input(Arena *arena, const char *name, const void *data, size_t size) {
  return input_from_memory(arena, name ? name : "<memory>",
                           arena_copy_span(arena, (Span){data, size}));
}

bool api_proto_form(Context *context, tfp_form form, ProtoForm *result) {
  *result = form == TFP_FORM_DETECT ? PROTO_DETECT
            : form == TFP_FORM_PB   ? PROTO_BINARY
                                    : PROTO_TEXT;
  if (form == TFP_FORM_DETECT || form == TFP_FORM_PB || form == TFP_FORM_PBTXT) return true;
  report_usage(context, "the form must be TFP_FORM_DETECT, TFP_FORM_PB or TFP_FORM_PBTXT");
  return false;
}

struct tfp_buffer {
  Arena *arena;
  Span bytes;
};

tfp_buffer *api_buffer(ApiCall *call, const Rope *content) {
  Buffer bytes = {.arena = api_result_arena(call)};
  buffer_reserve(&bytes, content->size + 1);
  for (size_t i = 0; i < content->pieces.count; i++)
    buffer_append(&bytes, content->pieces.items[i]);
  buffer_text(&bytes);
  tfp_buffer *buffer = NEW(bytes.arena, tfp_buffer);
  *buffer = (tfp_buffer){bytes.arena, buffer_span(&bytes)};
  return buffer;
}

tfp_buffer *api_buffer_of_span(ApiCall *call, Span content) {
  Rope rope = {.arena = api_scratch_arena(call)};
  rope_append_view(&rope, content);
  return api_buffer(call, &rope);
}

tfp_buffer *api_buffer_of_message(ApiCall *call, ProtoType type, Span wire, tfp_form form) {
  Rope message = {.arena = api_scratch_arena(call)}, content = message;
  rope_append_view(&message, wire);
  ProtoForm proto_form;
  bool is_encoded = api_proto_form(call->context, form, &proto_form) &&
                    proto_encode(type, &message, proto_form, &content);
  return is_encoded ? api_buffer(call, &content) : NULL;
}

const char *tfp_buffer_data(const tfp_buffer *buffer) { return buffer->bytes.data; }
size_t tfp_buffer_size(const tfp_buffer *buffer) { return buffer->bytes.size; }

void tfp_buffer_free(tfp_buffer *buffer) {
  if (buffer) arena_free(buffer->arena);
}

tfp_status tfp_buffer_save(const tfp_buffer *buffer, const char *path) {
  API_BEGIN(call, arena_context(buffer->arena));
  Outputs outputs = {.arena = api_scratch_arena(&call)};
  outputs_add_span(&outputs, path, buffer->bytes);
  outputs_commit(&outputs);
  return api_end(&call);
}

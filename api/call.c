// How a public call begins and ends, and takes its input from the caller.
#include "api/call.h"

#include "base/io/input.h"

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

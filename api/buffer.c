// The public buffers, which hold a copy of what a call has written.
#include "api/call.h"
#include "base/io/output.h"
#include "proto/encode.h"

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

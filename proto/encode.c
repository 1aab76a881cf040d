#include "proto/encode.h"

#include "base/limits.h"

void proto_warn_dropped(Context *context, size_t count) {
  if (count == 0) return;
  Diagnostic *warning =
      report_warning(context, NOWHERE, "text cannot hold unknown fields: %zu %s dropped", count,
                     count == 1 ? "is" : "are");
  report_hint(context, warning, "the binary form (--to pb) keeps them");
}

bool check_output_size(const Rope *out) {
  if (out->size <= LIMIT_MESSAGE_BYTES) return true;
  report_error(arena_context(out->arena), NOWHERE,
               "the output would be %zu bytes, past protobuf's limit of 2 GiB", out->size);
  return false;
}

bool report_text_too_long(Context *context) {
  Diagnostic *error = report_error(context, NOWHERE, "the text would be past the limit of 2 GiB");
  report_hint(context, error, "the binary form (--to pb) is smaller");
  return false;
}

bool proto_encode(ProtoType type, const Rope *wire, ProtoForm form, Rope *out) {
  Context *context = arena_context(out->arena);
  if (!check_output_size(wire)) return false;
  if (form != PROTO_TEXT) {
    rope_append_rope(out, wire);
  } else {
    Buffer text = {.arena = out->arena};
    Printed printed = proto_print(type, rope_flatten(wire), &text);
    if (printed.is_cut_off) return report_text_too_long(context);
    proto_warn_dropped(context, printed.unknown_count);
    rope_append_view(out, buffer_span(&text));
  }
  return check_output_size(out);
}

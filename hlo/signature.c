// Prints signatures.
#include "hlo/signature.h"

#include "base/format/number.h"
#include "hlo/ir/names.h"

void hlo_signature_print(Buffer *out, const HloSignature *signature) {
  for (size_t i = 0; i < signature->shape.parameters.count; i++) {
    Span name = hlo_name_sanitize(out->arena, signature->parameter_names[i]);
    buffer_format(out, "parameter %zu%s%.*s: ", i, name.size ? " " : "", SPAN_ARGS(name));
    shape_print(out, signature->shape.parameters.items[i], true);
    buffer_append_byte(out, '\n');
  }
  buffer_append_text(out, "result: ");
  shape_print(out, signature->shape.result, true);
  buffer_append_byte(out, '\n');
}

// What has no bound has no size.
static void print_size(Buffer *out, int64_t size) {
  if (size < 0) buffer_append_text(out, "null");
  else buffer_append_int(out, size);
}

static void print_dimensions(Buffer *out, const Shape *shape) {
  buffer_append_text(out, "\"dimensions\": [");
  for (size_t i = 0; i < shape_rank(shape); i++) {
    if (i) buffer_append_text(out, ", ");
    print_size(out, shape_dim(shape, i));
  }
  for (size_t i = 0; shape->dynamic && i < shape_rank(shape); i++) {
    buffer_append_text(out, i ? ", " : "], \"dynamic\": [");
    buffer_append_text(out, shape->dynamic[i] ? "true" : "false");
  }
}

static void print_elements(Buffer *out, const Shape *shape) {
  buffer_append_text(out, "\"elements\": [");
  for (size_t i = 0; i < shape->element_count; i++) {
    buffer_append_text(out, i ? ", {" : "{");
    shape_print_json_members(out, shape->elements[i]);
    buffer_append_byte(out, '}');
  }
}

void shape_print_json_members(Buffer *out, const Shape *shape) {
  buffer_append_text(out, "\"shape\": \"");
  shape_print(out, shape, true);
  buffer_format(out, "\", \"type\": \"%s\", ", type_name(shape->type));
  if (shape_is_tuple(shape) || shape->type == TYPE_BUFFER) print_elements(out, shape);
  else print_dimensions(out, shape);
  buffer_append_text(out, "], \"byte_size\": ");
  print_size(out, shape_byte_size(shape));
}

void hlo_signature_print_json(Buffer *out, const HloSignature *signature) {
  size_t count = signature->shape.parameters.count;
  buffer_append_text(out, "{\n  \"name\": ");
  buffer_append_json(out, signature->module_name);
  buffer_append_text(out, ",\n  \"parameters\": [");
  for (size_t i = 0; i < count; i++) {
    buffer_format(out, "%s\n    {\"name\": ", i ? "," : "");
    buffer_append_json(out, signature->parameter_names[i]);
    buffer_append_text(out, ", ");
    shape_print_json_members(out, signature->shape.parameters.items[i]);
    buffer_append_byte(out, '}');
  }
  buffer_format(out, "%s],\n  \"result\": {", count ? "\n  " : "");
  shape_print_json_members(out, signature->shape.result);
  buffer_append_text(out, "}\n}\n");
}

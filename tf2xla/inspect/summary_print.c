// A summary for people, whose long lists are cut short, and as JSON, which has all of it.
#include <inttypes.h>

#include "tf2xla/inspect/describe.h"
#include "tf2xla/inspect/summary.h"

enum { MOST_LINES = 12 };

static void print_overflow(size_t count, size_t shown, Buffer *out) {
  if (count > shown) buffer_format(out, "  and %zu more\n", count - shown);
}

static void print_tallies(const char *heading, Tallies tallies, size_t shown, Buffer *out) {
  if (tallies.count) buffer_format(out, "\n%s\n", heading);
  for (size_t i = 0; i < tallies.count && i < shown; i++) {
    buffer_format(out, "%8zu  ", tallies.items[i].count);
    buffer_append_name(out, tallies.items[i].name);
    buffer_append_byte(out, '\n');
  }
  print_overflow(tallies.count, shown, out);
}

static void print_candidates(const char *heading, GuessedTensors candidates, Buffer *out) {
  buffer_format(out, "\n%s\n%s", heading, candidates.count ? "" : "  none\n");
  for (size_t i = 0; i < candidates.count && i < MOST_LINES; i++) {
    const GuessedTensor *each = &candidates.items[i];
    buffer_append_text(out, "  ");
    buffer_append_name(out, tensor_id_text(out->arena, each->id));
    buffer_append_text(out, "  ");
    buffer_append_name(out, each->node->op);
    buffer_append_text(out, "  ");
    describe_tensor(out, each->declared.type, each->declared.shape);
    if (each->inference_value)
      buffer_format(out, "  (a training flag: pass --constant %s=%s)",
                    quoted(arena_context(out->arena), each->id.node), each->inference_value);
    else if (!each->is_likely) buffer_append_text(out, "  (less likely)");
    buffer_append_byte(out, '\n');
  }
  print_overflow(candidates.count, MOST_LINES, out);
}

static void print_signature_tensors(const char *role, SignatureTensors tensors, Buffer *out) {
  for (size_t i = 0; i < tensors.count; i++) {
    buffer_format(out, "  %s ", role);
    buffer_append_name(out, tensors.items[i].key);
    buffer_append_text(out, "  ");
    buffer_append_name(out, tensors.items[i].tensor);
    buffer_append_text(out, "  ");
    describe_tensor(out, tensors.items[i].type, tensors.items[i].shape);
    buffer_append_byte(out, '\n');
  }
}

void summary_print(const Summary *summary, Buffer *out) {
  buffer_format(out, "%zu node%s, %zu function%s, %" PRIu64 " bytes of weights\n",
                summary->node_count, plural(summary->node_count), summary->functions.count,
                plural(summary->functions.count), summary->weight_bytes);
  buffer_format(out, "Producer version %" PRId64 ", for consumers from %" PRId64 "\n",
                summary->producer, summary->min_consumer);
  for (Purpose purpose = FOR_SAVER; purpose < PURPOSE_COUNT; purpose++) {
    size_t count = summary->guess.counts[purpose];
    if (count)
      buffer_format(out, "Set aside: %zu %s node%s\n", count, purpose_name(purpose), plural(count));
  }
  for (size_t i = 0; i < summary->signatures.count; i++) {
    buffer_append_text(out, "\nSignature ");
    buffer_append_name(out, summary->signatures.items[i].key);
    buffer_append_byte(out, '\n');
    print_signature_tensors("input ", summary->signatures.items[i].inputs, out);
    print_signature_tensors("output", summary->signatures.items[i].outputs, out);
  }
  print_candidates("Likely inputs", summary->guess.inputs, out);
  print_candidates("Likely outputs", summary->guess.outputs, out);
  print_tallies("Ops", summary->ops, SIZE_MAX, out);
  print_tallies("Devices", summary->devices, MOST_LINES, out);
  print_tallies("Shardings", summary->shardings, MOST_LINES, out);
  print_tallies("Functions, with their numbers of nodes", summary->functions, MOST_LINES, out);
}

static void json_tallies(const char *key, Tallies tallies, Buffer *out) {
  buffer_format(out, ",\n  \"%s\": {", key);
  for (size_t i = 0; i < tallies.count; i++) {
    buffer_append_text(out, i ? ", " : "");
    buffer_append_json(out, tallies.items[i].name);
    buffer_format(out, ": %zu", tallies.items[i].count);
  }
  buffer_append_byte(out, '}');
}

static void json_candidates(const char *key, GuessedTensors candidates, Buffer *out) {
  buffer_format(out, ",\n  \"%s\": [", key);
  for (size_t i = 0; i < candidates.count; i++) {
    const GuessedTensor *each = &candidates.items[i];
    buffer_append_text(out, i ? ",\n    {\"tensor\": " : "\n    {\"tensor\": ");
    buffer_append_json(out, tensor_id_text(out->arena, each->id));
    buffer_append_text(out, ", \"node\": ");
    buffer_append_json(out, each->id.node);
    buffer_append_text(out, ", \"op\": ");
    buffer_append_json(out, each->node->op);
    buffer_format(out, ", \"likely\": %s, ", each->is_likely ? "true" : "false");
    describe_tensor_json(out, each->declared.type, each->declared.shape);
    buffer_append_byte(out, '}');
  }
  buffer_append_byte(out, ']');
}

static void json_signature_tensors(const char *key, SignatureTensors tensors, Buffer *out) {
  buffer_format(out, "\"%s\": {", key);
  for (size_t i = 0; i < tensors.count; i++) {
    buffer_append_text(out, i ? ", " : "");
    buffer_append_json(out, tensors.items[i].key);
    buffer_append_text(out, ": {\"tensor\": ");
    buffer_append_json(out, tensors.items[i].tensor);
    buffer_append_text(out, ", ");
    describe_tensor_json(out, tensors.items[i].type, tensors.items[i].shape);
    buffer_append_byte(out, '}');
  }
  buffer_append_byte(out, '}');
}

void summary_print_json(const Summary *summary, Buffer *out) {
  buffer_format(out,
                "{\n  \"versions\": {\"producer\": %" PRId64 ", \"min_consumer\": %" PRId64 "},\n",
                summary->producer, summary->min_consumer);
  buffer_format(out, "  \"nodes\": %zu,\n  \"weight_bytes\": %" PRIu64 ",\n  \"set_aside\": {",
                summary->node_count, summary->weight_bytes);
  for (Purpose purpose = FOR_SAVER; purpose < PURPOSE_COUNT; purpose++)
    buffer_format(out, "%s\"%s\": %zu", purpose > FOR_SAVER ? ", " : "", purpose_name(purpose),
                  summary->guess.counts[purpose]);
  buffer_append_text(out, "},\n  \"signatures\": {");
  for (size_t i = 0; i < summary->signatures.count; i++) {
    buffer_append_text(out, i ? ",\n    " : "\n    ");
    buffer_append_json(out, summary->signatures.items[i].key);
    buffer_append_text(out, ": {");
    json_signature_tensors("inputs", summary->signatures.items[i].inputs, out);
    buffer_append_text(out, ", ");
    json_signature_tensors("outputs", summary->signatures.items[i].outputs, out);
    buffer_append_byte(out, '}');
  }
  buffer_append_byte(out, '}');
  json_candidates("inputs", summary->guess.inputs, out);
  json_candidates("outputs", summary->guess.outputs, out);
  json_tallies("ops", summary->ops, out);
  json_tallies("devices", summary->devices, out);
  json_tallies("shardings", summary->shardings, out);
  json_tallies("functions", summary->functions, out);
  buffer_append_text(out, "\n}\n");
}

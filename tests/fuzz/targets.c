// The list of targets, and what counts as a finding.
#include "tests/fuzz/targets.h"

#include "base/io/input.h"
#include "proto/schema/tf_config.pb-c.h"
#include "proto/schema/tf_graph.pb-c.h"
#include "proto/schema/xla_hlo.pb-c.h"

const FuzzTarget fuzz_targets[] = {
    {"config", try_config, seed_configs, &tf__config__descriptor},
    {"graph", try_graph, seed_graphs, &tf__graph_def__descriptor},
    {"saved", try_saved, seed_folders, &fuzz__folder__descriptor, .stays_valid = true},
    {"hlo_text", try_hlo, seed_hlo_texts},
    {"hlo_proto", try_hlo, seed_hlo_protos, &xla__hlo_proto__descriptor},
    {"hlo_run", try_run, seed_hlo_protos, &xla__hlo_proto__descriptor, .stays_valid = true},
    {"hlo_compile", try_compile, seed_programs, &xla__hlo_proto__descriptor, .stays_valid = true},
    {"stablehlo", try_stablehlo, seed_artifacts},
    {"npy", try_npy, seed_arrays},
    {"lower", try_lower, seed_lowerings, &fuzz__lowering__descriptor, .stays_valid = true},
};
const size_t fuzz_target_count = COUNT_OF(fuzz_targets);

const FuzzTarget *fuzz_find_target(const char *name) {
  for (size_t i = 0; i < fuzz_target_count; i++)
    if (span_is(span_of(name), fuzz_targets[i].name)) return &fuzz_targets[i];
  return NULL;
}

// Renders the diagnostics, which quote the input and so are under test too, and forgets them.
static const char *take_report(Trial *trial) {
  Buffer text = {.arena = trial->arena};
  diagnostics_render(trial->context, false, &text);
  report_rewind(trial->context, (ReportMark){0});
  return buffer_text(&text);
}

static void record_finding(Trial *trial, const char *step, const char *fault) {
  const char *report = take_report(trial);
  if (!trial->finding)
    trial->finding = arena_format(trial->arena, "%s %s: %s", step, fault, report).data;
}

bool trial_may_refuse(Trial *trial, bool succeeded, const char *step) {
  if (succeeded == (trial->context->error_count > 0))
    record_finding(trial, step, succeeded ? "succeeds after an error" : "fails with no error");
  else take_report(trial);
  return succeeded;
}

bool trial_must_pass(Trial *trial, bool succeeded, const char *step) {
  if (!succeeded) record_finding(trial, step, "fails");
  return succeeded && trial_may_refuse(trial, true, step);
}

const Source *trial_source(Trial *trial, const Rope *written) {
  return input_from_memory(trial->arena, "written", rope_flatten(written));
}

typedef struct {
  const FuzzTarget *target;
  Span input;
  Trial trial;
} Attempt;

static void attempt(Context *context, void *state) {
  Attempt *given = state;
  // A copy of the exact size, so that the sanitizer sees a read past its end.
  Span copy = {arena_copy(context->arena, given->input.data, given->input.size), given->input.size};
  given->trial = (Trial){context, context->arena, input_from_memory(context->arena, "input", copy)};
  context->reading = (Reading){.ignores_unknown_fields = copy.size % 3 == 0,
                               .warns_if_unportable = copy.size % 2 == 0};
  given->target->run(&given->trial);
}

const char *fuzz_try(Context *context, const FuzzTarget *target, Span input) {
  Attempt state = {target, input};
  return context_run(context, attempt, &state) ? state.trial.finding : "memory runs out";
}

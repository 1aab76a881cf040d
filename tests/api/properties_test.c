// What must hold for any graph, tried on random ones from fixed seeds.
#include <stdio.h>

#include "tests/support/fixture.h"
#include "tests/support/random_model.h"
#include "tfprep/model.h"
#include "tfprep/run.h"

enum { SEEDS = 200 };

typedef struct {
  tfp_context *context;
  uint64_t seed;
  RandomModel random;
} Trial;

typedef tfp_status (*Stage)(tfp_model *model);

static void require(const Trial *trial, bool holds, const char *what) {
  if (holds) return;
  (void)fprintf(stderr, "%s%s%s", trial->random.graph.data, trial->random.config.data,
                tfp_context_report(trial->context));
  fail_msg("with the seed %d: %s", (int)trial->seed, what);
}

#define OK(call) require(trial, (call) == TFP_OK, #call)
#define SAME(a, b) require(trial, span_equal(a, b), #a " differs from " #b)

static Span bytes_of(const tfp_buffer *buffer) {
  return (Span){tfp_buffer_data(buffer), tfp_buffer_size(buffer)};
}

static tfp_model *parse(const Trial *trial, Span bytes) {
  tfp_model *model;
  OK(tfp_model_parse(trial->context, NULL, bytes.data, bytes.size, TFP_FORM_DETECT, &model));
  return model;
}

static tfp_model *with_config(const Trial *trial, Span graph) {
  tfp_config *config;
  tfp_model *model = parse(trial, graph);
  Span text = trial->random.config;
  OK(tfp_config_parse(trial->context, NULL, text.data, text.size, TFP_FORM_DETECT, &config));
  OK(tfp_model_set_config(model, config, 0));
  return model;
}

static tfp_model *fresh(const Trial *trial) { return with_config(trial, trial->random.graph); }

static Span graph_of(const Trial *trial, const tfp_model *model, tfp_form form) {
  tfp_buffer *out;
  OK(tfp_model_write(model, form, &out));
  return bytes_of(out);
}

static Span stream_of(const Trial *trial, const tfp_model *model, tfp_form form) {
  tfp_buffer *out;
  OK(tfp_model_write_stream(model, form, &out));
  return bytes_of(out);
}

static tfp_hlo_module *lower(const Trial *trial, tfp_model *model) {
  tfp_hlo_module *module;
  OK(tfp_model_lower(model, &module));
  return module;
}

static Span hlo_of(const Trial *trial, tfp_hlo_module *module, tfp_form form) {
  tfp_buffer *out;
  OK(tfp_hlo_write(module, &(tfp_hlo_write_options){form}, &out));
  return bytes_of(out);
}

static tfp_hlo_module *parse_hlo(const Trial *trial, Span bytes) {
  tfp_hlo_module *module;
  OK(tfp_hlo_parse(trial->context, NULL, bytes.data, bytes.size, NULL, &module));
  return module;
}

static void graphs_survive_either_form(const Trial *trial) {
  tfp_model *model = fresh(trial);
  Span text = graph_of(trial, model, TFP_FORM_PBTXT);
  Span binary = graph_of(trial, parse(trial, text), TFP_FORM_PB);
  SAME(graph_of(trial, parse(trial, graph_of(trial, model, TFP_FORM_PB)), TFP_FORM_PBTXT), text);
  SAME(graph_of(trial, parse(trial, binary), TFP_FORM_PBTXT), text);
  SAME(graph_of(trial, parse(trial, binary), TFP_FORM_PB), binary);
  OK(tfp_model_prepare(model));
  Span stream = stream_of(trial, model, TFP_FORM_PBTXT);
  tfp_model *again = parse(trial, stream_of(trial, parse(trial, stream), TFP_FORM_PB));
  SAME(stream_of(trial, again, TFP_FORM_PBTXT), stream);
}

static void modules_survive_each_form(const Trial *trial) {
  tfp_hlo_module *module = lower(trial, fresh(trial));
  Span text = hlo_of(trial, module, TFP_FORM_HLO), binary = hlo_of(trial, module, TFP_FORM_PB);
  SAME(hlo_of(trial, parse_hlo(trial, binary), TFP_FORM_PB), binary);
  for (tfp_form form = TFP_FORM_PB; form <= TFP_FORM_HLO; form++)
    SAME(hlo_of(trial, parse_hlo(trial, hlo_of(trial, module, form)), TFP_FORM_HLO), text);
}

static void a_repeated_stage_changes_nothing(const Trial *trial) {
  static const Stage stages[] = {tfp_model_feed, tfp_model_prune, tfp_model_shard,
                                 tfp_model_shard_all, tfp_model_prepare};
  for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
    tfp_model *model = fresh(trial);
    OK(stages[i](model));
    Span once = stream_of(trial, model, TFP_FORM_PB);
    tfp_model *piped = parse(trial, once);
    OK(stages[i](model));
    SAME(stream_of(trial, model, TFP_FORM_PB), once);
    OK(stages[i](piped));
    SAME(stream_of(trial, piped, TFP_FORM_PB), once);
  }
}

// The low bits of the seed pick each pipe's form. Text sorts the attrs, which binary would show.
static void a_pipeline_equals_one_process(const Trial *trial) {
  static const Stage stages[] = {tfp_model_feed, tfp_model_prune, tfp_model_shard};
  tfp_model *piped = fresh(trial), *whole = fresh(trial);
  for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
    OK(stages[i](piped));
    piped =
        parse(trial, stream_of(trial, piped, trial->seed >> i & 1 ? TFP_FORM_PBTXT : TFP_FORM_PB));
  }
  OK(tfp_model_prepare(whole));
  tfp_form form = trial->seed % 8 ? TFP_FORM_PBTXT : TFP_FORM_PB;
  SAME(graph_of(trial, piped, form), graph_of(trial, whole, form));
  SAME(hlo_of(trial, lower(trial, piped), TFP_FORM_PB),
       hlo_of(trial, lower(trial, fresh(trial)), TFP_FORM_PB));
}

static void check_results(const Trial *trial, tfp_model *model) {
  const RandomModel *random = &trial->random;
  static const int64_t length = RANDOM_LENGTH;
  tfp_array arguments[RANDOM_MOST_ENTRIES];
  tfp_arrays *results;
  for (size_t i = 0; i < random->feed_count; i++)
    arguments[i] = (tfp_array){"s32", 1, &length, &random->feeds[i], sizeof random->feeds[i]};
  OK(tfp_hlo_run(lower(trial, model), arguments, random->feed_count, NULL, &results));
  require(trial, tfp_arrays_count(results) == random->fetch_count, "the count of results");
  for (size_t i = 0; i < random->fetch_count; i++) {
    const tfp_array *result = &tfp_arrays_items(results)[i];
    Span got = {result->data, result->size};
    Span expected = {(const char *)&random->fetches[i], sizeof random->fetches[i]};
    SAME(got, expected);
  }
}

// Lowering prunes too, so each side is held to the values that the generator computed.
static void pruning_leaves_the_results(const Trial *trial) {
  check_results(trial, fresh(trial));
  tfp_model *model = fresh(trial);
  OK(tfp_model_prune(model));
  check_results(trial, with_config(trial, graph_of(trial, model, TFP_FORM_PB)));
  check_results(trial, parse(trial, stream_of(trial, model, TFP_FORM_PB)));
}

typedef void (*Property)(const Trial *trial);

static void try_each_seed(void **state) {
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    Trial trial = {tfp_context_new(), seed};
    trial.random = random_model(trial.context->arena, seed);
    (*(Property *)*state)(&trial);
    tfp_context_free(trial.context);
  }
}

#define PROPERTY(name)                                                                             \
  {                                                                                                \
#name, try_each_seed, .initial_state = &(Property) { name }                                    \
  }

int main(void) {
  return RUN_TESTS(PROPERTY(graphs_survive_either_form), PROPERTY(modules_survive_each_form),
                   PROPERTY(a_repeated_stage_changes_nothing),
                   PROPERTY(a_pipeline_equals_one_process), PROPERTY(pruning_leaves_the_results));
}

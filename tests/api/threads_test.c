// Threads that each have a context go through the whole pipeline at once.
#include <pthread.h>

#include "base/table.h"
#include "tests/support/fixture.h"
#include "tfprep/tfprep.h"

enum { THREADS = 8, ROUNDS = 20 };

typedef struct {
  int64_t batch;
  uint64_t digest; // Of the module's text and of a diagnostic; 0 if a call went wrong.
  uint64_t seeds[ROUNDS];
} Job;

static uint64_t digest_of_pipeline(tfp_context *context, int64_t batch) {
  tfp_model *model;
  tfp_hlo_module *module;
  tfp_buffer *text;
  if (tfp_model_freeze(context, TESTDATA "/saved/module", &(tfp_freeze_options){.batch = batch},
                       &model) ||
      tfp_model_lower(model, &module) ||
      tfp_hlo_write(module, &(tfp_hlo_write_options){TFP_FORM_HLO}, &text))
    return 0;
  Span written = {tfp_buffer_data(text), tfp_buffer_size(text)};
  if (tfp_hlo_parse(context, NULL, written.data, written.size, NULL, &module) != TFP_OK ||
      tfp_hlo_parse(context, NULL, written.data, written.size - 4, NULL, &module) != TFP_REFUSED)
    return 0;
  return span_hash(written) ^ span_hash(span_of(tfp_context_report(context)));
}

static void *work(void *state) {
  Job *job = state;
  for (size_t round = 0; round < ROUNDS; round++) {
    tfp_context *context = tfp_context_new();
    uint64_t digest = digest_of_pipeline(context, job->batch);
    job->digest = round == 0 || digest == job->digest ? digest : 0;
    job->seeds[round] = tfp_random_seed();
    tfp_context_free(context);
  }
  return NULL;
}

static void each_thread_gets_what_it_would_alone(void **state) {
  pthread_t threads[THREADS];
  Job jobs[THREADS];
  for (int i = 0; i < THREADS; i++) {
    jobs[i] = (Job){.batch = i + 1};
    assert_int_equal(pthread_create(&threads[i], NULL, work, &jobs[i]), 0);
  }
  for (int i = 0; i < THREADS; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
  Table seeds = {.arena = ((Context *)*state)->arena};
  for (int i = 0; i < THREADS; i++) {
    assert_int_not_equal(jobs[i].digest, 0);
    assert_int_equal(jobs[i].digest, digest_of_pipeline(*state, jobs[i].batch));
    for (size_t round = 0; round < ROUNDS; round++)
      table_entry(&seeds, (Span){(const char *)&jobs[i].seeds[round], sizeof(uint64_t)});
  }
  assert_int_equal(table_count(&seeds), THREADS * ROUNDS);
}

int main(void) { return RUN_TESTS(TEST(each_thread_gets_what_it_would_alone)); }

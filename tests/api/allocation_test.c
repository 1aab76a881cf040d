// Fails each allocation of a piece of work in turn. The arenas are compiled in here, on a heap that
// counts and can fail, and with a block for every allocation so that each one reaches that heap.
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/fixture.h"
#include "tfprep/freeze.h"
#include "tfprep/optimize.h"
#include "tfprep/run.h"

static struct {
  long until_failure; // Counts down; the allocation that finds it 0 fails.
  bool keeps_failing;
  long live_blocks;
} heap = {.until_failure = LONG_MAX};

static bool has_failed(void) { return heap.until_failure < 0; }

static void *failing_realloc(void *old, size_t size) {
  long left = heap.until_failure--;
  if (left == 0 || (left < 0 && heap.keeps_failing)) return NULL;
  heap.live_blocks += !old;
  return realloc(old, size);
}

static void *failing_calloc(size_t count, size_t size) {
  void *block = failing_realloc(NULL, count * size);
  return block ? memset(block, 0, count * size) : NULL;
}

static void counting_free(void *block) {
  heap.live_blocks -= block != NULL;
  free(block);
}

#define malloc(size) failing_realloc(NULL, size)
#define realloc failing_realloc
#define calloc failing_calloc
#define free(block) counting_free(block)
#define TFPREP_BLOCK_EACH
#include "base/arena.c"   // NOLINT(bugprone-suspicious-include)
#include "base/context.c" // NOLINT(bugprone-suspicious-include)

// A call must end as `expected`, or else say that memory ran out, and that only if it did.
static bool ends_as(tfp_context *context, tfp_status status, tfp_status expected) {
  assert_int_equal(status, has_failed() ? TFP_SYSTEM : expected);
  if (has_failed()) assert_non_null(strstr(tfp_context_report(context), "out of memory"));
  return !has_failed();
}

#define OK(call) ends_as(context, call, TFP_OK)
#define REFUSED(call) ends_as(context, call, TFP_REFUSED)
#define BYTES(buffer) tfp_buffer_data(buffer), tfp_buffer_size(buffer)
#define TEXT(literal) literal, sizeof(literal) - 1

static size_t count_entries(const char *path) {
  size_t count = 0;
  DIR *folder = opendir(path);
  while (folder && readdir(folder)) count++;
  if (folder) closedir(folder);
  return count;
}

static void fail_each_allocation(bool (*work)(tfp_context *context)) {
  long blocks = heap.live_blocks, failing = 0;
  size_t descriptors = count_entries("/dev/fd");
  for (bool is_done = false; !is_done; failing++) {
    heap.until_failure = failing;
    heap.keeps_failing = failing % 2;
    tfp_context *context = tfp_context_new();
    is_done = context && work(context);
    assert_int_equal(is_done, !has_failed());
    tfp_context_free(context);
    assert_int_equal(heap.live_blocks, blocks);
  }
  heap.until_failure = LONG_MAX;
  assert_int_equal(count_entries("/dev/fd"), descriptors);
  assert_true(failing > 20);
  print_message("%ld allocations\n", failing - 1);
}

static bool load_demo(tfp_context *context, tfp_model **model) {
  tfp_config *config;
  return OK(tfp_config_load(context, TESTDATA "/demo/config.pbtxt", TFP_FORM_DETECT, &config)) &&
         OK(tfp_config_validate(config)) &&
         OK(tfp_model_load(context, TESTDATA "/demo/graph.pbtxt", TFP_FORM_DETECT, model)) &&
         OK(tfp_model_set_config(*model, config, 0));
}

// A Config of one fetch, in a fence, with CR line ends, as UTF-16, through gzip.
static bool decode_config(tfp_context *context) {
  static const char saved[] =
      "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xfb\xff\x2f\x81\x01\x04\x79\x19\xd2\x18\x52\x19"
      "\x4a\x18\x92\x19\x32\x18\xaa\x19\x32\x19\x52\x80\x64\x1e\x43\x3e\x90\x4e\x65\x88\x07\xb2"
      "\x12\x19\x72\x81\x2c\x2b\x06\x75\x86\x4a\x20\xae\x05\x42\x5e\x06\x88\x4e\x00\x31\x7e\x13"
      "\xe1\x42\x00\x00\x00";
  tfp_config *config;
  return OK(tfp_config_parse(context, NULL, TEXT(saved), TFP_FORM_DETECT, &config)) &&
         OK(tfp_config_validate(config));
}

static bool run_stages(tfp_context *context) {
  tfp_model *model;
  tfp_config *config;
  tfp_buffer *out;
  return load_demo(context, &model) && OK(tfp_model_add_op_defs(model, TEXT("op { name: 'A' }"))) &&
         OK(tfp_model_feed(model)) && OK(tfp_model_write_stream(model, TFP_FORM_PBTXT, &out)) &&
         OK(tfp_model_parse(context, NULL, BYTES(out), TFP_FORM_DETECT, &model)) &&
         OK(tfp_model_prune(model)) && OK(tfp_model_shard(model)) &&
         OK(tfp_model_shard_all(model)) && OK(tfp_model_shard_node(model, "dense/Relu", 1)) &&
         OK(tfp_model_prune_exact(model)) && OK(tfp_model_write(model, TFP_FORM_PB, &out)) &&
         OK(tfp_model_fitted_config(model, &config)) &&
         OK(tfp_config_write(config, TFP_FORM_PBTXT, &out));
}

static bool lower_and_run(tfp_context *context) {
  static const float x[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  tfp_array argument = {"f32", 2, (const int64_t[]){2, 4}, x, sizeof x};
  tfp_model *model;
  tfp_hlo_module *module;
  tfp_arrays *results;
  return load_demo(context, &model) && OK(tfp_model_lower(model, &module)) &&
         OK(tfp_hlo_verify(module, NULL)) && OK(tfp_hlo_optimize(module, NULL, &module)) &&
         OK(tfp_hlo_run(module, &argument, 1, NULL, &results));
}

static bool freeze_and_lower(tfp_context *context) {
  tfp_model *model;
  tfp_hlo_module *module;
  tfp_freeze_options options = {.batch = 1};
  return OK(tfp_model_freeze(context, TESTDATA "/saved/module", &options, &model)) &&
         OK(tfp_model_lower(model, &module));
}

static bool rewrite(tfp_context *context, tfp_hlo_module **module, tfp_form form) {
  tfp_buffer *out;
  return OK(tfp_hlo_write(*module, &(tfp_hlo_write_options){form, .portable = 1}, &out)) &&
         OK(tfp_hlo_parse(context, NULL, BYTES(out), NULL, module));
}

static bool convert_hlo(tfp_context *context) {
  static const char text[] =
      "more { i = s32[] parameter(0) n = s32[] constant(3)"
      "  ROOT is = pred[] compare(i, n), direction=LT }"
      "next { j = s32[] parameter(0) one = s32[] constant(1) ROOT k = s32[] add(j, one) }"
      "ENTRY e { z = s32[] constant(0), sharding={maximal device=0}, metadata={op_name=\"z\"}"
      "  ROOT w = s32[] while(z), condition=more, body=next }";
  tfp_hlo_module *module;
  tfp_hlo_signature *signature;
  tfp_hlo_group *group;
  tfp_arrays *results;
  tfp_buffer *out;
  return OK(tfp_hlo_parse(context, NULL, TEXT(text), NULL, &module)) &&
         rewrite(context, &module, TFP_FORM_PB) && rewrite(context, &module, TFP_FORM_PBTXT) &&
         rewrite(context, &module, TFP_FORM_HLO) &&
         OK(tfp_hlo_run(module, NULL, 0, NULL, &results)) &&
         OK(tfp_hlo_signature_of(module, &signature)) &&
         OK(tfp_hlo_signature_json(signature, &out)) &&
         OK(tfp_hlo_group_new(context, NULL, &module, 1, &group)) &&
         OK(tfp_hlo_group_write(group, NULL, &out)) &&
         OK(tfp_hlo_group_parse(context, NULL, BYTES(out), NULL, &group));
}

static bool meet_faults(tfp_context *context) {
  tfp_model *model;
  tfp_config *config;
  tfp_hlo_module *module;
  return REFUSED(tfp_config_parse(context, NULL, TEXT("fead {}"), TFP_FORM_DETECT, &config)) &&
         REFUSED(tfp_hlo_parse(context, NULL, TEXT("ENTRY e { a = f32[] nagate(b) }"), NULL,
                               &module)) &&
         load_demo(context, &model) && OK(tfp_config_new(context, &config)) &&
         OK(tfp_config_add_fetch(config, "loss")) && OK(tfp_model_set_config(model, config, 0)) &&
         REFUSED(tfp_model_lower(model, &module));
}

static bool save(tfp_context *context) {
  tfp_buffer *out;
  struct stat status;
  bool is_saved = OK(tfp_hlo_parse_fragment(context, TFP_FRAGMENT_SHAPE, TEXT("f32[2]"),
                                            TFP_FORM_PBTXT, &out)) &&
                  OK(tfp_buffer_save(out, "saved"));
  assert_int_equal(stat("saved", &status), 0);
  assert_int_equal(status.st_size, is_saved ? tfp_buffer_size(out) : 0);
  assert_int_equal(count_entries("."), 3);
  return is_saved;
}

static void in_saving(void **state) {
  (void)state;
  char folder[] = "/tmp/tfprep-test-XXXXXX";
  assert_true(mkdtemp(folder) && chdir(folder) == 0 && close(creat("saved", 0600)) == 0);
  fail_each_allocation(save);
  assert_true(unlink("saved") == 0 && rmdir(folder) == 0);
}

static void in_work(void **state) { fail_each_allocation(*(bool (**)(tfp_context *)) * state); }

#define IN(work)                                                                                   \
  {                                                                                                \
#work, in_work, .initial_state = &(bool (*)(tfp_context *)) { work }                           \
  }

int main(void) {
  return RUN_TESTS(IN(decode_config), IN(run_stages), IN(lower_and_run), IN(freeze_and_lower),
                   IN(convert_hlo), IN(meet_faults), cmocka_unit_test(in_saving));
}

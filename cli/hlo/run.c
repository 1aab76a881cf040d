// `hlo run`: a module evaluated on .npy files.
#include "driver/run.h"

#include "base/format/number.h"
#include "cli/hlo/module_files.h"
#include "hlo/npy.h"
#include "hlo/text/syntax.h"

enum { MOST_PRINTED = 1000 }; // Elements of one result.

static const Option prefix_option = {"output", 'o', "PREFIX",
                                     "write the results to PREFIX.0.npy, PREFIX.1.npy, ..."};
static const Option seed_option = {"seed", 0, "N", "make the random numbers repeatable"};
static const Option random_inputs_option = {"random-inputs", 0, NULL,
                                            "generate the arguments that no file gives"};

static bool read_options(const Invocation *call, RunOptions *options) {
  const char *prefix = option_value(call, &prefix_option), *seed = option_value(call, &seed_option);
  *options = (RunOptions){.makes_up_the_rest = option_given(call, &random_inputs_option),
                          .has_seed = seed != NULL,
                          .checks = module_runnable_options(call)};
  if (prefix && (!*prefix || strcmp(prefix, "-") == 0))
    return usage_error(call,
                       "-o names the results' files: give a prefix, or leave it out to print them");
  return !seed || parse_uint64(span_of(seed), &options->seed) ||
         usage_error(call, "--seed takes a whole number from 0 to 2^64 - 1, not %s",
                     quoted(call->context, span_of(seed)));
}

static bool claim_arguments(Invocation *call, RunOptions *options) {
  for (size_t i = 1; i < call->operands.count; i++) {
    vec_push(call->arena, &options->paths, claim_input(call, call->operands.items[i]));
    if (!vec_last(&options->paths)) return false;
  }
  return true;
}

static void print_results(Invocation *call, Literals results) {
  Buffer text = {.arena = call->arena};
  size_t elided = 0;
  for (size_t i = 0; i < results.count; i++) {
    shape_print(&text, results.items[i]->shape, false);
    buffer_append_byte(&text, ' ');
    print_literal(&text, results.items[i], MOST_PRINTED);
    buffer_append_byte(&text, '\n');
    elided += results.items[i]->count > MOST_PRINTED;
  }
  outputs_add_span(&call->outputs, "-", buffer_span(&text));
  if (!elided) return;
  Diagnostic *warning = report_warning(
      call->context, NOWHERE, "the values of %zu result%s of more than %d elements are left out",
      elided, plural(elided), MOST_PRINTED);
  report_hint(call->context, warning, "-o PREFIX writes every result to a file");
}

static void save_results(Invocation *call, Literals results) {
  for (size_t i = 0; i < results.count; i++) {
    Rope content = {.arena = call->arena};
    npy_write(&content, results.items[i]);
    Span path = arena_format(call->arena, "%s.%zu.npy", option_value(call, &prefix_option), i);
    outputs_add(&call->outputs, path.data, &content);
  }
}

static void run(Invocation *call) {
  RunOptions options;
  Literals results;
  if (!read_options(call, &options)) return;
  HloModule *module = hlo_only_module(read_modules(call, false));
  if (!module || !claim_arguments(call, &options) ||
      !driver_run(call->arena, module, &options, &results))
    return;
  if (option_given(call, &prefix_option)) save_results(call, results);
  else print_results(call, results);
}

const Command hlo_run_command = {
    .name = "hlo run",
    .operands = "MODULE [ARG.npy...]",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Evaluate an HLO module on NumPy arrays",
    .details = "Takes a file for each array of the parameters, and writes one for each array of\n"
               "the result. Tuples are flattened in order. A type that NumPy cannot name, such\n"
               "as bf16, is read and written as raw elements. Without -o, results are printed.",
    .example = "tfprep hlo run model.hlo image.npy -o scores",
    .options = OPTIONS(&prefix_option, &random_inputs_option, &seed_option, &zero_elided_option,
                       &mixed_precision_option, &newer_xla_option, MODULE_INPUT_OPTIONS),
    .run = run,
};

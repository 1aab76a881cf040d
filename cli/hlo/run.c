// `hlo run`: a module evaluated on .npy files.
#include "base/format/number.h"
#include "cli/hlo/module_files.h"
#include "hlo/eval/eval.h"
#include "hlo/npy.h"
#include "hlo/text/syntax.h"

enum { MOST_PRINTED = 1000 }; // Elements of one result.

static const Option prefix_option = {"output", 'o', "PREFIX",
                                     "write the results to PREFIX.0.npy, PREFIX.1.npy, ..."};
static const Option seed_option = {"seed", 0, "N", "make the random numbers repeatable"};
static const Option random_inputs_option = {"random-inputs", 0, NULL,
                                            "make up the arguments that no file gives"};

static bool check_options(const Invocation *call, uint64_t *seed) {
  const char *prefix = option_value(call, &prefix_option), *text = option_value(call, &seed_option);
  if (prefix && (!*prefix || strcmp(prefix, "-") == 0))
    return usage_error(call,
                       "-o names the results' files: give a prefix, or leave it out to print them");
  if (!text) *seed = seed_draw();
  return !text || parse_uint64(span_of(text), seed) ||
         usage_error(call, "--seed takes a whole number from 0 to 2^64 - 1, not %s",
                     quoted(call->context, span_of(text)));
}

static bool read_arguments(Invocation *call, const HloModule *module, RunRequest *request) {
  Shapes wanted = hlo_run_parameters(call->arena, module);
  size_t count = call->operands.count - 1;
  const Literal **arguments = NEW_ARRAY(call->arena, const Literal *, count);
  Location *origins = NEW_ARRAY(call->arena, Location, wanted.count);
  bool makes_up = option_given(call, &random_inputs_option) && count < wanted.count;
  if (!makes_up && !hlo_run_takes(call->arena, module, count)) return false;
  bool all_read = true;
  for (size_t i = 0; i < count; i++) {
    const Source *source = open_path(call, call->operands.items[i + 1]);
    origins[i] = location_of_file(source);
    arguments[i] = source ? npy_read(call->arena, source, wanted.items[i]->type) : NULL;
    all_read = all_read && arguments[i];
  }
  request->arguments = (Literals){arguments, count};
  request->origins = origins;
  return all_read &&
         hlo_add_random_arguments(call->arena, module, request->seed, &request->arguments);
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
    Rope *file = NEW(call->arena, Rope);
    file->arena = call->arena;
    npy_write(file, results.items[i]);
    Span path = arena_format(call->arena, "%s.%zu.npy", option_value(call, &prefix_option), i);
    outputs_add(&call->outputs, path.data, file);
  }
}

static void run(Invocation *call) {
  RunRequest request = {0};
  Literals results;
  const HloModule *module =
      check_options(call, &request.seed) ? read_runnable_module(call, "run") : NULL;
  if (!module || !read_arguments(call, module, &request) ||
      !hlo_run(call->arena, module, request, &results))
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

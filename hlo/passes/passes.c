// The runner. At any time it holds the instructions of two modules, the last one and the next.
#include "hlo/passes/passes.h"

#include "hlo/passes/undeclared_sizes.h"
#include "hlo/verify/verify.h"

// Real modules need under ten. The limit keeps the time in step with the size of any other.
enum { MOST_ROUNDS = 64 };

#ifdef NDEBUG
enum { ALWAYS_VERIFIES = false };
#else
enum { ALWAYS_VERIFIES = true };
#endif

static bool wants_nothing(const HloInstruction *old) { return (void)old, false; }

// The builder drops what is dead whenever it rebuilds a module, so this pass is only a name for it.
const Pass dead_pass = {"dead", "dead instructions dropped", wants_nothing};

#define IF_SIMPLIFYING(pass) pass,
#define IF_BACK_END(pass)

Passes hlo_simplifying_passes(void) {
  static const Pass *const passes[] = {
#define PASS(name, list) IF_##list(&name##_pass)
#include "hlo/passes/passes.def"
  };
  return (Passes){passes, COUNT_OF(passes)};
}

Passes hlo_back_end_passes(void) {
  static const Pass *const passes[] = {
#define PASS(name, list) &name##_pass,
#include "hlo/passes/passes.def"
  };
  return (Passes){passes, COUNT_OF(passes)};
}

const Pass *hlo_find_pass(Span name) {
  Passes all = hlo_back_end_passes();
  for (size_t i = 0; i < all.count; i++)
    if (span_is(name, all.items[i]->name)) return all.items[i];
  return NULL;
}

typedef struct {
  Arena *arena;
  PassOptions options;
  Passes passes;
  size_t *change_counts; // For each of them.
  const HloModule *module;
  Arena *nodes; // Of `module`.
  bool has_undeclared_sizes;
} Runner;

static bool still_verifies(Runner *runner, const Pass *pass) {
  Context *context = arena_context(runner->arena);
  ReportMark mark = report_mark(context);
  HloVerifyOptions lenient = {.allow_mixed_precision = true, .newer = true};
  if (hlo_verify(context, runner->module, lenient)) {
    report_rewind(context, mark); // Its doubts have been told already.
    return true;
  }
  report_hint(context, context->last_diagnostic, "this is a fault in tfprep's pass \"%s\"",
              pass->name);
  return false;
}

// The pass at `first`, with its neighbours if they can share its walk.
static Passes group_at(Passes passes, size_t first) {
  Passes group = {passes.items + first, 1};
  while (first + group.count < passes.count && group.items[0]->is_local &&
         group.items[group.count]->is_local)
    group.count++;
  return group;
}

static size_t total(const size_t *counts, size_t count) {
  size_t sum = 0;
  for (size_t i = 0; i < count; i++) sum += counts[i];
  return sum;
}

typedef enum { FAILED, UNCHANGED, CHANGED } Outcome;

static Outcome run_group(Runner *runner, Passes group, size_t *change_counts) {
  if (runner->has_undeclared_sizes && !group.items[0]->takes_irregular) return UNCHANGED;
  RewriteOptions options = {runner->arena, arena_new(arena_context(runner->arena)),
                            runner->options.strict_math, runner->options.options,
                            runner->options.batch_rows};
  size_t before = total(change_counts, group.count);
  const HloModule *next = hlo_rewrite(runner->module, group, options, change_counts);
  if (!next || total(change_counts, group.count) == before) {
    arena_free(options.nodes);
    return next ? UNCHANGED : FAILED;
  }
  arena_free(runner->nodes);
  runner->module = next;
  runner->nodes = options.nodes;
  bool verifies = ALWAYS_VERIFIES || runner->options.verifies;
  return !verifies || still_verifies(runner, group.items[0]) ? CHANGED : FAILED;
}

static Outcome run_round(Runner *runner, size_t *unchanged) {
  Outcome round = UNCHANGED;
  for (size_t next = 0; next < runner->passes.count && *unchanged < runner->passes.count;) {
    Passes group = group_at(runner->passes, next);
    if (group.items[0]->waits && round == CHANGED && !runner->options.runs_once) {
      *unchanged = 0;
      break;
    }
    Outcome outcome = run_group(runner, group, runner->change_counts + next);
    if (outcome == FAILED) return FAILED;
    if (outcome == CHANGED) round = CHANGED;
    *unchanged = outcome == UNCHANGED ? *unchanged + group.count : 0;
    next += group.count;
  }
  return round;
}

static bool run_rounds(Runner *runner) {
  size_t unchanged = 0; // The passes that have run since the last change.
  Outcome outcome = CHANGED;
  for (int i = 0; outcome == CHANGED && i < (runner->options.runs_once ? 1 : MOST_ROUNDS); i++)
    outcome = run_round(runner, &unchanged);
  return outcome != FAILED;
}

static void tell(const PassOptions *options, const Pass *pass, size_t change_count) {
  if (options->note && change_count) options->note(options->state, pass, change_count);
}

HloModule *hlo_run_passes(Arena *arena, const HloModule *module, Passes passes,
                          PassOptions options) {
  Runner runner = {arena, options, passes, NEW_ARRAY(arena, size_t, passes.count),
                   .nodes = arena_new(arena_context(arena))};
  runner.module = hlo_import(module, arena, runner.nodes);
  runner.has_undeclared_sizes = hlo_has_undeclared_sizes(runner.nodes, runner.module);
  tell(&options, &dead_pass, hlo_instruction_count(module) - hlo_instruction_count(runner.module));
  bool done = run_rounds(&runner);
  for (size_t i = 0; done && i < passes.count; i++)
    tell(&options, passes.items[i], runner.change_counts[i]);
  HloModule *result = done ? hlo_import(runner.module, arena, arena) : NULL;
  arena_free(runner.nodes);
  return result;
}

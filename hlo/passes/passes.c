// The runner. At any time it holds the instructions of two modules, the last one and the next.
#include "hlo/passes/passes.h"

#include "hlo/verify/verify.h"

// Real modules need three or four. The limit keeps the time in step with the size of any other.
enum { MOST_ROUNDS = 24 };

#ifdef NDEBUG
enum { ALWAYS_VERIFIES = false };
#else
enum { ALWAYS_VERIFIES = true };
#endif

static bool wants_nothing(const HloInstruction *old) { return (void)old, false; }

// The builder drops what is dead whenever it rebuilds a module, so this pass is only a name for it.
const Pass dead_pass = {"dead", "dead instructions dropped", wants_nothing};

Passes hlo_simplifying_passes(void) {
  static const Pass *const passes[] = {
#define PASS(name, list) &name##_pass,
#include "hlo/passes/passes.def"
  };
  return (Passes){passes, COUNT_OF(passes)};
}

typedef struct {
  Arena *arena;
  PassOptions options;
  const HloModule *module;
  Arena *nodes; // Of `module`.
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

// Adds what the pass did to its note. Returns false after reporting.
static bool run_pass(Runner *runner, PassNote *note) {
  RewriteOptions options = {runner->arena, arena_new(arena_context(runner->arena)),
                            runner->options.strict_math, runner->options.options};
  size_t before = note->change_count;
  const HloModule *next = hlo_rewrite(runner->module, note->pass, options, &note->change_count);
  if (!next || note->change_count == before) {
    arena_free(options.nodes);
    return next != NULL;
  }
  note->instruction_change +=
      (int64_t)hlo_instruction_count(next) - (int64_t)hlo_instruction_count(runner->module);
  arena_free(runner->nodes);
  runner->module = next;
  runner->nodes = options.nodes;
  return !(ALWAYS_VERIFIES || runner->options.verifies) || still_verifies(runner, note->pass);
}

static bool run_rounds(Runner *runner, PassNote *notes, size_t count) {
  size_t most = count * (runner->options.runs_once ? 1 : MOST_ROUNDS);
  for (size_t run = 0, idle = 0; run < most && idle < count; run++) {
    PassNote *note = &notes[run % count];
    size_t before = note->change_count;
    if (!run_pass(runner, note)) return false;
    idle = note->change_count == before ? idle + 1 : 0;
  }
  return true;
}

static void tell(const Runner *runner, PassNote note) {
  if (runner->options.note && note.change_count) runner->options.note(runner->options.state, note);
}

HloModule *hlo_run_passes(Arena *arena, const HloModule *module, Passes passes,
                          PassOptions options) {
  Runner runner = {arena, options, .nodes = arena_new(arena_context(arena))};
  runner.module = hlo_import(module, arena, runner.nodes);
  size_t dead = hlo_instruction_count(module) - hlo_instruction_count(runner.module);
  tell(&runner, (PassNote){&dead_pass, dead, -(int64_t)dead});
  PassNote *notes = NEW_ARRAY(arena, PassNote, passes.count);
  for (size_t i = 0; i < passes.count; i++) notes[i].pass = passes.items[i];
  bool done = run_rounds(&runner, notes, passes.count);
  for (size_t i = 0; done && i < passes.count; i++) tell(&runner, notes[i]);
  HloModule *result = done ? hlo_import(runner.module, arena, arena) : NULL;
  arena_free(runner.nodes);
  return result;
}

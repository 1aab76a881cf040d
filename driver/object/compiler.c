// A compiler is asked what it builds for, with -dumpmachine. If that is not the target, it is asked
// again with --target, which Clang takes and GCC refuses.
#include "driver/object/compiler.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/report/diagnostic.h"
#include "driver/object/triple.h"

enum { SHOWN_LINES = 10, SHOWN_LINE_BYTES = 300 };

typedef Vec(const char *) WordList;

struct Compiler {
  Arena *arena;
  const TempFolder *folder;
  const char *command, *origin;
  WordList program; // Such as "ccache", "gcc".
  WordList flags;   // Ours.
  WordList given;   // The command's own flags, which go last so that they win.
  Span machine;     // Empty if it does not say.
  int error;        // Why it cannot be run, or 0.
};

static void add_flag(Compiler *compiler, const char *start, Span rest) {
  vec_push(compiler->arena, &compiler->flags,
           arena_format(compiler->arena, "%s%.*s", start, SPAN_ARGS(rest)).data);
}

// NULL ends `last`.
static ProgramRun run(const Compiler *compiler, const char *const *last) {
  const WordList lists[] = {compiler->program, compiler->flags, compiler->given};
  WordList words = {0};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    for (size_t k = 0; k < lists[i].count; k++)
      vec_push(compiler->arena, &words, lists[i].items[k]);
  do vec_push(compiler->arena, &words, *last);
  while (*last++);
  return temp_folder_run(compiler->folder, words.items);
}

#define RUN(compiler, ...) run(compiler, (const char *const[]){__VA_ARGS__, NULL})

// A warning may come before the answer.
static Span machine_in(ProgramRun answer) {
  Span text = span_trim(answer.output);
  Span line = span_drop(text, span_find_last_byte(text, '\n') + 1);
  bool is_triple = span_contains(line, SPAN("-")) && !span_contains(line, SPAN(" "));
  return has_succeeded(answer) && is_triple ? line : (Span){0};
}

static Compiler *open_compiler(Arena *arena, const TempFolder *folder, const char *command,
                               const char *origin) {
  Compiler *compiler =
      arena_copy(arena, &(Compiler){arena, folder, command, origin}, sizeof(Compiler));
  bool is_one_path = access(command, X_OK) == 0;
  for (Span rest = span_trim(span_of(command)); rest.size && !is_one_path; rest = span_trim(rest)) {
    const char *word = arena_copy_span(arena, span_split(&rest, ' ')).data;
    bool is_flag = compiler->given.count || (*word == '-' && compiler->program.count);
    vec_push(arena, is_flag ? &compiler->given : &compiler->program, word);
  }
  if (!compiler->program.count) vec_push(arena, &compiler->program, command);
  ProgramRun answer = RUN(compiler, "-dumpmachine");
  compiler->error = answer.error;
  compiler->machine = machine_in(answer);
  return compiler;
}

static Span machine_with_target(const Compiler *compiler, Span triple) {
  Span flag = arena_format(compiler->arena, "--target=%.*s", SPAN_ARGS(triple));
  return machine_in(RUN(compiler, flag.data, "-dumpmachine"));
}

// Adds the flags that make it build for `triple`, if there are any.
static bool aim(Compiler *compiler, Span triple) {
  Triple wanted = triple_parse(triple), own = triple_parse(compiler->machine);
  if (triples_agree(own, wanted)) return true;
  Span machine = machine_with_target(compiler, triple);
  if (machine.size && triples_agree(triple_parse(machine), wanted)) {
    add_flag(compiler, "--target=", triple);
  } else {
    bool is_wider = span_is(own.processor, "x86_64");
    own.processor = SPAN("i686");
    if (!is_wider || !triples_agree(own, wanted)) return false;
    add_flag(compiler, "-m32", SPAN(""));
  }
  compiler->machine = triple;
  return true;
}

// Neither the model nor the command line is at fault.
static Diagnostic *report_failure(Context *context, Span message) {
  Diagnostic *error = report_error(context, NOWHERE, "%s", message.data);
  context->status = STATUS_SYSTEM;
  return error;
}

static Diagnostic *blame(const Compiler *compiler, const char *fault) {
  Context *context = arena_context(compiler->arena);
  return report_failure(context, arena_format(compiler->arena, "the C compiler %s%s %s",
                                              quoted(context, span_of(compiler->command)),
                                              compiler->origin, fault));
}

static const char *why_unfit(const Compiler *compiler, Span triple) {
  Arena *arena = compiler->arena;
  if (compiler->error)
    return arena_format(arena, "cannot be run: %s", strerror(compiler->error)).data;
  if (!compiler->machine.size) return "does not say what it builds for";
  return arena_format(arena, "builds for %.*s, not %.*s", SPAN_ARGS(compiler->machine),
                      SPAN_ARGS(triple))
      .data;
}

// One that does not say what it builds for is taken at the user's word.
static Compiler *check_chosen(Compiler *compiler, Span triple) {
  if (!compiler->error && !compiler->machine.size) compiler->machine = triple;
  if (!compiler->error && (!triple.size || aim(compiler, triple))) return compiler;
  blame(compiler, why_unfit(compiler, triple));
  return NULL;
}

static Compiler *search(Arena *arena, const TempFolder *folder, Span triple) {
  Context *context = arena_context(arena);
  const char *own_gcc = arena_format(arena, "%.*s-gcc", SPAN_ARGS(triple)).data;
  const char *usual_gcc = triple_gcc_name(arena, triple_parse(triple));
  const char *names[] = {"cc", "gcc", triple.size ? own_gcc : NULL,
                         triple.size && strcmp(own_gcc, usual_gcc) != 0 ? usual_gcc : NULL,
                         "clang"};
  const Compiler *tried[COUNT_OF(names)] = {0};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if (!names[i]) continue;
    Compiler *compiler = open_compiler(arena, folder, names[i], "");
    if (!compiler->error && (!triple.size || (compiler->machine.size && aim(compiler, triple))))
      return compiler;
    tried[i] = compiler;
  }
  Diagnostic *error =
      report_failure(context, arena_format(arena, "there is no C compiler%s%.*s",
                                           triple.size ? " for " : "", SPAN_ARGS(triple)));
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (tried[i])
      report_hint(context, error, "%s %s", names[i],
                  tried[i]->error == ENOENT ? "is not on PATH" : why_unfit(tried[i], triple));
  report_hint(context, error, "install one, or name it with --cc or $CC");
  return NULL;
}

// LLVM's names are also the compilers' flags on x86. Elsewhere only Clang knows them.
static bool add_features(Compiler *compiler, Span features) {
  Context *context = arena_context(compiler->arena);
  bool is_x86 = triple_is_x86(triple_parse(compiler->machine));
  bool is_clang = !is_x86 && features.size && machine_with_target(compiler, compiler->machine).size;
  while (features.size) {
    Span feature = span_trim(span_split(&features, ','));
    bool is_off = span_consume(&feature, SPAN("-"));
    if (!is_off) span_consume(&feature, SPAN("+"));
    if (!feature.size) continue;
    if (is_x86) {
      add_flag(compiler, is_off ? "-mno-" : "-m", feature);
    } else if (is_clang) {
      add_flag(compiler, "-Xclang", SPAN(""));
      add_flag(compiler, "-target-feature", SPAN(""));
      add_flag(compiler, "-Xclang", SPAN(""));
      add_flag(compiler, is_off ? "-" : "+", feature);
    } else if (is_off) {
      report_hint(context, blame(compiler, "cannot turn off a feature by LLVM's name for it"),
                  "use Clang, or put this compiler's own flag in --cc");
      return false;
    } else {
      report_warning(context, NOWHERE, "the feature %s is ignored: only Clang knows it by name",
                     quoted(context, feature));
    }
  }
  return true;
}

Compiler *compiler_find(Arena *arena, const TempFolder *folder, const CompilerOptions *options) {
  const char *command = options->command ? options->command : getenv("CC");
  const char *origin = options->command ? ", from --cc," : ", from $CC,";
  Span triple = span_of(options->triple), cpu = span_of(options->cpu);
  Compiler *compiler = span_trim(span_of(command)).size
                           ? check_chosen(open_compiler(arena, folder, command, origin), triple)
                           : search(arena, folder, triple);
  if (!compiler || !add_features(compiler, span_of(options->features))) return NULL;
  Triple target = triple_parse(compiler->machine);
  if (cpu.size && !span_is(cpu, "generic") && !span_is(cpu, "x86_64"))
    add_flag(compiler, triple_is_x86(target) ? "-march=" : "-mcpu=", cpu);
  add_flag(compiler, "-O2", SPAN(""));
  if (!triple_is_windows(target)) add_flag(compiler, "-fPIC", SPAN("")); // There, all code is.
  if (options->uses_openmp) add_flag(compiler, "-fopenmp", SPAN(""));
  // Link-time optimisation would put off including the weights until their file has gone.
  if (span_contains(span_of(command), SPAN(" -flto")))
    vec_push(arena, &compiler->given, "-fno-lto");
  return compiler;
}

static void report_run(const Compiler *compiler, ProgramRun build) {
  Arena *arena = compiler->arena;
  Span fault = build.error    ? arena_format(arena, "cannot be run: %s", strerror(build.error))
               : build.signal ? arena_format(arena, "was ended by signal %d", build.signal)
               : build.status ? arena_format(arena, "failed with status %d", build.status)
                              : SPAN("wrote no object");
  Diagnostic *error = blame(compiler, fault.data);
  Span rest = span_trim(build.output);
  for (int lines = 0; rest.size && lines < SHOWN_LINES; lines++) {
    Span line = span_take(span_split(&rest, '\n'), SHOWN_LINE_BYTES);
    report_hint(arena_context(arena), error, "it said: %.*s", SPAN_ARGS(line));
  }
}

bool compiler_build(const Compiler *compiler, const char *stem, Arena *arena, Span *object) {
  const TempFolder *folder = compiler->folder;
  const char *source = temp_folder_path(folder, arena_format(compiler->arena, "%s.c", stem).data);
  const char *name = arena_format(compiler->arena, "%s.o", stem).data;
  const char *path = temp_folder_path(folder, name);
  ProgramRun build = RUN(compiler, "-I", temp_folder_path(folder, "."), "-c", source, "-o", path);
  if (has_succeeded(build) && access(path, F_OK) == 0)
    return temp_folder_read(folder, name, arena, object);
  report_run(compiler, build);
  return false;
}

// What each reader takes was found by running it: GNU Make 4.3, Ninja 1.11 and CMake 3.25.
#include "cli/frame/depfile.h"

#include <glob.h>

#include "base/report/diagnostic.h"
#include "base/table.h"

struct DepfileReader {
  const char *name, *title;
  const char *refused;                 // Characters that no spelling gets through.
  const char *refused_in_target;       // Besides those.
  const char *refused_after_backslash; // Which it would take for an escape.
  bool reaches_make;                   // Itself, or through the Makefile that CMake writes.
  bool is_only_make;                   // So the escapes that only Make knows can be used.
  bool is_cmake;
};

#define NINJA_SEPARATORS "\"&'*;<>?^`|"
#define ESCAPED_BY_ANY "#$:;=|%"

enum { FOR_BOTH, FOR_MAKE, FOR_NINJA };

static const DepfileReader readers[] = {
    {"", "Make and Ninja", NINJA_SEPARATORS, "%=", ESCAPED_BY_ANY, .reaches_make = true},
    {"make", "Make", "", "", ";=", .reaches_make = true, .is_only_make = true},
    {"ninja", "Ninja", NINJA_SEPARATORS, "", "#$:"},
    {"cmake-make", "CMake with Make", ":;\\|", "%", "", .reaches_make = true, .is_cmake = true},
    {"cmake-ninja", "CMake with Ninja", NINJA_SEPARATORS "#$:\\", "", "", .is_cmake = true},
};

const DepfileReader *depfile_reader(const char *name) {
  if (!name) return &readers[FOR_BOTH];
  for (size_t i = FOR_MAKE; i < COUNT_OF(readers); i++)
    if (strcmp(name, readers[i].name) == 0) return &readers[i];
  return NULL;
}

// Escaping a wildcard would change what the name's own backslashes mean.
static bool escapes_wildcards(const DepfileReader *reader, const char *path) {
  return reader->is_only_make && !strchr(path, '\\');
}

// Make takes a pattern that matches nothing for the name that it spells.
static bool matches_another_file(const char *path, int flags) {
  glob_t found;
  if (glob(path, flags, NULL, &found) != 0) return false;
  bool is_other = found.gl_pathc > 1 || strcmp(found.gl_pathv[0], path) != 0;
  globfree(&found);
  return is_other;
}

static const char *obstacle_for_make(Arena *arena, const DepfileReader *reader, const char *path,
                                     bool is_target) {
  Span bare = span_of(path);
  while (span_consume(&bare, SPAN("./")))
    while (span_consume(&bare, SPAN("/"))) {
    }
  const char *first_part = arena_copy_span(arena, span_take(bare, span_find_byte(bare, '/'))).data;
  if (*first_part == '~' && matches_another_file(first_part, GLOB_TILDE))
    return "it starts with \"~\", like a home folder";
  if (span_ends_with(bare, SPAN(")")) && strchr(path + 1, '('))
    return "it ends with \")\", like a member of an archive";
  if (!is_target && span_ends_with(bare, SPAN(" "))) return "it ends with a space";
  if (strpbrk(path, "*?[") && !escapes_wildcards(reader, path) && matches_another_file(path, 0))
    return "as a wildcard it matches another file";
  return NULL;
}

// Why the reader cannot be given this name, or NULL.
static const char *obstacle(Arena *arena, const DepfileReader *reader, const char *path,
                            bool is_target) {
  for (const char *at = path; *at; at++) {
    if (reader->is_only_make ? strchr("\t\n\r", *at) != NULL : (uint8_t)*at < ' ' || *at == '\177')
      return "it has a tab, a line break or another control character";
    if (*at == '\\' && !at[1]) return "it ends with a backslash";
    if (*at == '\\' && strchr(reader->refused_after_backslash, at[1]))
      return "it has a backslash before a special character";
    // Ninja keeps a backslash together with whatever follows it.
    bool is_kept = reader == &readers[FOR_NINJA] && at > path && at[-1] == '\\';
    if ((strchr(reader->refused, *at) && !is_kept) ||
        (is_target && strchr(reader->refused_in_target, *at)))
      return arena_format(arena, "it has %s", quoted(arena_context(arena), (Span){at, 1})).data;
  }
  if (!reader->is_only_make && span_ends_with(span_of(path), SPAN(":")))
    return "it ends with a colon";
  return reader->reaches_make ? obstacle_for_make(arena, reader, path, is_target) : NULL;
}

static void append_name(Buffer *out, const DepfileReader *reader, const char *path,
                        bool is_target) {
  const char *escaped = !reader->is_only_make ? " #:" : is_target ? " #:%" : " #:|";
  const char *wildcards = escapes_wildcards(reader, path) ? "*?[" : "";
  for (size_t backslashes = 0; *path; path++) {
    if (strchr(escaped, *path) || strchr(wildcards, *path))
      for (size_t i = 0; i <= backslashes; i++) buffer_append_byte(out, '\\');
    // Make looks for a recipe both before and after it expands a line, so this is escaped twice.
    if (reader->is_only_make && *path == ';') buffer_append_text(out, "\\\\\\");
    if (*path == '$') buffer_append_byte(out, '$');
    // "=" would make the line an assignment, and "&:" a rule for grouped targets.
    if (reader->is_only_make && (*path == '=' || (*path == '&' && is_target && !path[1])))
      buffer_format(out, "$(strip %c)", *path);
    else buffer_append_byte(out, *path);
    backslashes = *path == '\\' ? backslashes + 1 : 0;
  }
}

typedef Vec(const char *) Paths;

static Paths distinct_paths(Arena *arena, const InputLog *log) {
  Table listed = {.arena = arena};
  Paths paths = {0};
  for (size_t i = 0; i < log->paths.count; i++) {
    TableEntry *entry = table_entry(&listed, span_of(log->paths.items[i]));
    if (!entry->value) vec_push(arena, &paths, log->paths.items[i]);
    entry->value = entry;
  }
  return paths;
}

// Make takes "TARGET: a=b" and "TARGET: define a" for assignments, and Ninja knows no escape for
// "=". So they are kept from the front by "$<", which is empty to Make and no name to Ninja.
static bool could_be_assignment(Paths inputs) {
  static const char *const words[] = {"define", "undefine", "export", "override", "private"};
  for (size_t i = 0; inputs.count && i < COUNT_OF(words); i++)
    if (strcmp(inputs.items[0], words[i]) == 0) return true;
  return (inputs.count > 0 && strchr(inputs.items[0], '=')) ||
         (inputs.count > 1 && strcspn(inputs.items[1], "=") < 2 && strchr(inputs.items[1], '='));
}

typedef struct {
  const char *path;
  const char *reason; // NULL if the reader can be given every name.
} Obstacle;

static Obstacle first_obstacle(Arena *arena, const DepfileReader *reader, const char *target,
                               Paths inputs) {
  Obstacle found = {target, obstacle(arena, reader, target, true)};
  for (size_t i = 0; !found.reason && i < inputs.count; i++)
    found = (Obstacle){inputs.items[i], obstacle(arena, reader, inputs.items[i], false)};
  return found;
}

// Where no spelling serves both Make and Ninja, it is Ninja's in a folder that Ninja builds in.
// Elsewhere it is Make's, in which Ninja sees a missing file, and so only builds too often.
static const DepfileReader *choose_reader(Arena *arena, const char *target, Paths inputs) {
  Obstacle shared = first_obstacle(arena, &readers[FOR_BOTH], target, inputs);
  if (!shared.reason) return &readers[FOR_BOTH];
  bool is_ninja = (input_exists("build.ninja") || input_exists(".ninja_log")) &&
                  !first_obstacle(arena, &readers[FOR_NINJA], target, inputs).reason;
  if (!is_ninja && first_obstacle(arena, &readers[FOR_MAKE], target, inputs).reason)
    return &readers[FOR_MAKE];
  const DepfileReader *chosen = &readers[is_ninja ? FOR_NINJA : FOR_MAKE];
  Context *context = arena_context(arena);
  Diagnostic *warning =
      report_warning(context, NOWHERE, "the depfile is for %s, and %s would misread %s: %s",
                     chosen->title, readers[is_ninja ? FOR_MAKE : FOR_NINJA].title,
                     quoted(context, span_of(shared.path)), shared.reason);
  report_hint(context, warning, "say which tool reads it with --depfile-for");
  return chosen;
}

// CMake takes a missing input as a reason to run the rule, so that is what stands for the others.
static void replace_unreadable(Arena *arena, const DepfileReader *reader, Paths inputs) {
  Context *context = arena_context(arena);
  size_t count = 0;
  for (size_t i = 0; i < inputs.count; i++) {
    const char *reason = obstacle(arena, reader, inputs.items[i], false);
    if (!reason) continue;
    if (!count++)
      report_warning(context, NOWHERE,
                     "a depfile for %s cannot name %s, so every build will run this: %s",
                     reader->title, quoted(context, span_of(inputs.items[i])), reason);
    inputs.items[i] = "tfprep-always-out-of-date";
  }
}

static void append_rules(Buffer *out, const DepfileReader *reader, const Depfile *depfile,
                         Paths inputs) {
  append_name(out, reader, depfile->target, true);
  buffer_append_byte(out, ':');
  if (reader->reaches_make && !reader->is_cmake && could_be_assignment(inputs))
    buffer_append_text(out, " $< $<");
  for (size_t i = 0; i < inputs.count; i++) {
    buffer_append_byte(out, ' ');
    append_name(out, reader, inputs.items[i], false);
  }
  buffer_append_byte(out, '\n');
  for (size_t i = 0; depfile->has_empty_rules && i < inputs.count; i++) {
    // Make would not take it for a rule. Without one, it only stops when the file is deleted.
    if (strpbrk(inputs.items[i], reader->refused_in_target)) continue;
    append_name(out, reader, inputs.items[i], true);
    buffer_append_text(out, ":\n");
  }
}

bool depfile_write(const Depfile *depfile, Buffer *out) {
  Arena *arena = out->arena;
  const DepfileReader *reader = depfile->reader;
  Paths inputs = distinct_paths(arena, depfile->inputs);
  if (reader == &readers[FOR_BOTH]) reader = choose_reader(arena, depfile->target, inputs);
  if (reader->is_cmake) replace_unreadable(arena, reader, inputs);
  Obstacle found = first_obstacle(arena, reader, depfile->target, inputs);
  if (!found.reason) {
    append_rules(out, reader, depfile, inputs);
    return true;
  }
  Context *context = arena_context(arena);
  Diagnostic *error = report_usage(context, "a depfile for %s cannot name %s: %s", reader->title,
                                   quoted(context, span_of(found.path)), found.reason);
  if (reader != depfile->reader &&
      !first_obstacle(arena, &readers[FOR_NINJA], depfile->target, inputs).reason)
    report_hint(context, error, "if Ninja reads it, pass --depfile-for ninja");
  return false;
}

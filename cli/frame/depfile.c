// What each reader takes was found by running it: GNU Make 4.3, Ninja 1.11 and CMake 3.25.
#include "cli/frame/depfile.h"

#include <glob.h>

#include "base/report/diagnostic.h"
#include "base/table.h"

struct DepfileReader {
  const char *name, *title;
  const char *refused;             // Characters that no spelling gets through.
  const char *refused_in_target;   // Besides those.
  bool reaches_make, is_only_make; // In the end; and as it is, with no other program to mind.
};

#define NINJA_SEPARATORS "\"&'*;<>?^`|"

static const DepfileReader readers[] = {
    {"", "both Make and Ninja", NINJA_SEPARATORS, "%=", .reaches_make = true},
    {"make", "Make", "", "", .reaches_make = true, .is_only_make = true},
    {"ninja", "Ninja", NINJA_SEPARATORS, ""},
    {"cmake-make", "CMake with Make", ":;\\|", "%", .reaches_make = true},
    {"cmake-ninja", "CMake with Ninja", NINJA_SEPARATORS "#$:\\", ""},
};

const DepfileReader *depfile_reader(const char *name) {
  if (!name) return &readers[0];
  for (size_t i = 1; i < COUNT_OF(readers); i++)
    if (strcmp(name, readers[i].name) == 0) return &readers[i];
  return NULL;
}

static bool has_wildcard(const char *path) { return strpbrk(path, "*?["); }

// Make takes a pattern that matches nothing for the name that it spells.
static bool matches_another_file(const char *path) {
  glob_t found;
  if (glob(path, 0, NULL, &found) != 0) return false;
  bool is_other = found.gl_pathc > 1 || strcmp(found.gl_pathv[0], path) != 0;
  globfree(&found);
  return is_other;
}

static const char *obstacle_for_make(const DepfileReader *reader, const char *path) {
  Span bare = span_of(path);
  while (span_consume(&bare, SPAN("./")))
    while (span_consume(&bare, SPAN("/"))) {
    }
  if (span_starts_with(bare, SPAN("~"))) return "it starts with \"~\", like a home folder";
  if (span_ends_with(bare, SPAN(")"))) return "it ends with \")\", like a member of an archive";
  if (span_ends_with(bare, SPAN(" "))) return "it ends with a space";
  if (has_wildcard(path) && strchr(path, '\\')) return "it has both a wildcard and a backslash";
  if (has_wildcard(path) && !reader->is_only_make && matches_another_file(path))
    return "as a wildcard it matches another file";
  return NULL;
}

// Why the reader cannot be given this name, or NULL.
static const char *obstacle(Arena *arena, const DepfileReader *reader, const char *path,
                            bool is_target) {
  for (const char *at = path; *at; at++) {
    if ((unsigned char)*at < ' ' || *at == '\177')
      return "it has a tab, a line break or another control character";
    if (strchr(reader->refused, *at) || (is_target && strchr(reader->refused_in_target, *at)))
      return arena_format(arena, "it has %s", quoted(arena_context(arena), (Span){at, 1})).data;
    // The readers count backslashes differently before what they escape, but for a space.
    if (*at == '\\' && strchr("#$:;=|%", at[1]))
      return at[1] ? "it has a backslash before a special character" : "it ends with a backslash";
  }
  if (!reader->is_only_make && span_ends_with(span_of(path), SPAN(":")))
    return "it ends with a colon";
  return reader->reaches_make ? obstacle_for_make(reader, path) : NULL;
}

static bool check_name(Arena *arena, const DepfileReader *reader, const char *path,
                       bool is_target) {
  const char *reason = obstacle(arena, reader, path, is_target);
  if (!reason) return true;
  Context *context = arena_context(arena);
  Diagnostic *error = report_usage(context, "a depfile for %s cannot name %s: %s", reader->title,
                                   quoted(context, span_of(path)), reason);
  for (size_t i = 1; reader == &readers[0] && i <= 2; i++)
    if (!obstacle(arena, &readers[i], path, is_target))
      report_hint(context, error, "if only %s reads it, pass --depfile-for %s", readers[i].title,
                  readers[i].name);
  return false;
}

// What goes before a character for Make alone. It looks for a recipe both before and after it
// expands a line, so ";" is escaped twice.
static const char *escape_for_make(char c, bool is_target) {
  if (c == ';') return "\\\\\\";
  return strchr("*?[", c) || c == (is_target ? '%' : '|') ? "\\" : "";
}

static void append_name(Buffer *out, const DepfileReader *reader, const char *path,
                        bool is_target) {
  for (size_t backslashes = 0; *path; path++) {
    for (size_t i = 0; strchr(" #:", *path) && i <= backslashes; i++) buffer_append_byte(out, '\\');
    if (reader->is_only_make) buffer_append_text(out, escape_for_make(*path, is_target));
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

bool depfile_write(const Depfile *depfile, Buffer *out) {
  const DepfileReader *reader = depfile->reader;
  Paths inputs = distinct_paths(out->arena, depfile->inputs);
  if (!check_name(out->arena, reader, depfile->target, true)) return false;
  for (size_t i = 0; i < inputs.count; i++)
    if (!check_name(out->arena, reader, inputs.items[i], depfile->has_empty_rules)) return false;
  append_name(out, reader, depfile->target, true);
  buffer_append_byte(out, ':');
  bool is_guarded = (reader == &readers[0] || reader->is_only_make) && could_be_assignment(inputs);
  if (is_guarded) buffer_append_text(out, " $< $<");
  for (size_t i = 0; i < inputs.count; i++) {
    buffer_append_byte(out, ' ');
    append_name(out, reader, inputs.items[i], false);
  }
  buffer_append_byte(out, '\n');
  for (size_t i = 0; depfile->has_empty_rules && i < inputs.count; i++) {
    append_name(out, reader, inputs.items[i], true);
    buffer_append_text(out, ":\n");
  }
  return true;
}

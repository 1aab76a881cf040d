#include "aot/c/runtime.h"

#include "aot/c/text.h"
#include "base/table.h"

typedef struct {
  Span text;
  bool is_per_path, is_needed;
} Definition;

typedef struct {
  Definition *definition;
  bool is_macro;
} DefinedName;

struct Runtime {
  Arena *arena;
  Table files, names;
  Vec(Definition *) definitions; // Each after those that it needs.
  Span target;
};

static void define(Runtime *runtime, Definition *definition, Span name, bool is_macro) {
  if (span_starts_with(name, SPAN("_")) || span_starts_with(name, SPAN("TFP_"))) return;
  TableEntry *entry = table_entry(&runtime->names, name);
  if (!entry->value)
    entry->value =
        arena_copy(runtime->arena, &(DefinedName){definition, is_macro}, sizeof(DefinedName));
}

// Where a reader is in the declarations of a definition.
typedef struct {
  int braces, parentheses, conditions;
  bool is_enum, continues_directive;
  Span previous, before_previous;
} Scan;

static void scan_directive(Runtime *runtime, Definition *definition, Scan *scan, Span line) {
  bool is_continuation = scan->continues_directive;
  scan->continues_directive = span_ends_with(line, SPAN("\\"));
  if (is_continuation) return;
  Span directive = next_identifier(&line);
  scan->conditions += span_starts_with(directive, SPAN("if")) - span_is(directive, "endif");
  if (span_is(directive, "define")) define(runtime, definition, next_identifier(&line), true);
}

// Whether the token before this one is a name that is being declared at the top level.
static bool follows_name(const Scan *scan, Span token) {
  if (!scan->previous.size || !is_identifier_character(*scan->previous.data) ||
      is_digit(*scan->previous.data))
    return false;
  if (scan->braces)
    return scan->is_enum && scan->braces == 1 && !scan->parentheses &&
           strchr("{,", *scan->before_previous.data);
  if (span_is(scan->before_previous, "struct")) return span_is(token, "{");
  return !scan->parentheses && !span_is(scan->before_previous, "[") &&
         (strchr("([;=", *token.data) || span_is(token, "__attribute__")) &&
         !span_is(scan->previous, "inline");
}

static void scan_code(Runtime *runtime, Definition *definition, Scan *scan, Span line) {
  for (Span token; (token = next_token(&line)).size;) {
    if (follows_name(scan, token)) define(runtime, definition, scan->previous, false);
    if (!scan->braces && span_is(token, "enum")) scan->is_enum = true;
    if (!scan->braces && span_is(token, ";")) scan->is_enum = false;
    scan->braces += span_is(token, "{") - span_is(token, "}");
    scan->parentheses += (strchr("([", *token.data) != NULL) - (strchr(")]", *token.data) != NULL);
    scan->before_previous = scan->previous;
    scan->previous = token;
  }
}

static void split_definitions(Runtime *runtime, Span text, bool is_per_path) {
  while ((text = span_trim(text)).size) {
    Definition *definition = NEW(runtime->arena, Definition);
    const char *start = text.data;
    for (Scan scan = {0}; text.size;) {
      Span line = span_trim(span_split(&text, '\n'));
      if (!line.size && !scan.braces && !scan.conditions) break;
      if (scan.continues_directive || span_starts_with(line, SPAN("#")))
        scan_directive(runtime, definition, &scan, line);
      else scan_code(runtime, definition, &scan, line);
    }
    *definition = (Definition){span_trim(span_between(start, text.data)), is_per_path};
    vec_push(runtime->arena, &runtime->definitions, definition);
  }
}

// Recurses through the runtime's own includes.
static void read_file(Runtime *runtime, Span path) {
  const RuntimeFile *file = runtime_files;
  while (file->path && !span_is(path, file->path)) file++;
  if (!file->path || table_get(&runtime->files, path)) return;
  table_set(&runtime->files, path, runtime);
  // All that lies inside the include guard.
  Span rest = span_drop(file->text, span_find(file->text, SPAN("#define TFPREP_")));
  span_split(&rest, '\n');
  rest = span_take(rest, span_find_last_byte(rest, '#'));
  Buffer text = {.arena = runtime->arena};
  while (rest.size) {
    Span line = span_split(&rest, '\n');
    if (span_consume(&line, SPAN("#include \""))) {
      read_file(runtime, span_split(&line, '"'));
    } else if (!span_starts_with(span_trim(line), SPAN("// clang-format"))) {
      buffer_append(&text, line);
      buffer_append_byte(&text, '\n');
    }
  }
  if (span_ends_with(path, SPAN("/target.h"))) runtime->target = span_trim(buffer_span(&text));
  else split_definitions(runtime, buffer_span(&text), span_contains(path, SPAN("/vector/")));
}

Runtime *runtime_new(Arena *arena) {
  Runtime *runtime = NEW(arena, Runtime);
  *runtime = (Runtime){arena, {.arena = arena}, {.arena = arena}};
  for (const RuntimeFile *file = runtime_files; file->path; file++)
    read_file(runtime, span_of(file->path));
  return runtime;
}

// Recurses through the runtime's own calls.
bool runtime_require(Runtime *runtime, Span code) {
  bool is_per_path = false;
  for (Span word; (word = next_identifier(&code)).size;) {
    const DefinedName *name = table_get(&runtime->names, word);
    if (!name) continue;
    Definition *definition = name->definition;
    is_per_path |= definition->is_per_path;
    if (definition->is_needed) continue;
    definition->is_needed = true;
    runtime_require(runtime, definition->text);
  }
  return is_per_path;
}

void runtime_add_path_name(Runtime *runtime, Span name) {
  Definition *definition = NEW(runtime->arena, Definition);
  definition->is_per_path = definition->is_needed = true;
  define(runtime, definition, name, false);
}

void runtime_append_target(const Runtime *runtime, Buffer *out) {
  buffer_format(out, "%.*s\n\n", SPAN_ARGS(runtime->target));
}

void runtime_append(const Runtime *runtime, bool per_path, Buffer *out) {
  for (size_t i = 0; i < runtime->definitions.count; i++) {
    const Definition *definition = runtime->definitions.items[i];
    if (definition->is_needed && definition->is_per_path == per_path)
      buffer_format(out, "%.*s\n\n", SPAN_ARGS(definition->text));
  }
}

static const DefinedName *path_name(const TableEntry *entry) {
  const DefinedName *name = entry->value;
  return name->definition->is_needed && name->definition->is_per_path ? name : NULL;
}

void runtime_append_renames(const Runtime *runtime, Buffer *out) {
  for (TableEntry *entry = NULL; (entry = table_next(&runtime->names, entry));)
    if (path_name(entry) && !path_name(entry)->is_macro)
      buffer_format(out, "#define %.*s TFP_NAME(%.*s)\n", SPAN_ARGS(entry->key),
                    SPAN_ARGS(entry->key));
}

void runtime_append_undefs(const Runtime *runtime, Buffer *out) {
  for (TableEntry *entry = NULL; (entry = table_next(&runtime->names, entry));)
    if (path_name(entry)) buffer_format(out, "#undef %.*s\n", SPAN_ARGS(entry->key));
}

#include "driver/paths.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/format/number.h"
#include "base/io/input.h"
#include "proto/fields.h"
#include "proto/intake.h"
#include "proto/schema/tf_checkpoint.pb-c.h"
#include "proto/wire.h"

static const char *path_in(Arena *arena, const char *folder, const char *name) {
  const char *slash = span_ends_with(span_of(folder), SPAN("/")) ? "" : "/";
  return arena_format(arena, "%s%s%s", folder, slash, name).data;
}

static void say_choice(Arena *arena, const char *path, const char *what, const char *chosen) {
  Context *context = arena_context(arena);
  report_warning(context, location_of_file(&(Source){path}), "taking %s, %s", what,
                 quoted(context, span_of(chosen)));
}

// Checkpoints.

static bool is_state_file(const Source *source) {
  return file_kind(source->bytes) == KIND_CHECKPOINT &&
         proto_detect_form(source->bytes) == PROTO_TEXT;
}

static bool has_suffixed(Arena *arena, const char *prefix, const char *suffix) {
  return input_exists(arena_format(arena, "%s%s", prefix, suffix).data);
}

// A relative path starts at the state file. An absolute one is often that of the machine that
// trained the model, perhaps with Windows's separators, and then its files have come along.
static const char *named_checkpoint(Arena *arena, const Source *state) {
  ProtoFile file;
  if (!intake_read(arena, state, KIND_CHECKPOINT, &tf__checkpoint_state__descriptor, PROTO_TEXT,
                   &file))
    return NULL;
  const char *named =
      arena_copy_span(arena, wire_get_bytes(file.wire, CheckpointState_model_checkpoint_path)).data;
  if (!*named) {
    report_error(arena_context(arena), location_of_file(state),
                 "its model_checkpoint_path is empty, so it names no checkpoint");
    return NULL;
  }
  const char *slash = strrchr(state->name, '/'), *last_part = named;
  for (const char *at = named; *at; at++)
    if (*at == '/' || *at == '\\') last_part = at + 1;
  int folder = slash ? (int)(slash + 1 - state->name) : 0;
  const char *prefix =
      arena_format(arena, "%.*s%s", *named == '/' ? 0 : folder, state->name, named).data;
  const char *beside = arena_format(arena, "%.*s%s", folder, state->name, last_part).data;
  if (!has_suffixed(arena, prefix, ".index") && has_suffixed(arena, beside, ".index"))
    prefix = beside;
  say_choice(arena, state->name, "the checkpoint that it names", prefix);
  return prefix;
}

const char *driver_checkpoint_prefix(Arena *arena, const char *path) {
  const char *file = input_is_folder(path) ? path_in(arena, path, "checkpoint") : path;
  const char *slash = strrchr(file, '/');
  Span name = span_of(slash ? slash : file);
  if (has_suffixed(arena, path, ".index") || !input_exists(file) || input_is_folder(file) ||
      span_ends_with(name, SPAN(".index")) || span_ends_with(name, SPAN(".meta")) ||
      span_contains(name, SPAN(".data-")))
    return path;
  const Source *source = intake_decode(arena, input_open(arena, file), PROTO_DETECT);
  if (source && !source->bytes.size) {
    report_error(arena_context(arena), location_of_file(source),
                 "it is empty, so it names no checkpoint");
    return NULL;
  }
  return !source ? NULL : is_state_file(source) ? named_checkpoint(arena, source) : path;
}

// Folders.

// NULL if there is none, and then errno says why.
static const char *saved_model_in(Arena *arena, const char *folder) {
  const char *files[] = {path_in(arena, folder, "saved_model.pb"),
                         path_in(arena, folder, "saved_model.pbtxt")};
  struct stat status;
  for (size_t i = 0; i < COUNT_OF(files); i++)
    if (stat(files[i], &status) == 0) return files[i];
  return NULL;
}

static void close_listing(void *listing) {
  if (*(DIR **)listing) closedir(*(DIR **)listing);
}

// As a model server has them: folders named by numbers. One without a model is still being written,
// but one that may not be entered counts, so that an older one is not taken in its place.
static const char *newest_version(Arena *arena, const char *folder) {
  DIR **listing = NEW(arena, DIR *);
  arena_on_free(arena, close_listing, (void *)listing);
  *listing = opendir(folder);
  const char *newest = NULL;
  uint64_t highest = 0, number;
  for (const struct dirent *entry; *listing && (entry = readdir(*listing));) {
    if (!is_digit(entry->d_name[0]) || !parse_uint64(span_of(entry->d_name), &number)) continue;
    const char *version = path_in(arena, folder, entry->d_name);
    bool is_newer =
        !newest || number > highest || (number == highest && strcmp(version, newest) > 0);
    if (!is_newer || (!saved_model_in(arena, version) && errno != EACCES)) continue;
    newest = version;
    highest = number;
  }
  return newest;
}

static const char *file_in_folder(Arena *arena, const char *folder) {
  Context *context = arena_context(arena);
  const char *file = saved_model_in(arena, folder);
  if (file) return file;
  if (errno == EACCES) {
    report_system(context, folder, "enter this folder", EACCES);
    return NULL;
  }
  const char *version = newest_version(arena, folder);
  if (version) {
    input_log_add(context, folder); // A new version changes it.
    say_choice(arena, folder, "the newest version", version);
    return file_in_folder(arena, version);
  }
  file = path_in(arena, folder, "checkpoint");
  if (input_exists(file) && !input_is_folder(file)) return file;
  Diagnostic *error = report_system(context, folder, "read it as a file", EISDIR);
  report_hint(context, error,
              "a SavedModel's folder would hold saved_model.pb or saved_model.pbtxt");
  return NULL;
}

const Source *driver_open_source(Arena *arena, const char *path, ProtoForm form) {
  if (strcmp(path, "-") != 0 && input_is_folder(path)) path = file_in_folder(arena, path);
  const Source *source = path ? intake_decode(arena, input_open(arena, path), form) : NULL;
  if (!source || !is_state_file(source)) return source;
  ReportMark mark = report_mark(arena_context(arena));
  const char *prefix = named_checkpoint(arena, source);
  if (prefix && has_suffixed(arena, prefix, ".meta"))
    return intake_decode(arena, input_open(arena, arena_format(arena, "%s.meta", prefix).data),
                         form);
  report_rewind(arena_context(arena), mark);
  return source; // With no graph to go to, its reader says what it is.
}

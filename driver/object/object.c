#include "driver/object/object.h"

static bool write_text(Arena *arena, const TempFolder *folder, const char *name, Span text) {
  Rope content = {.arena = arena};
  rope_append_view(&content, text);
  return temp_folder_write(folder, name, &content);
}

bool build_objects(Arena *arena, const AotFiles *sources, const CompilerOptions *options,
                   Objects *objects) {
  Context *context = arena_context(arena);
  Arena *work = arena_new(context);
  context_begin_stage(context, "cc", 0);
  const TempFolder *folder = temp_folder_new(work);
  const Compiler *compiler = folder ? compiler_find(work, folder, options) : NULL;
  bool is_built = compiler && write_text(work, folder, OBJECT_STEM ".c", sources->source) &&
                  write_text(work, folder, OBJECT_STEM ".h", sources->header) &&
                  temp_folder_write(folder, OBJECT_STEM ".weights", &sources->weights) &&
                  write_text(work, folder, "metadata.c", SPAN("typedef int nothing;\n")) &&
                  compiler_build(compiler, OBJECT_STEM, arena, &objects->function) &&
                  compiler_build(compiler, "metadata", arena, &objects->metadata);
  arena_free(work);
  if (is_built) context_end_stage(context, 0, objects->function.size);
  return is_built;
}

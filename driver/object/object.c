#include "driver/object/object.h"

static bool write_text(Arena *arena, const Scratch *scratch, const char *name, Span text) {
  Rope content = {.arena = arena};
  rope_append_view(&content, text);
  return scratch_write(scratch, name, &content);
}

bool build_objects(Arena *arena, const AotFiles *sources, const CompilerOptions *options,
                   Objects *objects) {
  Context *context = arena_context(arena);
  Arena *work = arena_new(context);
  context_begin_stage(context, "cc", 0);
  const Scratch *scratch = scratch_new(work);
  const Compiler *compiler = scratch ? compiler_find(work, scratch, options) : NULL;
  bool is_built = compiler && write_text(work, scratch, OBJECT_STEM ".c", sources->source) &&
                  write_text(work, scratch, OBJECT_STEM ".h", sources->header) &&
                  scratch_write(scratch, OBJECT_STEM ".weights", &sources->weights) &&
                  write_text(work, scratch, "metadata.c", SPAN("typedef int nothing;\n")) &&
                  compiler_build(compiler, OBJECT_STEM, arena, &objects->function) &&
                  compiler_build(compiler, "metadata", arena, &objects->metadata);
  arena_free(work);
  if (is_built) context_end_stage(context, 0, objects->function.size);
  return is_built;
}

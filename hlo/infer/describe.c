// Shapes in messages. A loop's state can have thousands of elements, so only what matters is shown.
#include "hlo/infer/inference.h"

enum { MOST_SHOWN_ELEMENTS = 24 };

bool tuple_fits(const Shape *shape, int depth, size_t *elements) {
  if (depth < 0 || shape->element_count > *elements) return false;
  *elements -= shape->element_count;
  for (size_t i = 0; i < shape->element_count; i++)
    if (!tuple_fits(shape->elements[i], depth - 1, elements)) return false;
  return true;
}

const char *shape_summary(Arena *arena, const Shape *shape, bool with_layout) {
  size_t budget = MOST_SHOWN_ELEMENTS;
  if (!tuple_fits(shape, MOST_SHOWN_ELEMENTS, &budget))
    return arena_format(arena, "a tuple of %zu", shape->element_count).data;
  return with_layout ? shape_string_with_layout(arena, shape) : shape_string(arena, shape);
}

// Steps into the first elements that differ, if both are tuples of one length.
static bool narrow(const Shape **expected, const Shape **found, unsigned ignore, size_t *index) {
  const Shape *a = *expected, *b = *found;
  if (!shape_is_tuple(a) || !shape_is_tuple(b) || a->element_count != b->element_count)
    return false;
  for (*index = 0; *index < a->element_count; ++*index) {
    if (shape_matches(a->elements[*index], b->elements[*index], ignore)) continue;
    *expected = a->elements[*index];
    *found = b->elements[*index];
    return true;
  }
  return false;
}

const char *shape_mismatch(Arena *arena, const char *what, const Shape *expected,
                           const Shape *found, unsigned ignore) {
  if (expected == found || shape_matches(expected, found, ignore)) return NULL;
  Buffer text = {.arena = arena};
  for (size_t index = 0; narrow(&expected, &found, ignore, &index);)
    buffer_format(&text, "%s%zu", text.size ? "," : "element {", index);
  if (text.size) buffer_append_text(&text, "} of ");
  bool with_layout = shape_matches(expected, found, ignore | IGNORE_LAYOUT);
  buffer_format(&text, "%s should be %s, not %s", what, shape_summary(arena, expected, with_layout),
                shape_summary(arena, found, with_layout));
  return buffer_text(&text);
}

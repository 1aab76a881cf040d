// Finds and removes a logger's line prefixes.
#include "base/decode/log_prefix.h"

#include "base/buffer.h"

// In a pattern, `9` is one or more digits, `L` a severity, a space any run of blanks, and `F` a
// file name. The rest stands for itself.
static const char *const patterns[] = {"L9 9:9:9.9 9 F:9]", "9-9-9 9:9:9.9: L F:9]"};

static bool is_in_class(char class, char c) {
  if (class == '9') return is_digit(c);
  if (class == ' ') return c == ' ' || c == '\t';
  if (class == 'L') return c == 'I' || c == 'W' || c == 'E' || c == 'F';
  return class == 'F' ? c != ':' && !is_space(c) : c == class;
}

static size_t match(const char *pattern, Span line) {
  size_t at = 0;
  for (; *pattern; pattern++) {
    if (at == line.size || !is_in_class(*pattern, line.data[at++])) return 0;
    bool repeats = *pattern == '9' || *pattern == ' ' || *pattern == 'F';
    while (repeats && at < line.size && is_in_class(*pattern, line.data[at])) at++;
  }
  return at + (at < line.size && line.data[at] == ' ');
}

static size_t prefix_size(Span line) {
  if (!line.size || line.data[0] == ' ') return 0;
  return match(patterns[is_digit(line.data[0])], line);
}

static Span without_prefixes(Arena *arena, Span text, bool keeps_places) {
  Buffer out = {.arena = arena};
  const char *copied = text.data;
  for (Span rest = text; rest.size;) {
    Span line = span_split(&rest, '\n');
    size_t size = prefix_size(line);
    if (!size) continue;
    buffer_append(&out, span_between(copied, line.data));
    memset(buffer_reserve(&out, size), ' ', size);
    if (keeps_places) out.size += size;
    copied = line.data + size;
  }
  if (copied == text.data) return text;
  buffer_append(&out, span_between(copied, span_end(text)));
  return buffer_span(&out);
}

Span log_prefixes_strip(Arena *arena, Span text) { return without_prefixes(arena, text, false); }

Span log_prefixes_blank(Arena *arena, Span text) { return without_prefixes(arena, text, true); }

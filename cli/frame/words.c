// An argument file is split as a shell would, with no expansion: white space parts words, quotes
// join them, a backslash outside single quotes takes the next character, and # starts a comment.
#include "cli/frame/words.h"

#include "base/decode/text.h"
#include "base/io/input.h"
#include "base/limits.h"

typedef Vec(const char *) WordVec;

static bool take_continuation(Span *text) {
  return span_consume(text, SPAN("\\\n")) || span_consume(text, SPAN("\\\r\n"));
}

static Span skip_blanks(Span text) {
  while (text.size) {
    if (text.data[0] == '#') span_split(&text, '\n');
    else if (is_space(text.data[0])) text = span_drop(text, 1);
    else if (!take_continuation(&text)) break;
  }
  return text;
}

// Takes a word from the front of `rest`. NULL if a quote is left open.
static const char *take_word(Arena *arena, Span *rest) {
  Buffer word = {.arena = arena};
  char quote = 0;
  while (rest->size && (quote || !is_space(rest->data[0]))) {
    if (quote != '\'' && take_continuation(rest)) continue;
    char next = rest->data[0];
    *rest = span_drop(*rest, 1);
    if (next == '\\' && quote != '\'' && rest->size) {
      buffer_append_byte(&word, rest->data[0]);
      *rest = span_drop(*rest, 1);
    } else if (next == quote) quote = 0;
    else if (!quote && (next == '\'' || next == '"')) quote = next;
    else buffer_append_byte(&word, next);
  }
  return quote ? NULL : buffer_text(&word);
}

static bool split_file(Arena *arena, const Source *source, WordVec *words) {
  Context *context = arena_context(arena);
  const char *name = quoted(context, span_of(source->name));
  if (span_find_byte(source->bytes, '\0') != SPAN_NOT_FOUND) {
    report_usage(context, "the argument file %s is not text", name);
    return false;
  }
  for (Span rest = skip_blanks(source->bytes); rest.size; rest = skip_blanks(rest)) {
    const char *word = take_word(arena, &rest);
    if (!word) {
      report_usage(context, "a quote is left open in the argument file %s", name);
      return false;
    }
    vec_push(arena, words, word);
  }
  return true;
}

static void push_reversed(Arena *arena, WordVec *stack, Words words) {
  while (words.count--) vec_push(arena, stack, words.items[words.count]);
}

bool words_expand_files(Arena *arena, Words *words) {
  WordVec pending = {0}, done = {0};
  push_reversed(arena, &pending, *words);
  bool expands = true;
  for (int files = 0; pending.count;) {
    const char *word = vec_pop(&pending);
    expands = expands && strcmp(word, "--") != 0;
    if (!expands || word[0] != '@' || !word[1]) {
      vec_push(arena, &done, word);
      continue;
    }
    if (++files > LIMIT_ARGUMENT_FILES) {
      report_usage(arena_context(arena),
                   "more than %d argument files are read: does %s name itself?",
                   LIMIT_ARGUMENT_FILES, quoted(arena_context(arena), span_of(word + 1)));
      return false;
    }
    WordVec inner = {0};
    const Source *source = input_open(arena, word + 1);
    if (source) source = text_decode(arena, source, DECODE_ENCODING);
    if (!source || !split_file(arena, source, &inner)) return false;
    push_reversed(arena, &pending, (Words){inner.items, inner.count});
  }
  if (done.count) words->items = done.items;
  words->count = done.count;
  return true;
}

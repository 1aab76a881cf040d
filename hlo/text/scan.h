// The parser's hold on the text. HLO's tokens depend on where they stand (`0_1x2_3`, `b01f`), so
// there is no separate lexer: each rule takes the characters it expects. Between rules, `at` rests
// on the start of a token. An error is reported, and unwinds to the computation that it is in, or
// else to parser_run.
#ifndef TFPREP_HLO_TEXT_SCAN_H
#define TFPREP_HLO_TEXT_SCAN_H

#include <setjmp.h>

#include "base/table.h"
#include "hlo/ir/names.h"

// A module repeats a few shapes and values very often, so they are remembered by their text.
typedef struct {
  Span text;
  ValueKind kind;
  HloValue value;
} Known;

enum { KNOWN_COUNT = 512, LONGEST_KNOWN = 128 };

typedef struct {
  const char *at, *end;
  Context *context;
  Arena *arena;   // For what is parsed.
  Arena *scratch; // Freed by parser_run.
  HloInput input;
  int depth;
  size_t implied_bytes;  // Of constants, that the text does not spell out.
  const char *separator; // The last `// -----` that was skipped.
  HloModule *module;
  Table computations;      // By name.
  struct NameScope *scope; // The instructions that may be named.
  Vec(int64_t) ints;       // These two are stacks, for lists of a length not yet known.
  Vec(HloInstruction *) operands;
  Buffer bytes; // For one message at a time.
  Known known[KNOWN_COUNT];
  jmp_buf *escape;
  bool has_failed; // It has gone on after an error, so the module is not what was meant.
} Parser;

// Runs `rule` on `text`, which lies in input.text, and requires that it takes all of it. Returns
// false after reporting.
bool parser_run(Arena *arena, HloInput input, Span text, void (*rule)(Parser *, void *result),
                void *result);

Location parser_location(const Parser *parser, const char *at);
// For an error with hints: report it at parser_location, then give up.
_Noreturn void give_up(Parser *parser);
_Noreturn PRINTF_LIKE(3) void fail_at(Parser *parser, const char *at, const char *format, ...);
// "expected WHAT, found ..."
_Noreturn void fail_expecting(Parser *parser, const char *what);

// Around a rule that may call itself.
void descend(Parser *parser);
static inline void ascend(Parser *parser) { parser->depth--; }

// NUL at the end.
static inline char peek_at(const Parser *parser, size_t offset) {
  return (char)((size_t)(parser->end - parser->at) > offset ? parser->at[offset] : '\0');
}
static inline char peek(const Parser *parser) { return peek_at(parser, 0); }

// Of the comment that `text` starts with: 0 if there is none, SPAN_NOT_FOUND if it is never closed.
size_t comment_length(Span text);
// The closing quote of the string that opens at `at`, or NULL.
const char *closing_quote(const char *at, const char *end);

void skip_space_and_comments(Parser *parser);

// Moves to the first token at or after `to`.
static inline void move_to(Parser *parser, const char *to) {
  parser->at = to;
  if (peek(parser) == ' ') parser->at++;
  char next = peek(parser);
  if ((signed char)next <= ' ' || next == '/' || next == '#') skip_space_and_comments(parser);
}

static inline bool accept(Parser *parser, char punctuation) {
  if (peek(parser) != punctuation) return false;
  move_to(parser, parser->at + 1);
  return true;
}

_Noreturn void fail_expecting_character(Parser *parser, char punctuation);

static inline void expect(Parser *parser, char punctuation) {
  if (!accept(parser, punctuation)) fail_expecting_character(parser, punctuation);
}

// Takes `<=`, `->` or `...`.
bool accept_symbol(Parser *parser, const char *symbol);

// for (bool more = list_begin(parser, '{', '}'); more; more = list_next(parser, '}')) ...
static inline bool list_begin(Parser *parser, char open, char close) {
  expect(parser, open);
  return !accept(parser, close);
}

static inline bool list_next(Parser *parser, char close) {
  if (accept(parser, ',')) return true;
  expect(parser, close);
  return false;
}

// The slot for what starts here, chosen by the text up to the first `closer`. Sets `*is_hit` if the
// text that the slot holds, of this kind, is next.
Known *find_known(Parser *parser, ValueKind kind, char closer, bool *is_hit);

// The identifier that starts here, or an empty span.
Span peek_word(const Parser *parser);
// The first character of the token after `word`, which starts here.
char peek_after(Parser *parser, Span word);
bool accept_word(Parser *parser, const char *word);
Span parse_word(Parser *parser, const char *what);
// name = ["%"] identifier
Span parse_name(Parser *parser, const char *what);
// key = identifier "=", with no space between
Span parse_key(Parser *parser);
// A key that is one of `keys`, and not yet in the set `*seen`; returns its index.
size_t parse_key_of(Parser *parser, const char *const *keys, size_t count, unsigned *seen);

// Takes an integer and leaves `at` just past its digits, for tokens such as `3x3`.
int64_t scan_int(Parser *parser);
int64_t parse_int(Parser *parser);
int64_t parse_int32(Parser *parser);
// A number, `inf` or `nan`, with a sign. A NaN's payload, as in `nan(0x1)`, goes to `*payload`.
double parse_real(Parser *parser, uint64_t *payload);
bool parse_bool(Parser *parser);
// In double quotes, with C's escapes.
Span parse_string(Parser *parser);
int64_t parse_enum(Parser *parser, const EnumNames *names);

static inline void push_int(Parser *parser, int64_t value) {
  vec_push(parser->scratch, &parser->ints, value);
}
// Moves the integers pushed since the stack had `mark` of them into the arena.
Ints pop_ints(Parser *parser, size_t mark);
// open [integer {"," integer}] close
Ints parse_ints_between(Parser *parser, char open, char close);
static inline Ints parse_ints(Parser *parser) { return parse_ints_between(parser, '{', '}'); }

#endif

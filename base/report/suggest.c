// Nearness is edit distance, with a swap of two letters as one edit and a change of case as none.
#include "base/report/suggest.h"

enum { LONGEST_COMPARED = 64, MOST_EDITS = 3, FAR = 1000 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static bool same_letter(char a, char b) {
  return a == b || (is_letter(a) && (a | 0x20) == (b | 0x20));
}

// Node names share long scopes, so this leaves little to compare.
static void drop_shared_ends(Span *a, Span *b) {
  while (a->size && b->size && same_letter(a->data[0], b->data[0])) {
    *a = span_drop(*a, 1);
    *b = span_drop(*b, 1);
  }
  while (a->size && b->size && same_letter(a->data[a->size - 1], b->data[b->size - 1])) {
    a->size--;
    b->size--;
  }
}

static size_t edit_distance(Span a, Span b, size_t bound) {
  if (a.size > b.size + bound || b.size > a.size + bound) return FAR;
  drop_shared_ends(&a, &b);
  if (b.size > LONGEST_COMPARED) return FAR;
  size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
  for (size_t j = 0; j <= b.size; j++) rows[0][j] = j;
  for (size_t i = 1; i <= a.size; i++) {
    size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    size_t best = row[0] = i;
    for (size_t j = 1; j <= b.size; j++) {
      size_t replaced = above[j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]);
      row[j] = least(replaced, least(above[j], row[j - 1]) + 1);
      if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
        row[j] = least(row[j], two_above[j - 2] + 1);
      best = least(best, row[j]);
    }
    if (best > bound) return FAR;
  }
  return rows[a.size % 3][b.size];
}

// "Softmax" for "dense/Softmax", or the other way round.
static bool lacks_only_a_scope(Span shorter, Span longer) {
  return shorter.size && longer.size > shorter.size && span_ends_with(longer, shorter) &&
         longer.data[longer.size - shorter.size - 1] == '/';
}

void suggest_offer(Suggestions *suggestions, Span candidate) {
  Span typed = suggestions->typed;
  size_t bound = suggestions->count ? suggestions->distance : least(MOST_EDITS, typed.size / 4 + 1);
  size_t distance = edit_distance(typed, candidate, bound);
  if (distance > 1 &&
      (lacks_only_a_scope(typed, candidate) || lacks_only_a_scope(candidate, typed)))
    distance = 1;
  if (distance > bound) return;
  if (distance < suggestions->distance) suggestions->count = 0;
  suggestions->distance = distance;
  if (suggestions->count < MOST_SUGGESTIONS) suggestions->nearest[suggestions->count++] = candidate;
}

bool suggest_hint(Context *context, Diagnostic *diagnostic, const Suggestions *suggestions) {
  if (suggestions->count == 0) return false;
  Buffer names = {.arena = context->arena};
  for (size_t i = 0; i < suggestions->count; i++) {
    if (i > 0) buffer_append_text(&names, i + 1 < suggestions->count ? ", " : " or ");
    buffer_append_text(&names, quoted(context, suggestions->nearest[i]));
  }
  report_hint(context, diagnostic, "did you mean %s?", buffer_text(&names));
  return true;
}

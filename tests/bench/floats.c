// Times base/format's conversion of floats to and from text, beside the C library's, on numbers
// like a model's weights. It fails unless both give the same text and the same values.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/context.h"
#include "base/format/number.h"

enum { COUNT = 1 << 20, ROUNDS = 7, LONGEST = 32 };

static float weights[COUNT], read_back[COUNT];

static void print_by_libc(Buffer *text, float value) {
  char *to = buffer_reserve(text, LONGEST);
  int size = snprintf(to, LONGEST, "%.6g", value);
  if (strtof(to, NULL) != value) size = snprintf(to, LONGEST, "%.9g", value);
  text->size += (size_t)size;
}

static bool parse_by_libc(Span text, double *value) {
  *value = strtod(text.data, NULL);
  return true;
}

// Leaves the weights in `text`, prints the best CPU times, and returns whether they read back.
static bool measure(const char *name, void (*print)(Buffer *, float), bool (*parse)(Span, double *),
                    Buffer *text) {
  static size_t starts[COUNT + 1];
  double printing = INFINITY, parsing = INFINITY, value = 0;
  for (int round = 0; round < ROUNDS; round++) {
    text->size = 0;
    clock_t start = clock();
    for (size_t i = 0; i < COUNT; i++) {
      print(text, weights[i]);
      buffer_append_byte(text, ',');
      starts[i + 1] = text->size;
    }
    clock_t middle = clock();
    for (size_t i = 0; i < COUNT; i++) {
      Span number = {text->data + starts[i], starts[i + 1] - starts[i] - 1};
      read_back[i] = parse(number, &value) ? (float)value : NAN;
    }
    parsing = fmin(parsing, (double)(clock() - middle));
    printing = fmin(printing, (double)(middle - start));
  }
  const double nanoseconds = 1e9 / CLOCKS_PER_SEC / COUNT;
  printf("%-10s prints in %5.1f ns, parses in %5.1f ns\n", name, printing * nanoseconds,
         parsing * nanoseconds);
  for (size_t i = 0; i < COUNT; i++)
    if (read_back[i] != weights[i]) return false;
  return true;
}

int main(void) {
  Context *context = context_new();
  if (!context) return 1;
  for (size_t i = 0; i < COUNT; i++) weights[i] = (float)(0.1 * sin((double)i));
  Buffer ours = {.arena = context->arena}, theirs = ours;
  bool agree = measure("tfprep", buffer_append_float, parse_double, &ours) &&
               measure("C library", print_by_libc, parse_by_libc, &theirs) &&
               span_equal(buffer_span(&ours), buffer_span(&theirs));
  if (!agree) puts("the conversions differ");
  context_free(context);
  return !agree;
}

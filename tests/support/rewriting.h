// Cases for the passes: a module, and what it should become.
#ifndef TFPREP_TESTS_SUPPORT_REWRITING_H
#define TFPREP_TESTS_SUPPORT_REWRITING_H

#include "hlo/passes/passes.h"
#include "tests/support/fixture.h"

typedef struct {
  // Computations, or the bare instructions of one. `add_f32` and `max_f32` are there to be called,
  // and `constant({...})` is filled with numbers.
  const char *module;
  // The root as an expression, as in "add(dot(x,c),broadcast(c))": a parameter is its name, a
  // constant "c", and a broadcast scalar that scalar. A loop or a conditional shows its bodies in
  // braces, where "v0" is variable 0. A leading "*" makes it a list of counts instead, as in "*
  // dot=1 pad=0". NULL says that the passes change nothing.
  const char *expected;
  bool strict_math;
} RewriteCase;

// Checks the form of each result, that it runs as the original does, and that it is a fixed point.
void check_rewrites(Context *context, Passes passes, const RewriteCase *cases, size_t count);

#define CHECK_REWRITES(context, passes, ...)                                                       \
  do {                                                                                             \
    static const RewriteCase cases[] = {__VA_ARGS__};                                              \
    check_rewrites(context, passes, cases, COUNT_OF(cases));                                       \
  } while (0)

#endif

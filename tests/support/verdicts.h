// Tables of small HLO modules, each with the verdict that the verifier must give.
#ifndef TFPREP_TESTS_SUPPORT_VERDICTS_H
#define TFPREP_TESTS_SUPPORT_VERDICTS_H

#include "hlo/verify/verify.h"
#include "tests/support/fixture.h"

// A verdict is ACCEPTED, or part of the error, or DOUBTED(part of the warning). What is doubted
// must be accepted by default and refused when strict.
#define ACCEPTED NULL
#define DOUBTED(text) "?" text

// One instruction on the parameters a, b, c and so on, whose shapes are split by semicolons. It may
// call the computations listed in verdicts.c.
typedef struct {
  const char *parameters;
  const char *instruction;
  const char *verdict;
} InferCase;

// A module with the first `from` in it replaced by `to`.
typedef struct {
  const char *from, *to;
  const char *verdict;
} EditCase;

bool has_verdict(Context *context, const char *module, HloVerifyOptions options,
                 const char *verdict);
void assert_infer_cases(Context *context, HloVerifyOptions options, const InferCase *cases,
                        size_t count);
// The module must also be accepted as it is.
void assert_edit_cases(Context *context, HloVerifyOptions options, const char *module,
                       const EditCase *cases, size_t count);

#define DEFAULTS ((HloVerifyOptions){0})
#define ASSERT_RULES(state, options, cases)                                                        \
  assert_infer_cases(*(state), options, cases, COUNT_OF(cases))
#define ASSERT_EDITS(state, options, module, cases)                                                \
  assert_edit_cases(*(state), options, module, cases, COUNT_OF(cases))

#endif

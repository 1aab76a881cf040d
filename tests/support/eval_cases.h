// The modules of testdata/eval, whose README says how they state their right values.
#ifndef TFPREP_TESTS_SUPPORT_EVAL_CASES_H
#define TFPREP_TESTS_SUPPORT_EVAL_CASES_H

#include "hlo/eval/eval.h"

// The module of a family. It returns each checked instruction, and then its right value. If
// `arguments` is given, the entry's constants become parameters, and it gets their values.
HloModule *eval_cases(Context *context, const char *family, Literals *arguments);

// Fails the test unless the results of such a module, however it was run, are right.
void assert_eval_cases(const HloModule *cases, Literals results);

#endif

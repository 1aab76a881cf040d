// Modules for tests, to and from their forms.
#ifndef TFPREP_TESTS_SUPPORT_MODULES_H
#define TFPREP_TESTS_SUPPORT_MODULES_H

#include "hlo/write.h"
#include "tests/support/fixture.h"

// Loads `bytes`, which must outlive the result, as a file named "in". NULL if it is refused.
HloModule *try_module(Context *context, Span bytes);
// Fails the test if it is refused.
HloModule *module_of(Context *context, Span bytes);

// With a NUL after it.
Span module_bytes(HloModule *module, HloWriteOptions options);
const char *module_text(HloModule *module);

// The module that comes of writing this one in a form and loading that.
HloModule *module_by_way_of(HloModule *module, HloWriteOptions options);

void assert_contains(const char *text, const char *fragment);

#endif

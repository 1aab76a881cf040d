// Runs modules as generated C. A batch of them shares one file, and so one run of the C compiler.
//
// $TFPREP_TEST_CC is the compiler with its flags, as a shell reads them, and $TFPREP_TEST_EMULATOR
// goes before the program. With $TFPREP_TEST_KEEP, the files are left, and their folder is printed.
#ifndef TFPREP_TESTS_SUPPORT_COMPILED_H
#define TFPREP_TESTS_SUPPORT_COMPILED_H

#include "aot/options.h"
#include "hlo/eval/eval.h"

typedef struct CompiledBatch CompiledBatch;

// Of the options, only `threads`, `strict_math` and `splits_small_kernels` count.
CompiledBatch *compiled_batch_new(Arena *arena, AotOptions options);

// The module must last as long as the batch. Returns false after reporting that it is refused.
bool compiled_batch_add(CompiledBatch *batch, const char *name, const HloModule *module,
                        Literals arguments);

// The results of each module that was added, as hlo_run gives them. It fails the test if the C does
// not build without warnings, crashes, writes an argument, or gives other bits when results share
// their arguments' memory.
const Literals *compiled_batch_run(CompiledBatch *batch);
// The same, with more flags for the compiler. A batch may be run many times.
const Literals *compiled_batch_run_with(CompiledBatch *batch, const char *flags);

// A number from the environment, by which a test can be made longer or shorter.
uint64_t number_from_environment(const char *name, uint64_t otherwise);

#endif

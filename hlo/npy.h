// NumPy's .npy files, versions 1 to 3. A type that NumPy has no name for, such as bf16, is stored
// as raw elements of its size ("|V2"), which is also how ml_dtypes arrays are saved.
#ifndef TFPREP_HLO_NPY_H
#define TFPREP_HLO_NPY_H

#include "base/report/diagnostic.h"
#include "base/rope.h"
#include "hlo/ir/literal.h"

// `expected` gives raw elements their type, and may be TYPE_INVALID. The literal may share the
// source's bytes. Returns NULL after reporting.
const Literal *npy_read(Arena *arena, const Source *source, ElementType expected);

// Appends a file that holds one array. The rope shares the literal's bytes.
void npy_write(Rope *out, const Literal *array);

#endif

// The constant data of a program, as one run of bytes, and the three ways of giving it to the code.
#ifndef TFPREP_AOT_C_WEIGHTS_H
#define TFPREP_AOT_C_WEIGHTS_H

#include "aot/options.h"
#include "base/buffer.h"
#include "base/rope.h"
#include "hlo/ir/module.h"

// The bytes start with a header that tells one model's weights from another's.
enum { WEIGHTS_HEADER_BYTES = 64 };

typedef struct Weights Weights;

Weights *weights_new(Arena *arena);

// The number of a chunk that is derived from `source`: see kernel_weights. It takes no room in the
// weights until its offset is asked for, by when it must have been filled.
int64_t weights_derive(Weights *weights, const Literal *source, const char *layout, int64_t bytes,
                       void **fill);
int64_t weights_chunk_offset(Weights *weights, int64_t number);

// The offset of an array as it is. Its bytes must last as long as the weights.
int64_t weights_literal_offset(Weights *weights, const Literal *literal);

typedef struct {
  WeightsForm form; // Never WEIGHTS_AUTOMATIC or WEIGHTS_IN_OBJECT.
  Rope bytes;
  Span header;
} FinishedWeights;

// Each returns false after reporting weights that are too large for the form. The first goes by a
// module's constants, so that it can refuse before any is packed.
bool weights_may_fit(Arena *arena, const HloModule *module, WeightsForm form);
bool weights_finish(Weights *weights, WeightsForm form, FinishedWeights *finished);

// Defines `static const unsigned char *weights_start(void)`, for a form other than WEIGHTS_EXTERN.
void weights_append_definition(Buffer *out, const FinishedWeights *weights,
                               const AotOptions *options);

// A string literal that holds any bytes.
void append_bytes_literal(Buffer *out, const Rope *bytes);

#endif

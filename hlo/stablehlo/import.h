// StableHLO's portable artifacts as HLO. Shapes are inferred from the arguments, so a module with
// symbolic dimensions becomes one for the sizes that it is given.
#ifndef TFPREP_HLO_STABLEHLO_IMPORT_H
#define TFPREP_HLO_STABLEHLO_IMPORT_H

#include "hlo/build/builder.h"

bool stablehlo_is_artifact(Span bytes);

// A module whose entry is the artifact's main function. Returns NULL after reporting.
HloModule *stablehlo_load(Arena *arena, const Source *source);

// How an artifact is called from a module that must need no runtime.
typedef struct {
  Values arguments;       // Without tokens, which are made up; nor are any among the results.
  int64_t platform_index; // The first argument, unless it is negative.
  bool skips_assertions;
  // Gives a unary opcode that only the newer XLA has, in terms of others.
  Value (*expand)(HloOpcode opcode, Value x);
} StablehloCall;

// Builds the main function into the current computation. It fails as the builder does.
Values stablehlo_call(Builder *builder, Span artifact, StablehloCall call);

#endif

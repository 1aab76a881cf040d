// A pass does not edit a module. The rewriter builds a new one, callees first and an instruction at
// a time, with a map from old instructions to new values, and asks the pass what to put for each.
// The builder then drops what is dead, and orders the rest by a walk from the effects and the root.
//
// Use any of hlo/build/ to make a replacement, which inherits the metadata and the place of the old
// instruction. What is put in builder->arena lasts as long as the final module; only instructions
// and computations go when the next pass has run. builder_fail refuses the module at that place.
#ifndef TFPREP_HLO_PASSES_REWRITE_H
#define TFPREP_HLO_PASSES_REWRITE_H

#include "hlo/analysis/users.h"
#include "hlo/build/copy.h"

typedef struct Rewriter Rewriter;

// Only `name` must be given. A pass is never asked about a parameter, nor about the inside of a
// fusion or of an async-start, nor about another thread than the main one.
typedef struct {
  const char *name;
  const char *summary; // What a rewrite is, after a count: "calls inlined".

  // Whether to ask about an instruction; NULL for all. A module with none is not even copied.
  bool (*wants)(const HloInstruction *old);
  // Also ask about the irregular instructions of hlo/build/copy.h. The pass then answers for what a
  // replacement loses; if it has the wrong layout or is not dynamic, so be it.
  bool takes_irregular;

  void (*begin)(Rewriter *rewriter); // Before the first computation.
  // Before each computation that has an instruction to ask about. False has it copied unasked.
  bool (*enter)(Rewriter *rewriter, const HloComputation *old);

  // Returns a value of the old one's shape, or NULL to have it copied. To replace an instruction
  // that has an effect is to make that effect anew: each one that is built is kept.
  Value (*rewrite)(Rewriter *rewriter, const HloInstruction *old, Values operands);
  // The same for a pass that matches patterns: it is given the copy, if that has no effect.
  Value (*simplify)(Rewriter *rewriter, Value copy);
  // It has only `simplify`, and can be asked about any pure value. Neighbours in a list that are so
  // share one walk, in which they also simplify what each other makes.
  bool is_local;
  // It would hide patterns from the passes before it in a list, so it waits until they are done.
  bool waits;
} Pass;

typedef struct {
  const Pass *const *items;
  size_t count;
} Passes;

struct Rewriter {
  const HloModule *old;
  Builder *builder;
  Arena *scratch;      // Lasts until the pass ends.
  bool strict_math;    // Change no rounding, nor where a NaN or an infinity goes.
  const void *options; // What the caller gave for its own passes.
  void *state;         // The pass's own.
  size_t change_count; // Replacements so far. A pass that changes a copy in place adds to it.
  // If the module is one of several for different batch sizes, its own; else 0. They share their
  // weights, so no pass may regroup those for one size and not for another.
  int64_t batch_rows;
};

// The new value of an earlier instruction of the computation at hand.
Value rewrite_value(const Rewriter *rewriter, const HloInstruction *old);

// The new form of a computation that the one at hand may call. This pass has been through it. Give
// it to inline_computation, or cast it to Scope for value_set_callees.
HloComputation *rewrite_callee(const Rewriter *rewriter, const HloComputation *old);

// Of the old computation at hand.
const HloUsers *rewrite_users(const Rewriter *rewriter);

// Whether a pass may give a loop or a conditional callees of its own. It may not if they are
// shared, in a module where copying all such would pass the limit.
bool rewrite_may_copy_callees(const Rewriter *rewriter, const HloInstruction *old);

// The copy that the rewriter would make. To return it is no change.
Value rewrite_copy(Rewriter *rewriter, const HloInstruction *old, Values operands);

// A place for a pass to keep what it has found out about a new value. It starts as NULL.
void **rewrite_memo(Rewriter *rewriter, Value value);

// Whether at most one instruction will read a new value, going by the old ones that it stands for.
// This is for judging what a rewrite costs: it may err, so correctness must not rest on it.
bool has_one_user(Value value);

typedef struct {
  Arena *arena; // For all that lasts.
  Arena *nodes; // For the instructions and computations of the result; may be `arena`.
  bool strict_math;
  const void *options;
  int64_t batch_rows;
} RewriteOptions;

// Takes any module that verifies into the builder's form, and drops what is dead. The result shares
// all but its instructions and computations with `module`, and has no schedule.
HloModule *hlo_import(const HloModule *module, Arena *arena, Arena *nodes);

// Runs one pass, or several local ones, over what hlo_import or this function made, and adds to a
// count of changes for each. Returns `module` itself if they want none of it, and NULL after
// reporting.
const HloModule *hlo_rewrite(const HloModule *module, Passes passes, RewriteOptions options,
                             size_t *change_counts);

#endif

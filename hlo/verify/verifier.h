// What the verifier's files share. Each check returns false once it has reported a fault, and the
// driver then leaves that instruction alone, so that one mistake gives one error.
#ifndef TFPREP_HLO_VERIFY_VERIFIER_H
#define TFPREP_HLO_VERIFY_VERIFIER_H

#include <inttypes.h>

#include "base/table.h"
#include "hlo/analysis/users.h"
#include "hlo/verify/verify.h"

typedef struct {
  const HloInstruction *fusion; // The first fusion that calls it, if any.
  const HloInstruction *async;  // Likewise, the first async-start.
  bool is_loop_body;
  bool leaves_thread; // It, or something that it calls, starts work on another thread.
} ComputationRole;

typedef struct {
  Context *context;
  Arena *arena;   // Lasts for the whole run.
  Arena *scratch; // Lasts for at least one instruction.
  const HloModule *module;
  HloVerifyOptions options;
  HloBlame blame;         // All NULL unless the module was built.
  ComputationRole *roles; // By a computation's index.
  const HloUsers **users; // Likewise; see users_of.
  Table channels;         // From a channel id to the first instruction on it.
  const HloInstruction *first_all_reduce;
  bool has_buffers;
} Verifier;

// These report an error about an instruction, or about the module, and return false.
PRINTF_LIKE(3)
bool verifier_refuse(Verifier *verifier, const HloInstruction *instruction, const char *format,
                     ...);
PRINTF_LIKE(2) bool verifier_refuse_module(Verifier *verifier, const char *format, ...);

#define VERIFY(verifier, instruction, condition, ...)                                              \
  ((condition) || verifier_refuse(verifier, instruction, __VA_ARGS__))
#define VERIFY_MODULE(verifier, condition, ...)                                                    \
  ((condition) || verifier_refuse_module(verifier, __VA_ARGS__))

// `add "sum"`, for messages.
const char *instruction_label(Verifier *verifier, const HloInstruction *instruction);

static inline ComputationRole *role_of(Verifier *verifier, const HloComputation *computation) {
  return &verifier->roles[computation->index];
}
// Computed for a whole computation when first asked for.
HloInstructions users_of(Verifier *verifier, const HloInstruction *instruction);

// The first layout in `shape` that was written with something other than an order of dimensions.
const Layout *find_faulty_layout(const Shape *shape);

// calls.c: threads, fusions and what an async-start wraps.
bool verify_calls(Verifier *verifier, const HloInstruction *instruction);
bool verify_fused(Verifier *verifier, const HloInstruction *instruction);
// pairs.c: starts and their ends, and channels.
bool verify_pairing(Verifier *verifier, const HloInstruction *instruction);
bool verify_channel(Verifier *verifier, const HloInstruction *instruction);
// annotations.c
bool verify_sharding(Verifier *verifier, const HloInstruction *instruction);
bool verify_origin(Verifier *verifier, const HloInstruction *instruction);
// module.c: the entry layout, aliases and donors; the schedule.
void verify_entry(Verifier *verifier);
void verify_schedule(Verifier *verifier);
// buffers.c
bool shape_has_buffer(const Shape *shape);
// For a computation whose instructions have passed the other checks.
void verify_buffers(Verifier *verifier, const HloComputation *computation);

#endif

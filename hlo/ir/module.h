// Computations and modules. Everything is in the order of its dependencies: operands and control
// predecessors stand before an instruction, and callees before their caller. The loaders refuse
// any other order, and so any cycle; `index` lets the verifier check it of a built module.
#ifndef TFPREP_HLO_IR_MODULE_H
#define TFPREP_HLO_IR_MODULE_H

#include "base/prefetch.h"
#include "hlo/ir/instruction.h"
#include "proto/message.h"

typedef struct HloModule HloModule;

struct HloComputation {
  Span name;
  uint32_t index; // In module->computations.
  HloModule *module;
  Vec(HloInstruction *) instructions;
  HloInstruction *root;
  HloInstruction **parameters; // By number; set by hlo_computation_finish.
  size_t parameter_count;
  // The order of execution, if the module is scheduled and this computation is part of that. From
  // a proto it is any list of the computation's instructions: the verifier judges it.
  HloInstructions schedule;
  Span execution_thread; // Empty for "main".
  bool has_moved;        // A loader has put it, and its callees, on an async-start's thread.
  bool is_async_callee;  // Set by the loaders.
  bool has_effect;       // One of its instructions has; set by hlo_computation_finish.
  Span unknown_fields;
  int64_t id; // Its id in a proto, if module->has_ids.
  const char *at;
};

// For a pass over a long computation: starts to load an instruction, if there is one of this index.
PREFETCHER hlo_prefetch(const HloComputation *computation, size_t index) {
  if (index < computation->instructions.count)
    prefetch_bytes(computation->instructions.items[index], 0);
}

enum { INSTRUCTIONS_AHEAD = 16 };

typedef struct {
  Shapes parameters;
  const Shape *result;
} ProgramShape;

// What is said about running a module. Only text holds these.
typedef struct {
  int64_t replica_count;
  int64_t partition_count;
  bool alias_passthrough_params;
  Ints propagate_sharding_to_parameters; // Booleans.
  Ints propagate_sharding_to_output;
} HloConfig;

static inline bool hlo_config_is_default(const HloConfig *config) {
  return config->replica_count == 1 && config->partition_count == 1 &&
         !config->alias_passthrough_params && !config->propagate_sharding_to_parameters.count &&
         !config->propagate_sharding_to_output.count;
}

// Part of a parameter whose buffer the module may reuse.
typedef struct {
  int64_t parameter;
  Ints index;
} BufferDonor;

// How to get back a value that optimisation replaced.
typedef struct {
  Span original, replacement; // Each an encoded xla.OriginalArrayProto.
  HloModule *module;          // NULL if the two are equal.
} Recovery;

// What a module was read from. All NULL for one that was built.
typedef struct {
  const Source *source;
  const char *text;       // The source's bytes, or a copy with log prefixes blanked out.
  const ProtoFile *proto; // In place of `text`.
  bool is_bytecode;       // Or it is a portable artifact of StableHLO.
} HloInput;

struct HloModule {
  Arena *arena; // Holds the module and all that is in it.
  Span name;
  Vec(HloComputation *) computations;
  HloComputation *entry;
  ProgramShape entry_layout; // As declared; hlo_module_finish derives one that is missing.
  HloConfig config;
  bool is_scheduled;
  Vec(Alias) aliases;
  Vec(BufferDonor) donors;
  FrontendAttributes frontend_attributes;
  Vec(Recovery) recoveries;
  HloInput input;
  const char *at;

  // Encoded messages and fields that are carried along, not interpreted.
  Span stack_frames;      // xla.StackFrameIndexProto
  Span other_fields;      // Of HloModuleProto, with no text form.
  Span buffer_assignment; // xla.BufferAssignmentProto; `data` is NULL if there is none.
  Span wrapper_fields;    // Unknown fields of HloProto.
  Span snapshot_fields;   // An HloSnapshot's arguments, result and platform.

  bool has_ids;                       // It came from a proto, whose ids are kept.
  bool has_unknown_fields;            // In a computation or an instruction.
  bool has_unique_names;              // No name is known to repeat across computations.
  const HloInstruction *first_elided; // With `{...}` for a literal, if any.
};

HloModule *hlo_module_new(Arena *arena, Span name);
// A computation for `module`, which does not list it yet. `name` may be empty.
HloComputation *hlo_computation_new(HloModule *module, Span name);
void hlo_computation_append(HloComputation *computation, HloInstruction *instruction);
// Indexes the parameters, takes the last instruction as the root if none is set, and lists the
// computation in its module. Returns NULL, or else the first parameter whose number is repeated or
// leaves a gap. May be called again after a change.
const HloInstruction *hlo_computation_finish(HloComputation *computation);

// Whether it, or anything that it calls, does more than give a result. Such an instruction runs
// even if nothing reads it, and is never folded, merged or moved past another.
bool hlo_has_effect(const HloInstruction *instruction);

// Completes a built module, once: sets the entry and its layout, and names every instruction and
// computation NAME.N, from the name that it has, if any, and a number that is its own.
void hlo_module_finish(HloModule *module, HloComputation *entry);
size_t hlo_instruction_count(const HloModule *module);
// For each computation, whether a fusion calls it.
bool *hlo_find_fused(Arena *arena, const HloModule *module);
// The shapes of a computation's parameters and root.
ProgramShape hlo_program_shape(const HloComputation *computation);
// The place in the input of an instruction's, a computation's or the module's `at`.
Location hlo_locate(const HloModule *module, const char *at);
// Puts zeros in place of every `{...}`. Returns NULL, or else a constant too large for that.
const HloInstruction *hlo_module_zero_elided(HloModule *module);

#endif

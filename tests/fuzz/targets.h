// The fuzz targets. Each takes any bytes through a reader and what follows it. Beside a crash, a
// finding is a refusal with no error, memory running out, or output that we cannot read ourselves.
#ifndef TFPREP_TESTS_FUZZ_TARGETS_H
#define TFPREP_TESTS_FUZZ_TARGETS_H

#include "hlo/ir/module.h"
#include "proto/message.h"

// Generated from inputs.proto.
extern const ProtobufCMessageDescriptor fuzz__lowering__descriptor, fuzz__folder__descriptor;
enum { LOWERING_CONFIG = 1, LOWERING_GRAPH };
enum { FOLDER_MODEL = 1, FOLDER_HEADER, FOLDER_ENTRY, FOLDER_SHARD, FOLDER_BLOCK, FOLDER_INDEX };
enum { ENTRY_KEY = 1, ENTRY_VALUE };

// One input's way through a target.
typedef struct {
  Context *context;
  Arena *arena;
  const Source *source;
  const char *finding; // The first, or NULL.
} Trial;

typedef Vec(Span) Seeds;

typedef struct {
  const char *name;
  void (*run)(Trial *trial);
  void (*add_seeds)(Arena *arena, Seeds *seeds);
  ProtoType type;   // Of its binary inputs, or NULL.
  bool stays_valid; // Its reader is another target's job, so no mutation should break the message.
} FuzzTarget;

extern const FuzzTarget fuzz_targets[];
extern const size_t fuzz_target_count;

// NULL if there is none.
const FuzzTarget *fuzz_find_target(const char *name);

// What the input shows to be wrong, in the context's arena, or NULL.
const char *fuzz_try(Context *context, const FuzzTarget *target, Span input);

// For the targets. Each takes whether a step succeeded, and returns that.
bool trial_may_refuse(Trial *trial, bool succeeded, const char *step);
bool trial_must_pass(Trial *trial, bool succeeded, const char *step);

// Output as the next input.
const Source *trial_source(Trial *trial, const Rope *written);

// Writes a verified module in each form, and loads and verifies what was written.
void try_round_trips(Trial *trial, HloModule *module);

void try_config(Trial *trial);
void try_graph(Trial *trial);
void try_lower(Trial *trial);
void try_saved(Trial *trial);
void try_hlo(Trial *trial);
void try_stablehlo(Trial *trial);
void try_run(Trial *trial);
void try_compile(Trial *trial);
void try_npy(Trial *trial);

// Each makes seeds from testdata/.
void seed_configs(Arena *arena, Seeds *seeds);
void seed_graphs(Arena *arena, Seeds *seeds);
void seed_lowerings(Arena *arena, Seeds *seeds);
void seed_folders(Arena *arena, Seeds *seeds);
void seed_artifacts(Arena *arena, Seeds *seeds);
void seed_hlo_texts(Arena *arena, Seeds *seeds);
void seed_hlo_protos(Arena *arena, Seeds *seeds);
void seed_programs(Arena *arena, Seeds *seeds);
void seed_arrays(Arena *arena, Seeds *seeds);

typedef Vec(const Source *) Sources;

// The files under testdata/ that match a shell pattern.
Sources testdata_files(Arena *arena, const char *pattern);

#endif

// Loads modules from text, protos or StableHLO. What is loaded points into the source, which must
// last as long as the arena. Each function returns NULL or false after reporting.
#ifndef TFPREP_HLO_LOAD_H
#define TFPREP_HLO_LOAD_H

#include "hlo/ir/group.h"
#include "hlo/verify/verify.h"

// StableHLO is written as text, and read as bytecode, which only its content tells.
typedef enum {
  HLO_FORM_DETECT,
  HLO_FORM_PB,
  HLO_FORM_PBTXT,
  HLO_FORM_TEXT,
  HLO_FORM_STABLEHLO
} HloForm;

// The counts that are not zero override each module's config, and then the hook may edit it. All
// zeros is the default.
typedef struct {
  HloForm form;
  int64_t replica_count, partition_count;
  void (*edit_config)(HloConfig *config, void *state);
  void *state;
} HloLoadOptions;

// All the modules of a file: one, several split by `// -----`, or a group.
HloGroup *hlo_load_group_unverified(Arena *arena, const Source *source, HloLoadOptions options);
HloGroup *hlo_load_group(Arena *arena, const Source *source, HloLoadOptions options,
                         HloVerifyOptions checks);

// The file must hold one module. hlo_only_module gives NULL for NULL.
HloModule *hlo_only_module(const HloGroup *group);
HloModule *hlo_load_unverified(Arena *arena, const Source *source, HloLoadOptions options);
HloModule *hlo_load(Arena *arena, const Source *source, HloLoadOptions options,
                    HloVerifyOptions checks);

// What the entry computation takes and gives.
typedef struct {
  Span module_name;
  ProgramShape shape;
  const Span *parameter_names;
} HloSignature;

HloSignature hlo_signature(const HloModule *module);
// A proto needs only its program shape for this.
bool hlo_load_signature(Arena *arena, const Source *source, HloForm form, HloSignature *signature);

#endif

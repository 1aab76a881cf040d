// One piece of HLO text on its own, such as a shape or a sharding.
#ifndef TFPREP_HLO_FRAGMENT_H
#define TFPREP_HLO_FRAGMENT_H

#include "hlo/load.h"

typedef enum {
  FRAGMENT_SHAPE,
  FRAGMENT_SHARDING,
  FRAGMENT_WINDOW,
  FRAGMENT_CONV_DIMS,
  FRAGMENT_PADDING,
  FRAGMENT_REPLICA_GROUPS,
  FRAGMENT_FRONTEND_ATTRIBUTES,
  FRAGMENT_PARAMETER_REPLICATION,
  FRAGMENT_KIND_COUNT
} FragmentKind;

typedef struct {
  FragmentKind kind;
  HloValue value;
} Fragment;

// As the command line spells it: "conv-dims".
const char *fragment_kind_name(FragmentKind kind);

// The source must hold the fragment and nothing more. Returns false after reporting.
bool fragment_parse(Arena *arena, const Source *source, FragmentKind kind, Fragment *fragment);

// Appends its canonical text, with no newline; or its proto. Returns false after reporting.
bool fragment_write(Rope *out, const Fragment *fragment, HloForm form);

#endif

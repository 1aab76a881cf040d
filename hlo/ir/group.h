// Modules that are compiled together, or that share a file.
#ifndef TFPREP_HLO_IR_GROUP_H
#define TFPREP_HLO_IR_GROUP_H

#include "hlo/ir/module.h"

typedef struct {
  Arena *arena;
  Span name; // Empty if the modules only share a file.
  Vec(HloModule *) modules;
} HloGroup;

static inline void hlo_group_append(HloGroup *group, HloModule *module) {
  vec_push(group->arena, &group->modules, module);
}

// Whether it is written as a group, and not as its one module.
static inline bool hlo_is_group(const HloGroup *group) {
  return group->name.size || group->modules.count != 1;
}

#endif

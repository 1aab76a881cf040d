// A branch that a constant rules out must not keep a variable from being frozen, as the training
// branch of a batch normalisation would.
#ifndef TFPREP_TF2XLA_FREEZE_BRANCHES_H
#define TFPREP_TF2XLA_FREEZE_BRANCHES_H

#include "tf2xla/model.h"

// Where a condition of the graph itself is constant, makes an If call the branch that it takes,
// and a Merge take only the input that arrives. Pruning then drops the other branch. The model
// must have been pruned already, so that no constant is also a feed.
void fold_constant_branches(const Model *model);

#endif

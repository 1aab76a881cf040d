// Drops all that cannot reach what is wanted, in this call or a later one: the branches that
// constants rule out, the writes to state that nothing wanted reads, and what only those need.
#ifndef TFPREP_TF2XLA_FREEZE_TRIM_H
#define TFPREP_TF2XLA_FREEZE_TRIM_H

#include "graph/node_draft.h"
#include "tf2xla/freeze/effects/effects.h"

// Another op for a node that takes a resource, with one of the node's inputs left out.
typedef struct {
  Span function; // Its outputs must have the node's names. NULL data to leave the node as it is.
  size_t unused_input;
} Substitute;

typedef struct {
  // The tensors that are wanted, or with CONTROL_PORT, the nodes that must stay. So are the last
  // contents of each resource that is marked as live beforehand.
  EdgeVec wanted;
  Substitute (*substitute)(void *state, Site site); // Asked once for each such node that stays.
  void *state;
} TrimOptions;

// Edits the graph that the effects were found in, and adds the functions that it then calls. What
// is dropped leaves a NoOp where it ordered other nodes. Afterwards only the effects' resources
// are of use. One that is not live may still be passed around, but is never read or written.
void trim(Graph *graph, Effects *effects, TrimOptions options);

#endif

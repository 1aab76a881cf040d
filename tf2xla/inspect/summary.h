// What `inspect` tells of a graph.
#ifndef TFPREP_TF2XLA_INSPECT_SUMMARY_H
#define TFPREP_TF2XLA_INSPECT_SUMMARY_H

#include "graph/saved/meta_graph.h"
#include "tf2xla/inspect/guess.h"

typedef struct {
  Span name;
  size_t count;
} Tally;

typedef Vec(Tally) Tallies; // The most frequent first.

// Counts take in the nodes of functions too, but for `node_count`.
typedef struct {
  int64_t producer, min_consumer;
  size_t node_count;
  uint64_t weight_bytes; // That constants hold, once expanded.
  Tallies ops, devices, shardings;
  Tallies functions; // With their numbers of nodes.
  Signatures signatures;
  Guess guess;
} Summary;

Summary summarise(const MetaGraph *meta);

void summary_print(const Summary *summary, Buffer *out);
void summary_print_json(const Summary *summary, Buffer *out);

#endif

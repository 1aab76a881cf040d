// A graph with what TensorFlow saves beside it: its signatures, and how it is restored.
#ifndef TFPREP_GRAPH_SAVED_META_GRAPH_H
#define TFPREP_GRAPH_SAVED_META_GRAPH_H

#include "graph/traversal.h"
#include "graph/value/data_type.h"
#include "graph/value/tensor_shape.h"

typedef struct {
  Graph *graph;
  Span wire;              // The MetaGraphDef; empty for a plain GraphDef.
  const char *checkpoint; // The prefix of a SavedModel's own, else NULL.
} MetaGraph;

// Whether `path` has the name that a SavedModel gives its file.
bool is_saved_model_file(const char *path);

// `tags` is a list with commas, or NULL for the only graph or else the one tagged "serve". The ops
// that the model describes and `ops` lacks are added to it. Each returns false after reporting.
bool saved_model_read(Arena *arena, const Source *source, const char *tags, OpRegistry *ops,
                      MetaGraph *meta);

// Reads a MetaGraphDef, such as a checkpoint's .meta file.
bool meta_graph_read(Arena *arena, const Source *source, OpRegistry *ops, MetaGraph *meta);

// Whether it was saved from objects, as TensorFlow 2 does, and not from a session.
bool meta_graph_has_objects(const MetaGraph *meta);

// The node that restores the variables, or NO_NODE.
NodeId meta_graph_restore_op(const MetaGraph *meta);

// The nodes that a loader runs afterwards, as control edges: the init op, or if there is none, the
// tables' initialisers.
EdgeVec meta_graph_init_ops(const MetaGraph *meta);

// The files in a SavedModel's folder, as a table from a node's name to the path that a loader feeds
// it, a C string.
Table meta_graph_assets(const MetaGraph *meta);

typedef struct {
  Span key;
  Span tensor; // "node:port"; empty for a sparse or a composite one.
  DataType type;
  TensorShape shape;
} SignatureTensor;

typedef Vec(SignatureTensor) SignatureTensors;

typedef struct {
  Span key;
  SignatureTensors inputs, outputs; // In the order of their keys.
} Signature;

typedef Vec(Signature) Signatures;

// Those that can be called, in the order of their keys.
Signatures meta_graph_signatures(const MetaGraph *meta);

// `key` may be NULL for "serving_default", or else the only one. Returns false after reporting.
bool meta_graph_find_signature(const MetaGraph *meta, const char *key, Signature *signature);

#endif

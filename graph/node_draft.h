// A NodeDef taken apart, to edit or to write from nothing.
#ifndef TFPREP_GRAPH_NODE_DRAFT_H
#define TFPREP_GRAPH_NODE_DRAFT_H

#include "graph/value/attr.h"

typedef struct {
  Arena *arena;
  Span name, op, device;
  Vec(Span) inputs;
  Vec(MapEntry) attrs; // Each value is an AttrValue.
  Vec(Span) other_fields;
} NodeDraft;

NodeDraft *draft_new(Arena *arena, Span name, const char *op);

// All of a node but its full type, which an edit could make untrue.
NodeDraft *draft_of(Arena *arena, const Node *node);

void draft_add_input(NodeDraft *draft, Span input);

// Puts a data input at `index`, ahead of any control inputs there.
void draft_insert_input(NodeDraft *draft, size_t index, Span input);

// The attr's value; ATTR_NONE if the draft has none of that name.
Attr draft_attr(const NodeDraft *draft, const char *name);
void draft_drop_attr(NodeDraft *draft, const char *name);
void draft_set_attr(NodeDraft *draft, const char *name, Span value);

// These set an attr whose AttrValue has one field: `kind` says which.
void draft_set_number(NodeDraft *draft, const char *name, AttrKind kind, int64_t value);
void draft_set_bytes(NodeDraft *draft, const char *name, AttrKind kind, Span value);

// Makes the draft a Const of one int32 or bool, and keeps only its control inputs.
void draft_make_scalar(NodeDraft *draft, DataType type, int32_t value);

Span draft_wire(const NodeDraft *draft);

#endif

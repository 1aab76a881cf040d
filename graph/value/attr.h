// Attr values, read in place.
#ifndef TFPREP_GRAPH_VALUE_ATTR_H
#define TFPREP_GRAPH_VALUE_ATTR_H

#include "graph/graph.h"
#include "graph/value/data_type.h"
#include "proto/wire.h"

// These are AttrValue's field numbers.
typedef enum {
  ATTR_NONE,
  ATTR_LIST,
  ATTR_STRING,
  ATTR_INT,
  ATTR_FLOAT,
  ATTR_BOOL,
  ATTR_TYPE,
  ATTR_SHAPE,
  ATTR_TENSOR,
  ATTR_PLACEHOLDER,
  ATTR_FUNC,
} AttrKind;

// The members that its kind does not use are zero.
typedef struct {
  AttrKind kind;
  int64_t integer; // An int, a bool or a type.
  float real;
  Span bytes; // A string, or the message of a list, shape, tensor or func.
  Span wire;  // The whole AttrValue; its data is NULL if the attr is absent.
} Attr;

Attr attr_read(Arena *arena, Span wire);

// One entry of a map from strings to messages.
typedef struct {
  Span key, value;
} MapEntry;

MapEntry map_entry_read(Arena *arena, Span wire);

// The attr in a message's map of attrs, such as NodeDef_attr. The last of a name wins.
Attr attr_find(Arena *arena, Span message, uint32_t field_number, Span name);

// The node's own attr, else its op's default, else ATTR_NONE.
Attr node_attr(const Graph *graph, const Node *node, const char *name);

// The items of a list that are of one kind.
typedef struct {
  AttrKind kind;
  WireScalars items;
} AttrItems;

AttrItems attr_items(Attr list, AttrKind kind);
bool attr_next_item(AttrItems *items, Attr *item);
size_t attr_count_items(Attr list, AttrKind kind);

// Each appends one entry of a NodeDef's attrs. `value` is an AttrValue.
void attr_put(Buffer *node, Span name, Span value);
void attr_put_type(Buffer *node, const char *name, DataType type);

// The same, with the AttrValue's fields appended between the two calls.
typedef struct {
  size_t entry, value;
} AttrMark;

AttrMark attr_begin(Buffer *node, Span name);
void attr_end(Buffer *node, AttrMark mark);

#endif

// A checkpoint's index file: a sorted table in LevelDB's format.
#ifndef TFPREP_GRAPH_SAVED_SORTED_TABLE_H
#define TFPREP_GRAPH_SAVED_SORTED_TABLE_H

#include "base/report/diagnostic.h"
#include "base/table.h"

// Fills `entries` from each key to a Span that views its value, with every block's checksum
// verified. Returns false after reporting.
bool sorted_table_read(const Source *source, Table *entries);

// Unpacks a block. Returns false if `packed` is not valid. The result is at most 22 times as large.
bool snappy_unpack(Arena *arena, Span packed, Span *result);

#endif

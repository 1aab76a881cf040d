// A checkpoint's index file: a sorted table in LevelDB's format.
#ifndef TFPREP_GRAPH_SAVED_SORTED_TABLE_H
#define TFPREP_GRAPH_SAVED_SORTED_TABLE_H

#include "base/report/diagnostic.h"
#include "base/table.h"

// Fills `entries` from each key to a Span that views its value, with every block's checksum
// verified. Returns false after reporting.
bool sorted_table_read(const Source *source, Table *entries);

#endif

// Lookup tables with integer keys, as functions of ordinary ops that hold the entries as constants.
#ifndef TFPREP_TF2XLA_FREEZE_TABLES_H
#define TFPREP_TF2XLA_FREEZE_TABLES_H

#include "tf2xla/freeze/evaluate.h"
#include "tf2xla/freeze/trim.h"

// The functions that a table's readers call. A name is empty until some reader does.
typedef struct {
  Node node;
  Span find, size;
} FrozenTable;

// Whether it is a table whose keys are integers, and whose values are numbers.
bool table_holds_numbers(const Graph *graph, const Node *table);

// A scalar's, if the table's op has no such attr.
TensorShape table_value_shape(const Graph *graph, const Node *table);

// For a node that reads the table: names the function to call instead.
Substitute table_substitute(Graph *graph, FrozenTable *table, const Node *reader);

// Adds the functions that have been named. The keys ascend.
void table_add_functions(Graph *graph, const FrozenTable *table, DenseTensor keys,
                         DenseTensor values);

// For a node that fills a table from a text file, which must be among the paths of `assets`: adds a
// function that takes the table and fills it likewise. Returns its name, or NULL data after
// reporting.
Span table_text_function(Graph *graph, Site site, const Table *assets);

#endif

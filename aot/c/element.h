// Writes the statements that compute one element of an instruction in a fusion, or one vector of
// them. Data movement only changes the index at which its operand is asked for.
#ifndef TFPREP_AOT_C_ELEMENT_H
#define TFPREP_AOT_C_ELEMENT_H

#include "aot/c/nest.h"

typedef struct {
  const char *text; // A name or a literal; NULL for what has no vector form.
  LoopLevel *level; // The outermost in which it can be used.
  bool is_vector;
  bool is_assembled; // A vector whose lanes were computed one by one.
} Element;

// One application of a computation: the fusion's own, or a reducer's.
typedef struct {
  LoopLevel *level;         // Its statements go here, or deeper.
  const Element *arguments; // NULL for the fusion, whose parameters are arrays.
  Table known;              // The elements so far, by instruction and index.
} Application;

typedef struct {
  Nests nests;
  Application *application;
  const HloInstruction *stored; // One whose value is in output 0 already, or NULL.
  Index output;                 // Where the element that is being computed will go.
  bool *is_read_elsewhere;      // For each parameter: whether at any index but that.
} ElementWriter;

// An index with lanes is only for a type that has vectors. The result may then still be a scalar,
// which all the lanes share.
Element element_at(ElementWriter *writer, const HloInstruction *instruction, Index index);

// The same for each array of a tuple, or for the one array.
const Element *elements_at(ElementWriter *writer, const HloInstruction *instruction, Index index);

// Runs a scalar computation, with its statements in `level`.
const Element *apply_computation(ElementWriter *writer, LoopLevel *level,
                                 const HloComputation *computation, const Element *arguments);

// Gives an expression a name.
Element element_declare(ElementWriter *writer, LoopLevel *level, ElementType type, bool is_vector,
                        const char *expression);

// The text of an element, made a vector if one is wanted.
const char *element_text(ElementWriter *writer, Element element, ElementType type, bool as_vector);

Element element_literal(ElementWriter *writer, ElementType type, double value);

// The start of a dynamic slice, as an offset in the array that is sliced.
Index dynamic_start(ElementWriter *writer, HloInstruction *const *starts, Ints dims, Ints sizes);

// index_map and index_coordinate, for the current application.
Index mapped_index(ElementWriter *writer, Index index, Ints dims, const int64_t *strides);
Index coordinate_of(ElementWriter *writer, Index index, Ints dims, size_t axis);

// reduction.c: for reduce, reduce-window, dot and convolution. NULL if there is no vector form.
const Element *reduction_at(ElementWriter *writer, const HloInstruction *instruction, Index index);

#endif

// A place in a module, which moves back from a value to where it was computed. It passes through
// tuples, calls, reshapes, transposes and broadcasts, and keeps account of what they do to one row.
// That hides the differences between the modules for a batch of 1 and of more, where the builder
// has dropped what had nothing to move.
#ifndef TFPREP_HLO_ROWS_CURSOR_H
#define TFPREP_HLO_ROWS_CURSOR_H

#include "base/table.h"
#include "hlo/rows/axes.h"

// A computation, as one caller runs it. The entry's is NULL.
typedef struct CallFrame {
  const struct CallFrame *parent;
  const HloInstruction *caller;
  size_t slot; // Among the caller's callees.
} CallFrame;

// It has no padding, and equal ones have equal bytes.
typedef struct {
  const CallFrame *frame;
  const HloInstruction *instruction;
  size_t leaf;   // Which of its arrays, with tuples flattened.
  int64_t rows;  // In this module.
  int64_t inner; // See axes.h. It is 0 when there is one row.
  // How the place where the cursor started reads a row of this array: pairs of a count and a
  // stride, the innermost first. NULL for each element once and in order.
  const Ints *view;
} RowCursor;

// Holds one copy of each frame, view and known value.
typedef struct {
  Arena *arena;
  Table frames, views, values;
} RowCursors;

static inline RowCursors row_cursors_new(Arena *arena) {
  return (RowCursors){arena, {.arena = arena}, {.arena = arena}, {.arena = arena}};
}

const Shape *cursor_shape(const RowCursor *cursor);

// At an operand of the cursor's instruction; at the same array of a callee's result; and at the
// same array of the instruction that calls its frame.
RowCursor cursor_at_operand(RowCursor cursor, size_t operand, int64_t inner);
RowCursor cursor_in_callee(RowCursors *cursors, RowCursor cursor, size_t slot);
RowCursor cursor_at_caller(RowCursor cursor);

// Moves back by one instruction, and returns false if it is at one that it cannot pass.
bool cursor_step(RowCursors *cursors, RowCursor *cursor);

// Moves back as far as it can.
RowCursor cursor_trace_back(RowCursors *cursors, RowCursor cursor);

// The cursor's array, if it is a constant or is small and made from constants, as a size that is
// taken from a shape is. Else NULL.
const Literal *cursor_value(RowCursors *cursors, RowCursor cursor);

#endif

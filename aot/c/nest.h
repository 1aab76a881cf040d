// Loop nests, and positions in arrays as affine functions of their variables.
//
// A position is one row-major offset, so a reshape costs nothing. A nest starts as a single flat
// loop. When some offset must be divided, the loop is split at that factor and the nest is written
// again, so it ends with just the loops that its broadcasts and transposes need.
//
// Each loop keeps its own text until it is closed, so a statement can go into any loop that is
// open. It goes into the outermost one that has all that it depends on.
#ifndef TFPREP_AOT_C_NEST_H
#define TFPREP_AOT_C_NEST_H

#include "aot/c/kernel.h"
#include "aot/fuse/cost.h"
#include "base/table.h"

typedef struct LoopLevel {
  struct LoopLevel *parent;
  int depth;
  const char *header; // Such as "for (...)"; NULL for the code outside all loops.
  bool may_unroll;    // It has a few iterations, whose number is a constant.
  Buffer code;
} LoopLevel;

typedef struct LoopPlan LoopPlan;

typedef struct {
  const char *name;
  int id;
  int64_t extent; // Its values lie from 0 up to this.
  LoopLevel *level;
  const char *lane_count; // If it steps by whole vectors: how many lanes are in use.
  LoopPlan *plan;         // If its loop can be split,
  int64_t stride;         // and its step in that nest's flat position.
} IndexVariable;

typedef struct {
  const IndexVariable *variable;
  int64_t factor;
} IndexTerm;

typedef struct {
  int64_t constant;
  const IndexTerm *terms; // In the order of their variables' ids.
  size_t count;
  bool is_irregular; // It is not affine in the lanes of a vector, and so has no value.
} Index;

typedef struct {
  Kernel *kernel;
  Table plans;     // What earlier attempts have learnt about each nest.
  bool must_retry; // This attempt has learnt more.
  bool has_split;  // That includes where to split a loop.
  Table variables; // Those that are computed, by their expression.
  int variable_count;
} Nests;

typedef struct {
  const void *owner; // With `part`, it names the nest from one attempt to the next.
  size_t part;
  int64_t count;
  bool may_vectorize;
  bool has_costly_math; // Vectors pay even if their elements must be moved singly.
  bool is_shared;       // The kernel's parts each take some of the outermost loop.
  bool is_long_sum;     // A long loop is to run in chunks, each for a partial sum.
  int64_t row_length;   // A factor of `count` at which to split before any other, or 0.
  // Unless NULL, C expressions for the only positions that are wanted. Nothing may then divide
  // the position, since such a nest cannot be split.
  const char *begin, *end;
} NestRequest;

// Opens loops over `count` positions inside `*level`, which becomes the innermost.
Index nest_open(Nests *nests, LoopLevel **level, NestRequest request);

// Has the next attempt write the nest of this vector variable without vectors, unless this one
// has asked for a split, which may be the cure.
void nest_forbid_vectors(Nests *nests, const IndexVariable *lane);

// Opens one loop, from `begin` up to `end`, whose variable stays below `extent`.
IndexVariable *loop_level_open(Nests *nests, LoopLevel **level, const char *begin, const char *end,
                               int64_t extent);

// Opens a loop over the lanes of a vector variable that are in use, and returns the value that the
// variable has in each.
Index lane_loop_open(Nests *nests, LoopLevel **level, const IndexVariable *vector);

// Closes the loops from `inner` outwards, until `outer` is the innermost.
void loop_levels_close(LoopLevel *inner, const LoopLevel *outer);

PRINTF_LIKE(2) void level_line(LoopLevel *level, const char *format, ...);

static inline LoopLevel *deeper_level(LoopLevel *a, LoopLevel *b) {
  return a->depth >= b->depth ? a : b;
}

// Declares a variable for an expression whose value lies from 0 up to `extent`.
Index index_declare(Nests *nests, LoopLevel *level, const char *expression, int64_t extent);

Index index_of(Nests *nests, const IndexVariable *variable);

// a + factor * b
Index index_plus(Nests *nests, Index a, Index b, int64_t factor);

// The sum of each coordinate of position `index` in `dims`, times its stride.
Index index_map(Nests *nests, LoopLevel *outermost, Index index, Ints dims, const int64_t *strides);
Index index_coordinate(Nests *nests, LoopLevel *outermost, Index index, Ints dims, size_t axis);

void index_divide(Nests *nests, LoopLevel *outermost, Index index, int64_t divisor, Index *quotient,
                  Index *remainder);

// The term whose variable steps by vectors, or NULL.
const IndexTerm *index_lane_term(Index index);

// The level of its innermost variable, or `outermost` if that is deeper.
LoopLevel *index_level(Index index, LoopLevel *outermost);

bool index_equal(Index a, Index b);
const char *index_text(Nests *nests, Index index);

// Row-major, with room for one more.
int64_t *dense_strides(Arena *arena, Ints dims);

#endif

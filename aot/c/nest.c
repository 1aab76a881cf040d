#include "aot/c/nest.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/format/number.h"

enum {
  SHORTEST_VECTOR_LOOP = 4,
  LONGEST_UNROLLED_BODY = 512, // Bytes of text.
  LONGEST_SUM = 1024, // Terms in one partial sum, unless there would be more sums than that.
};

struct LoopPlan {
  Vec(int64_t) cuts; // The count, the stride of each loop, and so at last 1. Each divides the last.
  bool is_scalar;
};

static Arena *arena_of(const Nests *nests) { return nests->kernel->arena; }

void level_line(LoopLevel *level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_append(&level->code, arena_vformat(level->code.arena, format, arguments));
  va_end(arguments);
  buffer_append_byte(&level->code, '\n');
}

static IndexVariable *new_variable(Nests *nests, const char *stem, int64_t extent) {
  IndexVariable *variable = NEW(arena_of(nests), IndexVariable);
  *variable = (IndexVariable){kernel_name(nests->kernel, stem), nests->variable_count++, extent};
  return variable;
}

static void open_loop(Nests *nests, LoopLevel **level, IndexVariable *variable, const char *begin,
                      const char *end, const char *step) {
  const char *name = variable->name;
  LoopLevel *inner = NEW(arena_of(nests), LoopLevel);
  *inner = (LoopLevel){*level, (*level)->depth + 1, .code = {.arena = arena_of(nests)}};
  inner->header = kernel_text(nests->kernel, "for (ptrdiff_t %s = %s; %s < %s; %s%s)", name, begin,
                              name, end, name, step);
  *level = variable->level = inner;
}

IndexVariable *loop_level_open(Nests *nests, LoopLevel **level, const char *begin, const char *end,
                               int64_t extent) {
  IndexVariable *variable = new_variable(nests, "i", extent);
  open_loop(nests, level, variable, begin, end, "++");
  return variable;
}

Index lane_loop_open(Nests *nests, LoopLevel **level, const IndexVariable *vector) {
  const IndexVariable *lane = loop_level_open(nests, level, "0", "LANES", MOST_LANES);
  (*level)->may_unroll = true;
  if (strcmp(vector->lane_count, "LANES") != 0)
    level_line(*level, "if (%s >= %s) break;", lane->name, vector->lane_count);
  const char *value = kernel_text(nests->kernel, "%s + %s", vector->name, lane->name);
  return index_declare(nests, *level, value, vector->extent);
}

static bool is_worth_unrolling(const LoopLevel *loop) {
  Span body = buffer_span(&loop->code);
  return loop->may_unroll && body.size <= LONGEST_UNROLLED_BODY &&
         !span_contains(body, SPAN("for ("));
}

void loop_levels_close(LoopLevel *inner, const LoopLevel *outer) {
  for (; inner != outer; inner = inner->parent) {
    if (is_worth_unrolling(inner)) level_line(inner->parent, "TFP_UNROLL");
    level_line(inner->parent, "%s {", inner->header);
    buffer_append(&inner->parent->code, buffer_span(&inner->code));
    level_line(inner->parent, "}");
  }
}

static LoopPlan *plan_for(Nests *nests, NestRequest request) {
  const uintptr_t key[] = {(uintptr_t)request.owner, request.part};
  TableEntry *entry = table_entry(&nests->plans, (Span){(const char *)key, sizeof key});
  if (entry->value) return entry->value;
  LoopPlan *plan = entry->value = NEW(arena_of(nests), LoopPlan);
  vec_push(arena_of(nests), &plan->cuts, request.count);
  if (request.row_length > 1 && request.row_length < request.count)
    vec_push(arena_of(nests), &plan->cuts, request.row_length);
  if (request.count > 1) vec_push(arena_of(nests), &plan->cuts, 1);
  return plan;
}

static int64_t loop_extent(const LoopPlan *plan, size_t loop) {
  return plan->cuts.items[loop] / plan->cuts.items[loop + 1];
}

// Which loop steps by vectors, or SIZE_MAX.
static size_t vector_loop(const LoopPlan *plan, NestRequest request) {
  size_t loops = plan->cuts.count - 1;
  if (!request.may_vectorize || plan->is_scalar || !loops) return SIZE_MAX;
  if (loop_extent(plan, loops - 1) >= SHORTEST_VECTOR_LOOP) return loops - 1;
  for (size_t loop = loops; request.has_costly_math && loop--;)
    if (loop_extent(plan, loop) >= SHORTEST_VECTOR_LOOP) return loop;
  return SIZE_MAX;
}

static const char *chunk_end(Kernel *kernel, const char *begin, int64_t length, int64_t extent) {
  return kernel_text(kernel, "(%s < %" PRId64 " ? %s + %" PRId64 " : %" PRId64 ")", begin,
                     extent - length, begin, length, extent);
}

static void open_planned_loop(Nests *nests, LoopLevel **level, IndexVariable *variable,
                              bool is_vector, NestRequest request) {
  Kernel *kernel = nests->kernel;
  const char *begin = "0", *extent = kernel_text(kernel, "%" PRId64, variable->extent);
  const char *end = extent;
  if (request.begin) {
    begin = request.begin;
    end = request.end;
  } else if (request.is_shared && variable->stride * variable->extent == request.count) {
    int64_t unit = is_vector ? MOST_LANES : 1, units = (variable->extent + unit - 1) / unit;
    int64_t length = (units + kernel->parts - 1) / kernel->parts * unit;
    begin = kernel_text(kernel, "part * %" PRId64, length);
    end = chunk_end(kernel, begin, length, variable->extent);
  } else if (request.is_long_sum && variable->extent > 2 * (int64_t)LONGEST_SUM) {
    int64_t length = LONGEST_SUM;
    while (variable->extent / length > length) length *= 2;
    IndexVariable *chunk = new_variable(nests, "chunk", variable->extent);
    open_loop(nests, level, chunk, "0", extent, kernel_text(kernel, " += %" PRId64, length));
    begin = chunk->name;
    end = chunk_end(kernel, begin, length, variable->extent);
  }
  open_loop(nests, level, variable, begin, end, is_vector ? " += LANES" : "++");
  if (!is_vector) return;
  variable->lane_count = "LANES";
  if (variable->extent % MOST_LANES == 0 && !request.begin) return;
  variable->lane_count = kernel_name(kernel, "n");
  level_line(*level, "const int %s = %s(%s, %s);", variable->lane_count,
             request.begin ? "lanes_until" : "lanes_left", request.begin ? end : extent,
             variable->name);
}

Index nest_open(Nests *nests, LoopLevel **level, NestRequest request) {
  LoopPlan *plan = plan_for(nests, request);
  size_t vector = vector_loop(plan, request);
  Index index = {0};
  if (request.is_shared && request.count == 1) loop_level_open(nests, level, "part", "1", 1);
  for (size_t loop = 0; loop + 1 < plan->cuts.count; loop++) {
    IndexVariable *variable = new_variable(nests, "i", loop_extent(plan, loop));
    variable->plan = plan;
    variable->stride = plan->cuts.items[loop + 1];
    open_planned_loop(nests, level, variable, loop == vector, request);
    index = index_plus(nests, index, index_of(nests, variable), variable->stride);
  }
  return index;
}

void nest_forbid_vectors(Nests *nests, const IndexVariable *lane) {
  if (!nests->has_split) lane->plan->is_scalar = nests->must_retry = true;
}

// Asks for a variable's loop to become two, of which the inner has `extent` iterations.
static void request_split(Nests *nests, const IndexVariable *variable, int64_t extent) {
  LoopPlan *plan = variable->plan;
  if (!plan || extent >= variable->extent || variable->extent % extent) return;
  int64_t cut = variable->stride * extent;
  size_t at = 0;
  while (plan->cuts.items[at] > cut) at++;
  int64_t below = plan->cuts.items[at];
  if (below == cut || cut % below || plan->cuts.items[at - 1] % cut) return;
  vec_push(arena_of(nests), &plan->cuts, 0);
  memmove(plan->cuts.items + at + 1, plan->cuts.items + at,
          (plan->cuts.count - at - 1) * sizeof(int64_t));
  plan->cuts.items[at] = cut;
  nests->must_retry = nests->has_split = true;
}

Index index_of(Nests *nests, const IndexVariable *variable) {
  IndexTerm term = {variable, 1};
  return (Index){0, arena_copy(arena_of(nests), &term, sizeof term), 1};
}

Index index_declare(Nests *nests, LoopLevel *level, const char *expression, int64_t extent) {
  if (extent == 1) return (Index){0};
  TableEntry *entry = table_entry(&nests->variables, span_of(expression));
  const IndexVariable *known = entry->value;
  if (known && known->level == level && known->extent == extent) return index_of(nests, known);
  IndexVariable *variable = entry->value = new_variable(nests, "at", extent);
  variable->level = level;
  level_line(level, "const ptrdiff_t %s = %s;", variable->name, expression);
  return index_of(nests, variable);
}

Index index_plus(Nests *nests, Index a, Index b, int64_t factor) {
  if (factor == 0) return a;
  IndexTerm *terms = NEW_ARRAY(arena_of(nests), IndexTerm, a.count + b.count);
  size_t count = 0;
  for (size_t i = 0, k = 0; i < a.count || k < b.count;) {
    int order = i == a.count   ? 1
                : k == b.count ? -1
                               : a.terms[i].variable->id - b.terms[k].variable->id;
    IndexTerm term = {order <= 0 ? a.terms[i].variable : b.terms[k].variable, 0};
    if (order <= 0) term.factor += a.terms[i++].factor;
    if (order >= 0) term.factor += factor * b.terms[k++].factor;
    if (term.factor) terms[count++] = term;
  }
  return (Index){a.constant + factor * b.constant, terms, count, a.is_irregular || b.is_irregular};
}

static int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }

static void index_range(Index index, int64_t *least, int64_t *most) {
  *least = *most = index.constant;
  for (size_t i = 0; i < index.count; i++) {
    IndexTerm term = index.terms[i];
    *(term.factor < 0 ? least : most) += term.factor * (term.variable->extent - 1);
  }
}

// Writes an index as divisor * quotient + rest, by its terms, with a rest that is never negative.
// Returns the greatest value of the rest.
static int64_t separate(Nests *nests, Index index, int64_t divisor, Index *quotient, Index *rest) {
  IndexTerm *whole = NEW_ARRAY(arena_of(nests), IndexTerm, index.count);
  IndexTerm *other = NEW_ARRAY(arena_of(nests), IndexTerm, index.count);
  *quotient = (Index){0, whole, 0, index.is_irregular};
  *rest = (Index){index.constant, other, 0, index.is_irregular};
  for (size_t i = 0; i < index.count; i++) {
    IndexTerm term = index.terms[i];
    if (term.factor % divisor) other[rest->count++] = term;
    else whole[quotient->count++] = (IndexTerm){term.variable, term.factor / divisor};
  }
  int64_t least, most;
  index_range(*rest, &least, &most);
  quotient->constant = floor_divide(least, divisor);
  rest->constant -= quotient->constant * divisor;
  return most - quotient->constant * divisor;
}

// The largest factor of `divisor` by which the index divides with no arithmetic at run time.
static int64_t free_factor(Nests *nests, Index index, int64_t divisor) {
  int64_t best = 1;
  for (size_t i = 0; i < index.count; i++) {
    Index quotient, rest;
    int64_t factor = greatest_common_divisor(divisor, llabs(index.terms[i].factor));
    if (factor > best && separate(nests, index, factor, &quotient, &rest) < factor) best = factor;
  }
  return best;
}

void index_divide(Nests *nests, LoopLevel *outermost, Index index, int64_t divisor, Index *quotient,
                  Index *remainder) {
  if (separate(nests, index, divisor, quotient, remainder) < divisor) return;
  Index rest = *remainder, upper;
  for (size_t i = 0; i < rest.count; i++) {
    int64_t factor = llabs(rest.terms[i].factor);
    if (divisor % factor == 0) request_split(nests, rest.terms[i].variable, divisor / factor);
  }
  int64_t factor = free_factor(nests, rest, divisor), left = divisor / factor, least, most;
  separate(nests, rest, factor, &upper, remainder);
  if (index_lane_term(upper)) {
    quotient->is_irregular = remainder->is_irregular = true;
    return;
  }
  index_range(upper, &least, &most);
  LoopLevel *level = index_level(upper, outermost);
  const char *text = index_text(nests, upper);
  const char *divided = kernel_text(nests->kernel, "(%s) / %" PRId64, text, left);
  const char *reduced = kernel_text(nests->kernel, "(%s) %% %" PRId64, text, left);
  *quotient =
      index_plus(nests, *quotient, index_declare(nests, level, divided, most / left + 1), 1);
  *remainder = index_plus(nests, *remainder, index_declare(nests, level, reduced, left), factor);
}

Index index_map(Nests *nests, LoopLevel *outermost, Index index, Ints dims,
                const int64_t *strides) {
  Index result = {0};
  int64_t size = 1, stride = 0; // Of a run of axes that step as one.
  for (size_t axis = dims.count; axis--;) {
    if (dims.items[axis] == 1) continue;
    if (size > 1 && strides[axis] != stride * size) {
      Index within;
      index_divide(nests, outermost, index, size, &index, &within);
      result = index_plus(nests, result, within, stride);
      size = 1;
    }
    if (size == 1) stride = strides[axis];
    size *= dims.items[axis];
  }
  return index_plus(nests, result, index, stride);
}

Index index_coordinate(Nests *nests, LoopLevel *outermost, Index index, Ints dims, size_t axis) {
  int64_t *strides = NEW_ARRAY(arena_of(nests), int64_t, dims.count);
  strides[axis] = 1;
  return index_map(nests, outermost, index, dims, strides);
}

const IndexTerm *index_lane_term(Index index) {
  for (size_t i = 0; i < index.count; i++)
    if (index.terms[i].variable->lane_count) return &index.terms[i];
  return NULL;
}

LoopLevel *index_level(Index index, LoopLevel *outermost) {
  for (size_t i = 0; i < index.count; i++)
    outermost = deeper_level(outermost, index.terms[i].variable->level);
  return outermost;
}

bool index_equal(Index a, Index b) {
  return a.constant == b.constant && a.count == b.count &&
         (!a.count || memcmp(a.terms, b.terms, a.count * sizeof *a.terms) == 0);
}

static void append_signed(Buffer *out, int64_t value, const char *name) {
  buffer_append_text(out, out->size ? (value < 0 ? " - " : " + ") : (value < 0 ? "-" : ""));
  if (name) buffer_append_text(out, name);
  if (name && llabs(value) == 1) return;
  if (name) buffer_append_text(out, " * ");
  buffer_append_int(out, llabs(value));
}

const char *index_text(Nests *nests, Index index) {
  Buffer text = {.arena = arena_of(nests)};
  for (size_t i = 0; i < index.count; i++)
    append_signed(&text, index.terms[i].factor, index.terms[i].variable->name);
  if (index.constant || !index.count) append_signed(&text, index.constant, NULL);
  return buffer_text(&text);
}

int64_t *dense_strides(Arena *arena, Ints dims) {
  int64_t *strides = NEW_ARRAY(arena, int64_t, dims.count + 1), stride = 1;
  for (size_t axis = dims.count; axis--; stride *= dims.items[axis]) strides[axis] = stride;
  return strides;
}

// Computes each computation's cost from those of its callees, which stand before it.
#include "hlo/stats.h"

#include "base/table.h"
#include "hlo/analysis/loops.h"
#include "hlo/build/dims.h"

typedef struct {
  int64_t multiply_adds, peak_live_bytes;
} Cost;

static int64_t capped_sum(int64_t a, int64_t b) { return a > INT64_MAX - b ? INT64_MAX : a + b; }
static int64_t capped_product(int64_t a, int64_t b) {
  return b && a > INT64_MAX / b ? INT64_MAX : a * b;
}

// Padding counts, as if it were multiplied too.
static int64_t own_multiply_adds(const HloInstruction *instruction) {
  Ints summed = hlo_ints(instruction, ATTR_LHS_CONTRACTING_DIMS);
  int64_t terms = 1;
  if (instruction->opcode == HLO_CONVOLUTION) {
    const Shape *kernel = hlo_operand_shape(instruction, 1);
    int64_t outputs =
        shape_dim(kernel, (size_t)hlo_get(instruction, ATTR_DIM_LABELS).conv_dims->kernel.batch);
    terms = outputs > 0 ? size_max(shape_element_count(kernel), 0) / outputs : 0;
  } else if (instruction->opcode != HLO_DOT && instruction->opcode != HLO_RAGGED_DOT &&
             instruction->opcode != HLO_SCALED_DOT) {
    return 0;
  }
  for (size_t i = 0; i < summed.count; i++)
    terms = capped_product(
        terms, size_max(shape_dim(hlo_operand_shape(instruction, 0), (size_t)summed.items[i]), 0));
  return capped_product(terms, size_max(shape_element_count(instruction->shape), 0));
}

static Cost cost_of_callees(const HloInstruction *instruction, const Cost *costs, HloStats *stats) {
  Cost cost = {0};
  bool is_loop = instruction->opcode == HLO_WHILE;
  for (size_t i = 0; i < instruction->callee_count; i++) {
    Cost callee = costs[instruction->callees[i]->index];
    cost.multiply_adds =
        (is_loop ? capped_sum : size_max)(cost.multiply_adds, callee.multiply_adds);
    if (instruction->opcode != HLO_FUSION)
      cost.peak_live_bytes = size_max(cost.peak_live_bytes, callee.peak_live_bytes);
  }
  if (!is_loop || !cost.multiply_adds) return cost;
  int64_t iterations = hlo_trip_bound(instruction);
  if (iterations < 0) stats->uncounted_loops++;
  else cost.multiply_adds = capped_product(cost.multiply_adds, iterations);
  return cost;
}

// Whether its value is only its operands' memory under another name.
static bool is_view(const HloInstruction *instruction) {
  HloOpcode opcode = instruction->opcode;
  return opcode == HLO_TUPLE || opcode == HLO_GET_TUPLE_ELEMENT || opcode == HLO_BITCAST ||
         opcode == HLO_OPT_BARRIER;
}

static int64_t own_bytes(const HloInstruction *instruction) {
  if (is_view(instruction) || instruction->opcode == HLO_PARAMETER ||
      instruction->opcode == HLO_CONSTANT)
    return 0;
  return size_max(shape_byte_size(instruction->shape), 0);
}

static Cost cost_of(Arena *arena, const HloComputation *computation, const Cost *costs,
                    HloStats *stats) {
  size_t count = computation->instructions.count;
  HloInstruction *const *order = computation->schedule.count == count
                                     ? computation->schedule.items
                                     : computation->instructions.items;
  size_t *last_use = NEW_ARRAY(arena, size_t, count);
  int64_t *freed_after = NEW_ARRAY(arena, int64_t, count + 1), live = 0;
  last_use[computation->root->index] = count;
  for (size_t at = count; at-- > 0;) {
    size_t *own = &last_use[order[at]->index];
    if (*own < at) *own = at;
    freed_after[*own] = capped_sum(freed_after[*own], own_bytes(order[at]));
    for (size_t i = 0; i < order[at]->operand_count; i++) {
      size_t *operand = &last_use[order[at]->operands[i]->index],
             until = is_view(order[at]) ? *own : at;
      if (*operand < until) *operand = until;
    }
  }
  Cost cost = {0};
  for (size_t at = 0; at < count; at++) {
    Cost called = cost_of_callees(order[at], costs, stats);
    cost.multiply_adds = capped_sum(cost.multiply_adds,
                                    capped_sum(called.multiply_adds, own_multiply_adds(order[at])));
    cost.peak_live_bytes =
        size_max(cost.peak_live_bytes,
                 capped_sum(live, size_max(own_bytes(order[at]), called.peak_live_bytes)));
    live = capped_sum(live, own_bytes(order[at])) - freed_after[at];
    live = size_max(live, 0); // Once a sum has been capped.
  }
  return cost;
}

// Constants in several computations may share their bytes.
static int64_t new_weight_bytes(Table *seen, const HloInstruction *constant) {
  const Literal *literal = hlo_literal(constant);
  if (literal->data) {
    TableEntry *entry =
        table_entry(seen, (Span){(const char *)&literal->data, sizeof literal->data});
    if (entry->value) return 0;
    entry->value = seen;
  }
  return size_max(shape_byte_size(constant->shape), 0);
}

HloStats hlo_stats(const HloModule *module) {
  Arena *arena = arena_new(arena_context(module->arena));
  HloStats stats = {module->computations.count, hlo_instruction_count(module)};
  Cost *costs = NEW_ARRAY(arena, Cost, stats.computations);
  Table seen = {.arena = arena};
  for (size_t c = 0; c < stats.computations; c++) {
    const HloComputation *computation = module->computations.items[c];
    costs[c] = cost_of(arena, computation, costs, &stats);
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *instruction = computation->instructions.items[i];
      stats.opcodes[instruction->opcode]++;
      if (instruction->opcode == HLO_CONSTANT)
        stats.weight_bytes = capped_sum(stats.weight_bytes, new_weight_bytes(&seen, instruction));
    }
  }
  stats.multiply_adds = costs[module->entry->index].multiply_adds;
  stats.peak_live_bytes = costs[module->entry->index].peak_live_bytes;
  arena_free(arena);
  return stats;
}

// The commonest first. Returns how many there are.
static size_t rank_opcodes(const HloStats *stats, HloOpcode *ranked) {
  size_t count = 0;
  for (HloOpcode opcode = 0; opcode < HLO_OPCODE_COUNT; opcode++) {
    if (!stats->opcodes[opcode]) continue;
    size_t at = count++;
    for (; at > 0 && stats->opcodes[ranked[at - 1]] < stats->opcodes[opcode]; at--)
      ranked[at] = ranked[at - 1];
    ranked[at] = opcode;
  }
  return count;
}

void hlo_stats_print(Buffer *out, const HloStats *stats) {
  buffer_format(out, "computations: %zu\ninstructions: %zu\nmultiply-adds: %lld",
                stats->computations, stats->instructions, (long long)stats->multiply_adds);
  if (stats->uncounted_loops)
    buffer_format(out, " (with one iteration for %zu loop%s of unknown length)",
                  stats->uncounted_loops, plural(stats->uncounted_loops));
  buffer_format(out, "\nweight bytes: %lld\npeak live bytes: %lld\n\n",
                (long long)stats->weight_bytes, (long long)stats->peak_live_bytes);
  HloOpcode ranked[HLO_OPCODE_COUNT];
  for (size_t i = 0, count = rank_opcodes(stats, ranked); i < count; i++)
    buffer_format(out, "%8zu %s\n", stats->opcodes[ranked[i]], hlo_opcode_name(ranked[i]));
}

void hlo_stats_print_json(Buffer *out, const HloStats *stats) {
  buffer_format(
      out,
      "{\n  \"computations\": %zu,\n  \"instructions\": %zu,\n  \"multiply_adds\": %lld,\n"
      "  \"uncounted_loops\": %zu,\n  \"weight_bytes\": %lld,\n  \"peak_live_bytes\": %lld,\n  "
      "\"opcodes\": {",
      stats->computations, stats->instructions, (long long)stats->multiply_adds,
      stats->uncounted_loops, (long long)stats->weight_bytes, (long long)stats->peak_live_bytes);
  HloOpcode ranked[HLO_OPCODE_COUNT];
  for (size_t i = 0, count = rank_opcodes(stats, ranked); i < count; i++)
    buffer_format(out, "%s\"%s\": %zu", i ? ", " : "", hlo_opcode_name(ranked[i]),
                  stats->opcodes[ranked[i]]);
  buffer_append_text(out, "}\n}\n");
}

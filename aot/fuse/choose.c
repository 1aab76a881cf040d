// One sweep from the root back. Each instruction knows by then the ways in which its users will ask
// for its elements, and is inlined if that computes each element about once.
//
// A reduction along rows whose result is broadcast along the same rows is inlined too, since the
// emitter computes it once a row. That is what makes one loop of a softmax or a normalisation.
#include "aot/fuse/choose.h"

#include "aot/fuse/cost.h"
#include "aot/fuse/product.h"

enum {
  LARGEST_FUSION = 60,     // Instructions that compute. It bounds parameters and recursion too.
  LONGEST_SHARED_VIEW = 6, // A chain of data movement that several fusions each get a copy of.
  MOST_ACCESSES = 4,
  MOST_OVERLAP = 3,    // How often windows may compute a cheap element, rather than have it stored.
  LONG_REDUCTION = 16, // Terms for each result, which then costs little to store.
  SMALL_REDUCTION = 256, // Terms behind a lone result that cost little to compute again.
};

typedef struct Group Group;

// One way in which a fusion asks for elements. Users that share an Access ask at the same index.
typedef struct Access {
  Group *group;
  int64_t evaluations;
  const struct Access *row; // If it walks along the rows that a reduction takes: that one's access.
  int64_t row_count;
  bool overlaps;   // It is the windows' of a reduce-window.
  bool is_reduced; // It is that of a reduce's terms.
  // It serves a lone value, which each thread, and each block of an epilogue, computes again.
  bool is_repeated;
} Access;

struct Group {
  const HloInstruction *root;
  const HloInstruction *product; // The one whose epilogue this is.
  int size;
  Access in_order, once, by_row;
};

typedef struct {
  const Access *accesses[MOST_ACCESSES];
  size_t access_count;
  bool has_more_accesses;
  int view_depth; // The longest chain of inlined data movement that reads it.
  size_t user_count;
  const HloInstruction *product; // The product whose only chain of users leads to it.
  const HloInstruction *update;  // The first that could write into its memory.
} Facts;

typedef struct {
  Arena *arena;
  StandsAlone *stands_alone;
  FusionChoice *choices;
  Facts *facts;
} Chooser;

static bool is_small_constant(const HloInstruction *instruction) {
  return instruction->opcode == HLO_CONSTANT && shape_element_count(instruction->shape) == 1;
}

bool is_structural(const HloInstruction *instruction) {
  switch (instruction->opcode) {
  case HLO_AFTER_ALL:
  case HLO_CALL:
  case HLO_CONDITIONAL:
  case HLO_CONSTANT:
  case HLO_GET_TUPLE_ELEMENT:
  case HLO_PARAMETER:
  case HLO_RESHAPE:
  case HLO_TUPLE:
  case HLO_WHILE: return true;
  default: return false;
  }
}

bool is_packed_product(const HloInstruction *instruction) {
  return (instruction->opcode == HLO_DOT || instruction->opcode == HLO_CONVOLUTION) &&
         product_has_kernel(instruction);
}

// To inline it costs nothing, even if it is stored too.
static bool is_free(const HloInstruction *instruction) {
  HloOpcode opcode = instruction->opcode;
  return opcode == HLO_BROADCAST || opcode == HLO_RESHAPE || opcode == HLO_IOTA ||
         is_small_constant(instruction);
}

static bool is_view(const HloInstruction *instruction) {
  HloOpcode opcode = instruction->opcode;
  return is_free(instruction) || opcode == HLO_TRANSPOSE || opcode == HLO_SLICE ||
         opcode == HLO_REVERSE || opcode == HLO_DYNAMIC_SLICE;
}

static bool is_piecewise(const HloInstruction *instruction) {
  HloOpcode opcode = instruction->opcode;
  return opcode == HLO_CONCATENATE || opcode == HLO_PAD || opcode == HLO_DYNAMIC_UPDATE_SLICE;
}

static bool keeps_index(const HloInstruction *instruction) {
  return instruction->opcode == HLO_RESHAPE ||
         hlo_opcode_is(instruction->opcode, OPCODE_ELEMENTWISE);
}

static Facts *facts_of(const Chooser *chooser, const HloInstruction *instruction) {
  return &chooser->facts[instruction->index];
}

static void add_access(Chooser *chooser, const HloInstruction *instruction, const Access *access) {
  Facts *facts = facts_of(chooser, instruction);
  if (result_count(instruction) == 1) access = &access->group->once;
  for (size_t i = 0; i < facts->access_count; i++)
    if (facts->accesses[i] == access) return;
  if (facts->access_count == MOST_ACCESSES) facts->has_more_accesses = true;
  else facts->accesses[facts->access_count++] = access;
}

static Access *new_access(Chooser *chooser, Group *group, int64_t evaluations) {
  Access *access = NEW(chooser->arena, Access);
  *access = (Access){group, evaluations};
  return access;
}

// Whether, axes of size 1 aside, these axes all come before the others, or all after them.
static bool are_at_end(Ints dims, Ints axes, bool are_first) {
  bool has_switched = false;
  for (size_t axis = 0; axis < dims.count; axis++) {
    if (dims.items[axis] == 1) continue;
    bool is_early = ints_contain(axes, (int64_t)axis) == are_first;
    if (is_early && has_switched) return false;
    has_switched |= !is_early;
  }
  return true;
}

// The access of an operand that is broadcast along rows, if it is computed once a row; or NULL.
static const Access *row_access(const HloInstruction *broadcast, const Access *access) {
  Ints dims = broadcast->shape->dims, axes = hlo_ints(broadcast, ATTR_DIMENSIONS);
  int64_t rows = result_count(broadcast->operands[0]);
  for (size_t i = 0; i < axes.count; i++)
    if (shape_dim(hlo_operand_shape(broadcast, 0), i) != dims.items[axes.items[i]]) return NULL;
  if (!ints_ascend(axes) || !are_at_end(dims, axes, true)) return NULL;
  if (access->row && access->row_count == rows) return access->row;
  Group *group = access->group;
  if (access != &group->in_order || group->product || rows == 1) return NULL;
  if (!group->by_row.evaluations) group->by_row.evaluations = rows;
  return group->by_row.evaluations == rows ? &group->by_row : NULL;
}

// How an instruction that is asked through `access` asks for one of its operands.
static const Access *operand_access(Chooser *chooser, const HloInstruction *instruction,
                                    const Access *access) {
  if (keeps_index(instruction)) return access;
  const Access *by_row =
      instruction->opcode == HLO_BROADCAST ? row_access(instruction, access) : NULL;
  if (by_row) return by_row;
  Access *own = new_access(chooser, access->group,
                           saturated_product(access->evaluations, terms_per_element(instruction)));
  own->is_repeated = access->is_repeated;
  own->overlaps = instruction->opcode == HLO_REDUCE_WINDOW;
  own->is_reduced = instruction->opcode == HLO_REDUCE;
  if (instruction->opcode == HLO_REDUCE &&
      are_at_end(hlo_operand_shape(instruction, 0)->dims, hlo_ints(instruction, ATTR_DIMENSIONS),
                 false)) {
    own->row = access;
    own->row_count = result_count(instruction);
  }
  return own;
}

// Stores what a packed product reads, behind whatever it absorbs.
static void store_product_inputs(Chooser *chooser, const HloInstruction *product,
                                 const HloInstruction *user) {
  for (size_t i = 0; i < user->operand_count; i++) {
    const HloInstruction *operand = user->operands[i];
    if (product_absorbs(product, user, operand)) store_product_inputs(chooser, product, operand);
    else chooser->choices[operand->index].is_stored = true;
  }
}

static void ask_operands(Chooser *chooser, const HloInstruction *instruction,
                         const Access *access) {
  if (is_packed_product(instruction)) {
    store_product_inputs(chooser, instruction, instruction);
    return;
  }
  for (size_t i = 0; i < instruction->operand_count; i++) {
    const HloInstruction *operand = instruction->operands[i];
    if (instruction->opcode == HLO_DYNAMIC_UPDATE_SLICE && i == 0)
      chooser->choices[operand->index].is_stored = true;
    else if (is_piecewise(instruction))
      add_access(chooser, operand, new_access(chooser, access->group, result_count(operand)));
    else add_access(chooser, operand, operand_access(chooser, instruction, access));
  }
}

// An update that read its own target could not be done in place.
static bool reads_update_target(const HloInstruction *instruction, const Facts *facts) {
  for (size_t a = 0; a < facts->access_count; a++) {
    const HloInstruction *root = facts->accesses[a]->group->root;
    for (size_t i = 0; root->opcode == HLO_DYNAMIC_UPDATE_SLICE && i < instruction->operand_count;
         i++)
      if (behind_reshapes(instruction->operands[i]) == behind_reshapes(root->operands[0]))
        return true;
  }
  return false;
}

// Whether it takes a part of an array that may be updated before a fusion asks for that part.
// Storing the part is cheaper than keeping a copy of the whole.
static bool outlives_its_source(const Chooser *chooser, const HloInstruction *instruction) {
  if (!instruction->operand_count) return false;
  const Facts *facts = facts_of(chooser, instruction);
  const HloInstruction *source = behind_reshapes(instruction->operands[0]);
  const HloInstruction *update = facts_of(chooser, source)->update;
  if (!update || result_count(instruction) >= result_count(source)) return false;
  for (size_t i = 0; i < facts->access_count; i++)
    if (facts->accesses[i]->group->root->index > update->index) return true;
  return false;
}

// Takes the one fusion that reads the end of a product's chain for that product's epilogue.
static bool claims_epilogue(const Facts *facts) {
  Group *group = facts->accesses[0]->group;
  if (facts->access_count > 1 || facts->accesses[0] != &group->in_order ||
      group->root->shape->type != TYPE_F32 || !keeps_index(group->root) ||
      group->by_row.evaluations || (group->product && group->product != facts->product))
    return false;
  group->product = facts->product;
  return true;
}

static bool computes_once(const HloInstruction *instruction, const Facts *facts) {
  const Group *group = facts->accesses[0]->group;
  // What may be computed twice must have the same bits in scalar and in vector code.
  bool is_cheap =
      keeps_index(instruction) && !is_costly_math(instruction) && !is_horner_step(instruction);
  if (facts->has_more_accesses || facts->access_count > (is_cheap ? 2U : 1U) ||
      group->size >= LARGEST_FUSION)
    return false;
  for (size_t i = 0; i < facts->access_count; i++) {
    const Access *access = facts->accesses[i];
    int64_t repeats = is_cheap && access->overlaps ? MOST_OVERLAP : 1;
    if (access->group != group || access->evaluations / repeats > result_count(instruction))
      return false;
    // The loops of the second reduce would decide the order in which the first one reads.
    if (access->is_reduced && instruction->opcode == HLO_REDUCE &&
        terms_per_element(instruction) >= LONG_REDUCTION)
      return false;
    if (access->is_repeated &&
        saturated_product(access->evaluations, terms_per_element(instruction)) > SMALL_REDUCTION)
      return false;
  }
  return true;
}

static bool should_inline(const Chooser *chooser, const HloInstruction *instruction) {
  const Facts *facts = facts_of(chooser, instruction);
  bool is_stored = chooser->choices[instruction->index].is_stored;
  if (!facts->access_count) return false;
  if (is_small_constant(instruction) || instruction->opcode == HLO_IOTA) return true;
  if (is_view(instruction) && facts->view_depth >= LONGEST_SHARED_VIEW) return false;
  if (!is_free(instruction) && (is_stored || is_structural(instruction))) return false;
  if (is_piecewise(instruction) || !shape_is_array(instruction->shape) ||
      chooser->stands_alone(instruction) || reads_update_target(instruction, facts) ||
      outlives_its_source(chooser, instruction))
    return false;
  if (is_view(instruction)) return true;
  return computes_once(instruction, facts) && (!facts->product || claims_epilogue(facts));
}

static void inline_instruction(Chooser *chooser, const HloInstruction *instruction) {
  const Facts *facts = facts_of(chooser, instruction);
  bool moves = is_view(instruction);
  chooser->choices[instruction->index].is_inlined = true;
  if (!moves) facts->accesses[0]->group->size++;
  for (size_t i = 0; i < facts->access_count; i++)
    ask_operands(chooser, instruction, facts->accesses[i]);
  for (size_t i = 0; i < instruction->operand_count; i++) {
    Facts *operand = facts_of(chooser, instruction->operands[i]);
    operand->has_more_accesses |= facts->has_more_accesses;
    if (moves && operand->view_depth <= facts->view_depth)
      operand->view_depth = facts->view_depth + 1;
  }
}

static void store_instruction(Chooser *chooser, const HloInstruction *instruction) {
  if (is_structural(instruction) || chooser->stands_alone(instruction)) {
    for (size_t i = 0; i < instruction->operand_count; i++)
      chooser->choices[instruction->operands[i]->index].is_stored = true;
    return;
  }
  Group *group = NEW(chooser->arena, Group);
  *group = (Group){instruction, NULL, 1, {group, result_count(instruction)}, {group, 1}, {group}};
  group->once.is_repeated = result_count(instruction) != 1;
  // The root's own product has the first claim.
  if (instruction->shape->type == TYPE_F32)
    group->product = facts_of(chooser, instruction)->product;
  ask_operands(chooser, instruction,
               result_count(instruction) == 1 ? &group->once : &group->in_order);
}

static void follow_products(Chooser *chooser, const HloComputation *computation) {
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    for (size_t k = 0; k < instruction->operand_count; k++)
      facts_of(chooser, instruction->operands[k])->user_count++;
  }
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    const HloInstruction **product = &chooser->facts[i].product;
    if (is_packed_product(instruction)) *product = instruction;
    if (!keeps_index(instruction) || instruction->shape->type != TYPE_F32) continue;
    for (size_t k = 0; k < instruction->operand_count; k++) {
      const Facts *operand = facts_of(chooser, instruction->operands[k]);
      if (operand->product && operand->user_count == 1 &&
          (!*product || operand->product->index > (*product)->index))
        *product = operand->product;
    }
  }
}

static void find_updates(Chooser *chooser, const HloComputation *computation) {
  for (size_t i = computation->instructions.count; i--;) {
    const HloInstruction *instruction = computation->instructions.items[i];
    size_t targets = instruction->opcode == HLO_SCATTER
                         ? instruction->operand_count / 2
                         : instruction->opcode == HLO_DYNAMIC_UPDATE_SLICE;
    for (size_t k = 0; k < targets; k++)
      facts_of(chooser, behind_reshapes(instruction->operands[k]))->update = instruction;
  }
}

const FusionChoice *choose_fusions(Arena *arena, const HloComputation *computation,
                                   StandsAlone *stands_alone) {
  size_t count = computation->instructions.count;
  Chooser chooser = {arena, stands_alone, NEW_ARRAY(arena, FusionChoice, count),
                     NEW_ARRAY(arena, Facts, count)};
  follow_products(&chooser, computation);
  find_updates(&chooser, computation);
  chooser.choices[computation->root->index].is_stored = true;
  for (size_t i = count; i--;) {
    const HloInstruction *instruction = computation->instructions.items[i];
    FusionChoice *choice = &chooser.choices[i];
    if (should_inline(&chooser, instruction)) inline_instruction(&chooser, instruction);
    else if (chooser.facts[i].access_count || instruction->opcode == HLO_PARAMETER)
      choice->is_stored = true;
    if (choice->is_stored) store_instruction(&chooser, instruction);
  }
  return chooser.choices;
}

#include "aot/fuse/chain.h"

#include "aot/fuse/cost.h"
#include "aot/fuse/product.h"

enum {
  MOST_STAGES = 3,
  LEAST_BETWEEN = 1 << 16, // Floats in an image that is worth not storing.
  LEAST_WIDTH = 24,        // A line is the rows of a matrix product, and needs a few tiles of them.
  MOST_WEIGHTS = 1 << 15,  // They are read again for each line.
  MOST_LINES = 8,          // That the depthwise window spans.
};

const HloInstruction *stage_convolution(const HloInstruction *stage) {
  if (stage->opcode != HLO_FUSION || hlo_int(stage, ATTR_FUSION_KIND) != FUSION_OUTPUT) return NULL;
  const HloComputation *body = stage->callees[0];
  for (size_t i = 0; i < body->instructions.count; i++) {
    const HloInstruction *instruction = body->instructions.items[i];
    if (instruction->opcode == HLO_CONVOLUTION && product_has_kernel(instruction))
      return instruction;
  }
  return NULL;
}

// What the stage gives its convolution as this operand; NULL for a concatenation.
static HloInstruction *given(const HloInstruction *stage, size_t index) {
  const HloInstruction *operand = stage_convolution(stage)->operands[index];
  return operand->opcode == HLO_PARAMETER ? stage->operands[hlo_int(operand, ATTR_PARAMETER_NUMBER)]
                                          : NULL;
}

static bool is_stage(const HloInstruction *stage) {
  const HloInstruction *convolution = stage_convolution(stage);
  return convolution && shape_rank(stage->shape) == 4 &&
         shape_compatible(stage->shape, convolution->shape) &&
         shape_dim(stage->shape, 2) >= LEAST_WIDTH && given(stage, 1)->opcode == HLO_CONSTANT &&
         result_count(given(stage, 1)) <= MOST_WEIGHTS;
}

static bool is_depthwise_stage(const HloInstruction *stage) {
  if (!is_stage(stage)) return false;
  const HloInstruction *convolution = stage_convolution(stage);
  WindowDimension down = hlo_get(convolution, ATTR_WINDOW).window.items[0];
  return convolution_is_depthwise(convolution) &&
         shape_dim(stage->shape, 3) == hlo_int(convolution, ATTR_FEATURE_GROUP_COUNT) &&
         (down.size - 1) * down.window_dilation < MOST_LINES;
}

static bool is_dense_stage(const HloInstruction *stage) {
  return is_stage(stage) && hlo_int(stage_convolution(stage), ATTR_FEATURE_GROUP_COUNT) == 1;
}

static bool is_pointwise(const HloInstruction *convolution) {
  Window window = hlo_get(convolution, ATTR_WINDOW).window;
  for (size_t i = 0; i < window.count; i++) {
    WindowDimension axis = window.items[i];
    if (axis.size != 1 || axis.stride != 1 || axis.padding_low || axis.padding_high) return false;
  }
  return true;
}

// Winograd's algorithm would gain more than a chain does.
static bool is_broad_3x3(const HloInstruction *convolution) {
  Ints kernel = hlo_operand_shape(convolution, 1)->dims;
  return kernel.items[0] == 3 && kernel.items[1] == 3 && kernel.items[2] >= 12 &&
         hlo_get(convolution, ATTR_WINDOW).window.items[0].stride == 1;
}

// Whether an instruction of an epilogue is the same for every pixel, given that its operands are.
static bool ignores_place(const HloInstruction *instruction, int64_t channels) {
  if (result_count(instruction) <= channels || instruction->opcode == HLO_PARAMETER ||
      instruction->opcode == HLO_CONCATENATE)
    return true;
  if (instruction->opcode == HLO_BROADCAST) {
    Ints dims = instruction->shape->dims, axes = hlo_ints(instruction, ATTR_DIMENSIONS);
    int64_t count = result_count(instruction->operands[0]);
    return count == 1 ||
           (count == channels && dims.items[dims.count - 1] == channels &&
            hlo_operand_shape(instruction, 0)->dims.items[axes.count - 1] == channels &&
            axes.items[axes.count - 1] == (int64_t)dims.count - 1);
  }
  for (size_t i = 0; i < instruction->operand_count; i++) {
    if (instruction->operands[i]->opcode == HLO_PARAMETER) return false;
  }
  return instruction->opcode == HLO_RESHAPE ||
         hlo_opcode_is(instruction->opcode, OPCODE_ELEMENTWISE);
}

// Whether a stage's result is worth keeping in a few lines, and its epilogue can do without knowing
// which lines they are. `uses` counts those of each instruction.
static bool can_pass_on(const HloInstruction *stage, const HloInstruction *next,
                        const size_t *uses) {
  if (uses[stage->index] != 1 || given(next, 0) != stage ||
      result_count(stage) / shape_dim(stage->shape, 0) < LEAST_BETWEEN)
    return false;
  const HloComputation *body = stage->callees[0];
  const HloInstruction *convolution = stage_convolution(stage), *reader = stage_convolution(next);
  for (size_t i = 0; i < body->instructions.count; i++) {
    const HloInstruction *instruction = body->instructions.items[i];
    if (instruction != convolution && !ignores_place(instruction, shape_dim(stage->shape, 3)))
      return false;
  }
  for (size_t i = 0; i < reader->parent->instructions.count; i++) {
    const HloInstruction *user = reader->parent->instructions.items[i];
    for (size_t k = 0; user != reader && k < user->operand_count; k++) {
      if (user->operands[k] == reader->operands[0]) return false;
    }
  }
  return true;
}

static HloInstruction *parameter_for(Arena *scratch, HloComputation *body, HloInstruction *value,
                                     HloInstructions *operands) {
  for (size_t i = 0; i < body->instructions.count; i++) {
    HloInstruction *known = body->instructions.items[i];
    if (known->opcode == HLO_PARAMETER &&
        operands->items[hlo_int(known, ATTR_PARAMETER_NUMBER)] == value)
      return known;
  }
  HloInstruction *parameter = hlo_instruction_new(body, HLO_PARAMETER, NULL, 0);
  parameter->shape = value->shape;
  hlo_set_int(parameter, ATTR_PARAMETER_NUMBER, (int64_t)operands->count);
  hlo_computation_append(body, parameter);
  HloInstruction **more = NEW_ARRAY(scratch, HloInstruction *, operands->count + 1);
  for (size_t i = 0; i < operands->count; i++) more[i] = operands->items[i];
  more[operands->count] = value;
  *operands = (HloInstructions){more, operands->count + 1};
  return parameter;
}

// The last stage becomes the chain.
static void join(Arena *scratch, HloInstruction *const *stages, size_t count) {
  HloInstruction *last = stages[count - 1];
  HloComputation *body = hlo_computation_new(last->parent->module, SPAN("chain"));
  HloInstructions operands = {0};
  for (size_t i = 0; i < count; i++) {
    HloInstruction *copy =
        hlo_instruction_new(body, HLO_FUSION, stages[i]->operands, stages[i]->operand_count);
    for (size_t k = 0; k < copy->operand_count; k++)
      copy->operands[k] = i && copy->operands[k] == stages[i - 1]
                              ? body->root
                              : parameter_for(scratch, body, copy->operands[k], &operands);
    copy->shape = stages[i]->shape;
    copy->metadata = stage_convolution(stages[i])->metadata;
    copy->at = stages[i]->at;
    hlo_set_int(copy, ATTR_FUSION_KIND, FUSION_OUTPUT);
    hlo_set_callees(copy, stages[i]->callees, 1);
    hlo_computation_append(body, copy);
    body->root = copy;
  }
  hlo_computation_finish(body);
  last->operands =
      arena_copy(body->module->arena, operands.items, operands.count * sizeof *operands.items);
  last->operand_count = (uint32_t)operands.count;
  hlo_set_callees(last, &body, 1);
}

void chain_convolutions(Arena *scratch, HloComputation *computation) {
  HloInstruction **instructions = computation->instructions.items;
  size_t count = computation->instructions.count, kept = 0;
  size_t *uses = NEW_ARRAY(scratch, size_t, count);
  HloInstruction **user = NEW_ARRAY(scratch, HloInstruction *, count);
  bool *is_joined = NEW_ARRAY(scratch, bool, count);
  uses[computation->root->index] = 2;
  for (size_t i = 0; i < count; i++) {
    for (size_t k = 0; k < instructions[i]->operand_count; k++) {
      uses[instructions[i]->operands[k]->index]++;
      user[instructions[i]->operands[k]->index] = instructions[i];
    }
  }
  for (size_t i = 0; i < count; i++) {
    HloInstruction *middle = instructions[i], *stages[MOST_STAGES], *after = user[i];
    if (!is_depthwise_stage(middle)) continue;
    HloInstruction *before = given(middle, 0);
    size_t length = 0;
    if (is_dense_stage(before) && !is_broad_3x3(stage_convolution(before)) &&
        can_pass_on(before, middle, uses))
      stages[length++] = before;
    stages[length++] = middle;
    if (after && is_dense_stage(after) && is_pointwise(stage_convolution(after)) &&
        can_pass_on(middle, after, uses))
      stages[length++] = after;
    if (length > 1) join(scratch, stages, length);
    for (size_t k = 0; k + 1 < length; k++) is_joined[stages[k]->index] = true;
  }
  for (size_t i = 0; i < count; i++) {
    if (is_joined[i]) continue;
    instructions[kept] = instructions[i];
    instructions[kept]->index = (uint32_t)kept;
    kept++;
  }
  computation->instructions.count = kept;
}

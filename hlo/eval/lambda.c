// Running scalar computations on lanes.
#include "hlo/eval/lambda.h"

#include "hlo/eval/convert.h"
#include "hlo/eval/elementwise/elementwise.h"

struct Lambda {
  const HloComputation *computation;
  Array *parameters, *results; // Each has room for all the lanes.
  size_t result_count;
  Array *registers;   // By instruction index; NULL unless the computation is elementwise.
  Object **arguments; // For calling one that is not.
};

static Array new_register(Arena *arena, ElementType type) {
  return (Array){type, NO_INTS, arena_array(arena, LANES, type_size(type)), LANES};
}

static bool is_tuple_root(const HloInstruction *instruction) {
  return instruction->opcode == HLO_TUPLE && instruction == instruction->parent->root;
}

static bool runs_on_lanes(const HloInstruction *instruction) {
  if (is_tuple_root(instruction)) return true;
  if (!shape_is_scalar(instruction->shape)) return false;
  for (size_t i = 0; i < instruction->operand_count; i++)
    if (!shape_is_scalar(hlo_operand_shape(instruction, i))) return false;
  if (instruction->opcode == HLO_CONSTANT) return !literal_is_elided(hlo_literal(instruction));
  return instruction->opcode == HLO_PARAMETER || elementwise_supports(instruction);
}

static Array *new_registers(Arena *arena, const HloComputation *computation) {
  size_t count = computation->instructions.count;
  for (size_t i = 0; i < count; i++)
    if (!runs_on_lanes(computation->instructions.items[i])) return NULL;
  Array *registers = NEW_ARRAY(arena, Array, count);
  for (size_t i = 0; i < count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    registers[i] = new_register(arena, instruction->shape->type);
    if (instruction->opcode == HLO_CONSTANT)
      array_fill(registers[i], hlo_literal(instruction)->data);
  }
  return registers;
}

static Array register_of(Arena *arena, const Lambda *lambda, const HloInstruction *instruction) {
  return lambda->registers ? lambda->registers[instruction->index]
                           : new_register(arena, instruction->shape->type);
}

static Array result_register(Arena *arena, const Lambda *lambda, size_t index) {
  const HloInstruction *root = lambda->computation->root;
  if (!shape_is_tuple(root->shape)) return register_of(arena, lambda, root);
  return lambda->registers ? lambda->registers[root->operands[index]->index]
                           : new_register(arena, root->shape->elements[index]->type);
}

static Lambda *lambda_new(Arena *arena, const HloComputation *computation) {
  const Shape *result = computation->root->shape;
  Lambda *lambda = NEW(arena, Lambda);
  lambda->computation = computation;
  lambda->registers = new_registers(arena, computation);
  lambda->arguments = NEW_ARRAY(arena, Object *, computation->parameter_count);
  lambda->parameters = NEW_ARRAY(arena, Array, computation->parameter_count);
  for (size_t i = 0; i < computation->parameter_count; i++)
    lambda->parameters[i] = register_of(arena, lambda, computation->parameters[i]);
  lambda->result_count = shape_is_tuple(result) ? result->element_count : 1;
  lambda->results = NEW_ARRAY(arena, Array, lambda->result_count);
  for (size_t i = 0; i < lambda->result_count; i++)
    lambda->results[i] = result_register(arena, lambda, i);
  return lambda;
}

Lambda *lambda_of(Step *step, size_t slot) {
  const HloComputation *computation = step->instruction->callees[slot];
  TableEntry *entry = table_entry(&step->machine->lambdas, computation_key(&computation));
  if (!entry->value) entry->value = lambda_new(step->machine->arena, computation);
  return entry->value;
}

static inline size_t place_at(Places places, size_t i) {
  return places.base + (places.offsets ? places.offsets[i] : i);
}

static void move(Array to, Places to_places, Array from, Places from_places, size_t count) {
  size_t to_size = type_size(to.type), from_size = type_size(from.type);
  for (size_t i = 0; i < count; i++) {
    uint8_t *target = to.data + place_at(to_places, i) * to_size;
    const uint8_t *source = from.data + place_at(from_places, i) * from_size;
    if (to.type == from.type) element_copy(target, source, to_size);
    else convert_elements(to.type, target, from.type, source, 1);
  }
}

void lambda_load(Lambda *lambda, size_t parameter, Array array, Places places, size_t count) {
  move(lambda->parameters[parameter], (Places){0}, array, places, count);
}

void lambda_store(const Lambda *lambda, size_t result, Array array, Places places, size_t count) {
  move(array, places, lambda->results[result], (Places){0}, count);
}

const uint8_t *lambda_verdicts(const Lambda *lambda) { return lambda->results[0].data; }

static void run_lanes(const Lambda *lambda, size_t count) {
  const HloComputation *computation = lambda->computation;
  for (size_t i = 0; i < computation->instructions.count; i++) {
    const HloInstruction *instruction = computation->instructions.items[i];
    if (instruction->operand_count == 0 || instruction->opcode == HLO_TUPLE) continue;
    Array operands[MOST_ELEMENTWISE_OPERANDS], result = lambda->registers[i];
    for (size_t j = 0; j < instruction->operand_count; j++)
      operands[j] = lambda->registers[instruction->operands[j]->index];
    result.count = count;
    elementwise_apply(instruction, operands, result);
  }
}

static bool run_one_lane(Machine *machine, const Lambda *lambda, size_t lane) {
  for (size_t i = 0; i < lambda->computation->parameter_count; i++) {
    Array lanes = lambda->parameters[i];
    lambda->arguments[i] = object_new_array(&machine->heap, lanes.type, NO_INTS);
    move(lambda->arguments[i]->array, (Places){0}, lanes, (Places){lane}, 1);
  }
  Object *result = machine_call(machine, lambda->computation, lambda->arguments);
  if (!result) return false;
  for (size_t i = 0; i < lambda->result_count; i++)
    move(lambda->results[i], (Places){lane},
         (result->elements ? result->elements[i] : result)->array, (Places){0}, 1);
  object_release(&machine->heap, result);
  return true;
}

bool lambda_run(Step *step, Lambda *lambda, size_t count) {
  if (!step_spend(step, lambda->computation->instructions.count)) return false;
  if (lambda->registers) run_lanes(lambda, count);
  for (size_t lane = 0; !lambda->registers && lane < count; lane++)
    if (!run_one_lane(step->machine, lambda, lane)) return false;
  return true;
}

bool lambda_accumulate(Step *step, Lambda *lambda, Places to, size_t first_operand, Places from,
                       size_t count) {
  size_t arity = lambda->result_count;
  for (size_t done = 0; done < count; done += LANES) {
    size_t lanes = lanes_left(done, count);
    for (size_t i = 0; i < arity; i++) {
      lambda_load(lambda, i, step_output(step, i), places_after(to, done), lanes);
      lambda_load(lambda, arity + i, step_operand(step, first_operand + i),
                  places_after(from, done), lanes);
    }
    if (!lambda_run(step, lambda, lanes)) return false;
    for (size_t i = 0; i < arity; i++)
      lambda_store(lambda, i, step_output(step, i), places_after(to, done), lanes);
  }
  return true;
}

// Random numbers. Every rng draws Philox bits from one generator, a u64[2] of key and counter. Each
// computation that draws gets a twin, which takes the generator last and gives (result, generator).
#include <math.h>

#include "aot/expand/rules.h"
#include "hlo/build/scope.h"

static const Shape *bits_shape(const HloInstruction *old) {
  return shape_is_tuple(old->shape) ? old->shape->elements[1] : old->shape;
}

static ElementType word_type(ElementType type) {
  return type_bits(type) == 64 ? TYPE_U64 : TYPE_U32;
}

bool is_uncommon_bit_generator(const HloInstruction *old) {
  return !shape_is_tuple(old->shape) || bits_shape(old)->type != word_type(bits_shape(old)->type);
}

// A narrow element is the low bits of a word.
Value expand_bit_generator(const Site *site) {
  const Shape *shape = bits_shape(site->old);
  Values made = rng_bit_generator(hlo_int(site->old, ATTR_RNG_ALGORITHM), site_operand(site, 0),
                                  word_type(shape->type), shape->dims);
  Value bits = convert(made.items[1], type_integer(type_bits(shape->type), false));
  bits = bitcast_convert(bits, shape->type);
  return shape_is_tuple(site->old->shape) ? tuple(site->builder, VALUES(made.items[0], bits))
                                          : bits;
}

static Value draw_bits(Value *generator, ElementType type, Ints dims) {
  Values made = rng_bit_generator(RNG_PHILOX, *generator, type, dims);
  *generator = made.items[0];
  return made.items[1];
}

// In [0, 1), of f32 or f64.
static Value draw_fraction(Value *generator, ElementType type, Ints dims) {
  int digits = element_types[type].mantissa_bits + 1;
  Value bits = draw_bits(generator, word_type(type), dims);
  Value whole = convert(shift_right_logical(bits, int_like(bits, type_bits(type) - digits)), type);
  return multiply(whole, scalar_like(whole, ldexp(1, -digits)));
}

static Value draw_normal(Value *generator, Value mean, Value deviation, Ints dims) {
  Value wide = widen(mean), first = draw_fraction(generator, type_of(wide), dims);
  Value second = draw_fraction(generator, type_of(wide), dims);
  Value rest = subtract(scalar_like(wide, 1), first);
  Value radius = square_root(multiply(scalar_like(wide, -2), logarithm(rest)));
  Value unit = multiply(radius, cosine(multiply(scalar_like(wide, 2 * M_PI), second)));
  return convert(add(wide, multiply(widen(deviation), unit)), type_of(mean));
}

// What rounds up to the excluded bound goes to the other, which has half a step's share otherwise.
static Value draw_uniform(Value *generator, Value low, Value high, Ints dims) {
  Value share = draw_fraction(generator, accumulator_type(type_of(low)), dims);
  Value value = add(multiply(widen(low), subtract(scalar_like(share, 1), share)),
                    multiply(widen(high), share));
  value = convert(value, type_of(low));
  Value is_outside = bit_or(less(value, low), greater_equal(value, high));
  return choose(bit_and(less(low, high), is_outside), low, value);
}

// The upper half of a product of u64.
static Value multiply_high(Value a, Value b) {
  Value half = int_like(a, 32), mask = int_like(a, UINT32_MAX);
  Value a_low = bit_and(a, mask), a_high = shift_right_logical(a, half);
  Value b_low = bit_and(b, mask), b_high = shift_right_logical(b, half);
  Value first = add(multiply(a_high, b_low), shift_right_logical(multiply(a_low, b_low), half));
  Value second = add(multiply(a_low, b_high), bit_and(first, mask));
  return add(multiply(a_high, b_high),
             add(shift_right_logical(first, half), shift_right_logical(second, half)));
}

// The range times a fraction of at least twice its bits, so that no value is measurably favoured.
static Value draw_integer(Value *generator, Value low, Value high, Ints dims) {
  Value start = convert(low, TYPE_U64), range = subtract(convert(high, TYPE_U64), start);
  Value fraction = draw_bits(generator, TYPE_U64, dims), offset = multiply_high(fraction, range);
  if (type_bits(type_of(low)) == 64) {
    Value rest = multiply(fraction, range);
    Value more = add(rest, multiply_high(draw_bits(generator, TYPE_U64, dims), range));
    offset = add(offset, convert(less(more, rest), TYPE_U64));
  }
  return convert(add(start, offset), type_of(low));
}

static Value draw(const HloInstruction *old, Values operands, Value *generator) {
  Value a = operands.items[0], b = operands.items[1];
  if (!has_kind(a, KIND_FLOAT)) return draw_integer(generator, a, b, old->shape->dims);
  return hlo_int(old, ATTR_DISTRIBUTION) == RNG_NORMAL
             ? draw_normal(generator, a, b, old->shape->dims)
             : draw_uniform(generator, a, b, old->shape->dims);
}

// The key plus the counter, in 128 bits.
static Value take_state(const HloInstruction *old, Value *generator) {
  Value key = slice_axis(*generator, 0, 0, 1), sum = add(key, slice_axis(*generator, 0, 1, 2));
  Value step = constant_ints(builder_of(key), TYPE_U64, INTS(0, hlo_int(old, ATTR_DELTA)));
  *generator = add(*generator, step);
  return concatenate(VALUES(sum, convert(less(sum, key), TYPE_U64)), 0);
}

typedef struct {
  HloModule *module;
  Builder *builder;
  HloComputation **twins; // By a computation's index; NULL for one that does not draw.
} Threading;

static Value call_with(const Threading *threading, HloComputation *callee, Values arguments,
                       Value *generator) {
  Builder *builder = threading->builder;
  HloComputation *twin = threading->twins[callee->index];
  if (!twin) return call_of(builder, callee, arguments);
  Value *all = values_new(builder, arguments.count + 1);
  for (size_t i = 0; i < arguments.count; i++) all[i] = arguments.items[i];
  all[arguments.count] = *generator;
  Value both = call_of(builder, twin, (Values){all, arguments.count + 1});
  *generator = tuple_element(both, 1);
  return tuple_element(both, 0);
}

// A condition cannot pass the generator on, so one that draws runs before the loop and after each
// iteration, and its verdict is a variable.
static Value loop_with(const Threading *threading, const HloInstruction *old, Value state,
                       Value *generator) {
  HloComputation *condition = old->callees[WHILE_CONDITION];
  bool carries_verdict = threading->twins[condition->index] != NULL;
  Value verdict = call_with(threading, condition, VALUES(state), generator);
  size_t count = carries_verdict ? 3 : 2;
  Loop *loop =
      loop_open(threading->builder, (Values){(Value[]){state, *generator, verdict}, count});
  loop_while(loop, carries_verdict
                       ? loop_state(loop, 2)
                       : call_of(threading->builder, condition, VALUES(loop_state(loop, 0))));
  Value inner = loop_state(loop, 1);
  state = call_with(threading, old->callees[WHILE_BODY], VALUES(loop_state(loop, 0)), &inner);
  verdict = call_with(threading, condition, VALUES(state), &inner);
  Values last = loop_close(loop, (Values){(Value[]){state, inner, verdict}, count});
  *generator = last.items[1];
  return last.items[0];
}

static Value branch_with(const Threading *threading, const HloInstruction *old, Values operands,
                         Value *generator) {
  Branch *branches = NEW_ARRAY(threading->builder->nodes, Branch, old->callee_count);
  for (size_t i = 0; i < old->callee_count; i++) {
    Value *results = values_new(threading->builder, 2);
    branches[i] = (Branch){branch_open(threading->builder), {results, 2}};
    results[1] = *generator;
    results[0] = call_with(threading, old->callees[i], VALUES(operands.items[i + 1]), &results[1]);
    branch_leave(branches[i].scope);
  }
  Values chosen = conditional(operands.items[0], branches, old->callee_count);
  *generator = chosen.items[1];
  return chosen.items[0];
}

static Value thread_instruction(const Threading *threading, const HloInstruction *old,
                                const Value *values, Value *generator) {
  Builder *builder = threading->builder;
  if (!hlo_has_effect(old)) return inline_instruction(builder, old, values);
  Value *read = values_new(builder, old->operand_count);
  for (size_t i = 0; i < old->operand_count; i++) read[i] = values[old->operands[i]->index];
  Values operands = {read, old->operand_count};
  switch (old->opcode) {
  case HLO_RNG: return draw(old, operands, generator);
  case HLO_RNG_GET_AND_UPDATE_STATE: return take_state(old, generator);
  case HLO_CALL: return call_with(threading, old->callees[0], operands, generator);
  case HLO_WHILE: return loop_with(threading, old, read[0], generator);
  case HLO_CONDITIONAL: return branch_with(threading, old, operands, generator);
  default: builder_fail(builder, "the %s has an effect", hlo_opcode_name(old->opcode));
  }
}

// Those of a tuple instruction are its operands, which may have dynamic sizes put on them.
static Values entry_results(Builder *builder, const HloInstruction *root, const Value *values) {
  if (root->opcode != HLO_TUPLE) return untuple(values[root->index]);
  Value *results = values_new(builder, root->operand_count);
  for (size_t i = 0; i < root->operand_count; i++) results[i] = values[root->operands[i]->index];
  return (Values){results, root->operand_count};
}

static HloComputation *twin_of(const Threading *threading, const HloComputation *old) {
  Builder *builder = threading->builder;
  Scope *scope = scope_open(builder, SCOPE_CLOSED, old->name);
  Value *values = values_new(builder, old->instructions.count);
  for (size_t i = 0; i < old->parameter_count; i++) {
    const HloInstruction *own = old->parameters[i];
    values[own->index] = copy_finish(copy_start(builder, own, NO_VALUES), own, false);
    vec_push(builder->nodes, &scope->parameters, values[own->index]);
  }
  builder->metadata = (Span){0};
  Value generator = parameter(builder, array_shape(builder, TYPE_U64, INTS(2)), "the generator");
  instruction_of(generator)->name = SPAN("generator");
  for (size_t i = 0; i < old->instructions.count; i++) {
    const HloInstruction *own = old->instructions.items[i];
    builder->metadata = own->metadata;
    builder->at = own->at;
    if (!values[i]) values[i] = thread_instruction(threading, own, values, &generator);
  }
  Values parts = old == threading->module->entry ? entry_results(builder, old->root, values)
                                                 : VALUES(values[old->root->index]);
  Value *all = values_new(builder, parts.count + 1);
  for (size_t i = 0; i < parts.count; i++) all[i] = parts.items[i];
  all[parts.count] = generator;
  return (HloComputation *)computation_close_unshared(
      tuple(builder, (Values){all, parts.count + 1}));
}

// A result that was no tuple is now the first element of one.
static void alias_generator(HloModule *module, bool was_tuple) {
  Arena *arena = module->arena;
  Aliases before = {module->aliases.items, module->aliases.count};
  memset(&module->aliases, 0, sizeof module->aliases);
  for (size_t i = 0; i < before.count; i++) {
    Alias alias = before.items[i];
    if (!was_tuple) alias.output_index = ints_copy(arena, INTS(0));
    vec_push(arena, &module->aliases, alias);
  }
  Ints last = ints_copy(arena, INTS((int64_t)module->entry->root->shape->element_count - 1));
  vec_push(arena, &module->aliases, (Alias){last, (int64_t)module->entry->parameter_count - 1});
}

static void thread_module(void *state) {
  Threading *threading = state;
  HloModule *module = threading->module;
  const HloComputation *entry = module->entry;
  for (size_t c = 0; c <= entry->index; c++)
    if (module->computations.items[c]->has_effect)
      threading->twins[c] = twin_of(threading, module->computations.items[c]);
  module->entry = threading->twins[entry->index];
  module->entry_layout = hlo_program_shape(module->entry);
  module->config.propagate_sharding_to_parameters = NO_INTS;
  module->config.propagate_sharding_to_output = NO_INTS;
  alias_generator(module, shape_is_tuple(entry->root->shape));
}

bool thread_generator(HloModule *module) {
  Builder *builder = ((Scope *)module->entry)->builder;
  Threading threading = {module, builder,
                         NEW_ARRAY(builder->nodes, HloComputation *, module->computations.count)};
  if (builder_try(builder, thread_module, &threading)) return true;
  report_error(arena_context(module->arena), hlo_locate(module, builder->at),
               "cannot compile the module's random numbers: %s", builder->error);
  return false;
}

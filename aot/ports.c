#include "aot/ports.h"

#include "base/table.h"
#include "hlo/ir/metadata.h"

// Keywords of C and C++, macros in lower case that compilers and their headers define, and the
// words that the generated interface uses itself.
static const char reserved[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await"
    " co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " decltype default delete do double dynamic_cast else enum explicit export extern false float"
    " for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator"
    " or or_eq private protected public register reinterpret_cast requires restrict return short"
    " signed sizeof static static_assert static_cast struct switch template this thread_local throw"
    " true try typedef typeid typename typeof typeof_unqual union unsigned using virtual void"
    " volatile while xor xor_eq"
    " cdecl complex errno far i386 imaginary interface linux math_errhandling mips near noreturn"
    " pascal small sparc stderr stdin stdout sun unix"
    " are_own_weights argument arguments result results rows rt_align run_rows state weights"
    " weights_file weights_start workspace ";

// Recurses as deep as tuples nest.
static void add_ports(Arena *arena, PortList *list, const Shape *shape, Span label) {
  if (shape_is_array(shape)) vec_push(arena, list, (Port){label, shape});
  for (size_t i = 0; i < shape->element_count; i++)
    add_ports(arena, list, shape->elements[i],
              arena_format(arena, "%.*s_%zu", SPAN_ARGS(label), i));
}

Ports ports_of_module(Arena *arena, const HloModule *module) {
  Ports ports = {0};
  for (size_t i = 0; i < module->entry->parameter_count; i++) {
    const HloInstruction *parameter = module->entry->parameters[i];
    Span label = hlo_metadata_op_name(parameter->metadata);
    add_ports(arena, &ports.arguments, parameter->shape, label.size ? label : parameter->name);
  }
  add_ports(arena, &ports.results, module->entry->root->shape, SPAN("output"));
  return ports;
}

void ports_complete(Arena *arena, Ports *ports, bool has_generator) {
  size_t own_results = ports->results.count;
  if (has_generator) {
    const Literal *start = literal_from_ints(arena, TYPE_U64, INTS(1, 0));
    Port generator = {SPAN("generator"), start->shape, PORT_STATE, ports->arguments.count, start};
    vec_push(arena, &ports->arguments, generator);
    vec_push(arena, &ports->results, generator);
  }
  for (size_t i = 0; i < own_results; i++) {
    Port result = ports->results.items[i];
    if (!shape_is_dynamic(result.shape)) continue;
    const Shape *shape = shape_array(arena, TYPE_S32, INTS((int64_t)shape_rank(result.shape)));
    Port sizes = {arena_format(arena, "%.*s_sizes", SPAN_ARGS(result.label)), shape, PORT_SIZES, i};
    if (result.in_class.name.size)
      sizes.in_class.name = arena_format(arena, "%.*s_sizes", SPAN_ARGS(result.in_class.name));
    vec_push(arena, &ports->results, sizes);
  }
}

const char *identifier_from(Arena *arena, Span text) {
  Buffer out = {.arena = arena};
  bool is_apart = false;
  for (size_t i = 0; i < text.size; i++) {
    char c = text.data[i];
    if (!is_letter(c) && !is_digit(c)) {
      is_apart = out.size > 0;
      continue;
    }
    if (is_apart) buffer_append_byte(&out, '_');
    if (!out.size && is_digit(c)) buffer_append_byte(&out, 'n');
    buffer_append_byte(&out, c);
    is_apart = false;
  }
  return out.size ? buffer_text(&out) : "unnamed";
}

static const char *unused_identifier(Table *taken, Span label, const char *prefix) {
  enum { LONGEST = 200 };
  Arena *arena = taken->arena;
  char *word =
      (char *)arena_format(arena, "%s", identifier_from(arena, span_take(label, LONGEST))).data;
  for (char *c = word; *c; c++)
    if (is_letter(*c)) *c |= 0x20;
  bool is_reserved = strstr(reserved, arena_format(arena, " %s ", word).data) ||
                     span_ends_with(span_of(word), SPAN("_t")) ||
                     span_is(arena_format(arena, "%s_invoke", prefix), word) ||
                     span_is(arena_format(arena, "%s_state", prefix), word);
  Span stem = is_reserved ? arena_format(arena, "%s_array", word) : span_of(word), name = stem;
  size_t *repeats = table_get(taken, stem);
  while (table_get(taken, name))
    name = arena_format(arena, "%.*s_%zu", SPAN_ARGS(stem), ++*repeats + 1);
  table_set(taken, name, NEW(arena, size_t));
  return name.data;
}

void ports_name(Arena *arena, Ports *ports, const char *prefix) {
  Table taken = {.arena = arena};
  for (size_t i = 0; i < ports->arguments.count; i++) {
    Port *port = &ports->arguments.items[i];
    port->identifier = unused_identifier(&taken, port->label, prefix);
  }
  for (size_t i = 0; i < ports->results.count; i++) {
    Port *port = &ports->results.items[i];
    port->identifier = port->kind == PORT_STATE ? ports->arguments.items[port->partner].identifier
                                                : unused_identifier(&taken, port->label, prefix);
  }
}

bool ports_have_state(const Ports *ports) {
  for (size_t i = 0; i < ports->arguments.count; i++)
    if (ports->arguments.items[i].kind == PORT_STATE) return true;
  return false;
}

// How many arrays come before each element of a tuple. `known` keeps that for the next alias.
static const size_t *element_starts(Table *known, const Shape *tuple) {
  const uintptr_t key = (uintptr_t)tuple;
  TableEntry *entry = table_entry(known, (Span){(const char *)&key, sizeof key});
  if (entry->value) return entry->value;
  size_t *starts = entry->value = NEW_ARRAY(known->arena, size_t, tuple->element_count);
  for (size_t i = 1; i < tuple->element_count; i++)
    starts[i] = starts[i - 1] + array_count(tuple->elements[i - 1]);
  return starts;
}

static size_t arrays_before(Table *known, const Shape *shape, Ints index) {
  size_t count = 0;
  for (size_t depth = 0; depth < index.count; shape = shape->elements[index.items[depth++]])
    count += element_starts(known, shape)[index.items[depth]];
  return count;
}

SharedPointers ports_shared(Arena *arena, const Ports *ports, const HloModule *module) {
  SharedPointers shared = {0};
  for (size_t i = 0; i < ports->results.count; i++)
    if (ports->results.items[i].kind == PORT_STATE)
      vec_push(arena, &shared, (SharedPointer){i, ports->results.items[i].partner});
  ProgramShape program = hlo_program_shape(module->entry);
  const Shape *parameters = shape_tuple(arena, program.parameters.items, program.parameters.count);
  Table starts = {.arena = arena};
  for (size_t i = 0; i < module->aliases.count; i++) {
    Alias alias = module->aliases.items[i];
    Ints index = ints_join(arena, INTS(alias.operand), alias.operand_index);
    size_t result = arrays_before(&starts, program.result, alias.output_index);
    size_t argument = arrays_before(&starts, parameters, index);
    for (size_t k = 0; k < array_count(shape_at(parameters, index)); k++)
      vec_push(arena, &shared, (SharedPointer){result + k, argument + k});
  }
  return shared;
}

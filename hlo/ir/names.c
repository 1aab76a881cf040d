// Makes names legal and unique.
#include "hlo/ir/names.h"

#include "base/format/number.h"
#include "base/name_index.h"
#include "base/table.h"

// A row for every 32 characters.
const char hlo_name_characters[256] = "                                "
                                      "             ## ##########      "
                                      " ##########################    #"
                                      " ##########################     ";

static bool is_type_name(Span name) {
  if (name.size > sizeof "f8e4m3b11fnuz" || memchr(name.data, '.', name.size)) return false;
  ElementType type = type_from_name(name);
  return type != TYPE_INVALID && type != TYPE_TUPLE && type != TYPE_BUFFER;
}

static bool is_reserved(Span name) {
  return name.data[0] == '_' && span_starts_with(name, SPAN("__")) &&
         !span_starts_with(name, SPAN("__xla_"));
}

static bool is_legal(Span name) {
  if (!is_letter(name.data[0]) && name.data[0] != '_') return false;
  for (size_t i = 1; i < name.size; i++)
    if (!hlo_is_name_character(name.data[i])) return false;
  return !is_reserved(name) && !is_type_name(name);
}

Span hlo_name_sanitize(Arena *arena, Span name) {
  if (!name.size || is_legal(name)) return name;
  char *text = arena_alloc(arena, name.size + 1);
  for (size_t i = 0; i < name.size; i++) {
    bool allowed = i ? hlo_is_name_character(name.data[i]) : is_letter(name.data[i]);
    text[i] = (char)(allowed ? name.data[i] : '_');
  }
  Span legal = {text, name.size};
  if (is_type_name(legal)) text[legal.size++] = '_';
  if (is_reserved(legal)) text[0] = 'a';
  return legal;
}

static Span numbered(Arena *arena, Span stem, uint64_t number) {
  char digits[24], *first = digits + sizeof digits;
  do *--first = (char)('0' + number % 10);
  while (number /= 10);
  *--first = '.';
  Span suffix = span_between(first, digits + sizeof digits);
  char *text = arena_alloc(arena, stem.size + suffix.size);
  memcpy(text, stem.data, stem.size);
  memcpy(text + stem.size, suffix.data, suffix.size);
  return (Span){text, stem.size + suffix.size};
}

void hlo_module_number_names(HloModule *module) {
  Arena *arena = module->arena;
  uint64_t next = 1;
  module->name = module->name.size ? hlo_name_sanitize(arena, module->name) : SPAN("module");
  for (size_t c = 0; c < module->computations.count; c++) {
    HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      HloInstruction *instruction = computation->instructions.items[i];
      Span stem = instruction->name.size ? hlo_name_sanitize(arena, instruction->name)
                                         : hlo_opcodes[instruction->opcode].name;
      instruction->name = numbered(arena, stem, next++);
    }
    Span stem = computation->name.size ? computation->name : SPAN("computation");
    computation->name = numbered(arena, hlo_name_sanitize(arena, stem), next++);
  }
  module->has_unique_names = true;
}

// The names given out so far. `x` and `x.0` count as one, and are held as `x.0`.
typedef struct {
  Arena *scratch, *arena;
  Vec(Span) taken;
  NameIndex index;
  Table next_suffix; // By stem: the lowest number that may still be free.
} Uniquer;

static Span taken_name(const void *owner, uint32_t id) {
  return ((const Uniquer *)owner)->taken.items[id];
}

static bool take(Uniquer *uniquer, Span name) {
  uint32_t id = (uint32_t)uniquer->taken.count;
  vec_push(uniquer->scratch, &uniquer->taken, name);
  if (name_index_add(&uniquer->index, id, name_hash(name)) == id) return true;
  uniquer->taken.count--;
  return false;
}

static Span unique_name(Uniquer *uniquer, Span name) {
  size_t dot = span_find_last_byte(name, '.');
  int64_t number = 0;
  bool has_suffix = dot != SPAN_NOT_FOUND && dot && parse_int64(span_drop(name, dot + 1), &number);
  Span stem = has_suffix ? span_take(name, dot) : name;
  if (has_suffix && name.data[dot + 1] == '0')
    name = numbered(uniquer->arena, stem, (uint64_t)number); // Without leading zeros.
  if (take(uniquer, has_suffix ? name : numbered(uniquer->scratch, stem, 0))) return name;
  TableEntry *entry = table_entry(&uniquer->next_suffix, stem);
  if (!entry->value) entry->value = NEW(uniquer->scratch, uint64_t);
  for (uint64_t *next = entry->value;; ++*next) {
    Span candidate = numbered(uniquer->arena, stem, *next);
    if (take(uniquer, candidate)) return candidate;
  }
}

static void uniquer_start(Uniquer *uniquer, Arena *scratch, Arena *arena, size_t count) {
  *uniquer = (Uniquer){.scratch = scratch, .arena = arena, .next_suffix = {.arena = scratch}};
  uniquer->index = name_index_new(scratch, count, taken_name, uniquer);
  vec_reserve(scratch, &uniquer->taken, count + 1);
}

// The number after the name's last dot, or SIZE_MAX if it has none or one with leading zeros.
static size_t number_of(Span name) {
  size_t number = 0, scale = 1, at = name.size;
  for (; at > 2 && is_digit(name.data[at - 1]) && scale <= UINT32_MAX; at--, scale *= 10)
    number += scale * (size_t)(name.data[at - 1] - '0');
  return at && at < name.size && name.data[at - 1] == '.' && name.data[at] != '0' ? number
                                                                                  : SIZE_MAX;
}

// Most writers give each instruction a number of its own, which shows more cheaply than a table of
// names does that no name repeats.
static bool have_own_numbers(Arena *scratch, const HloModule *module, size_t count) {
  size_t limit = 16 * count;
  bool *is_taken = NEW_ARRAY(scratch, bool, limit);
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      hlo_prefetch(computation, i + 2 * (size_t)INSTRUCTIONS_AHEAD);
      if (i + INSTRUCTIONS_AHEAD < computation->instructions.count)
        __builtin_prefetch(span_end(computation->instructions.items[i + INSTRUCTIONS_AHEAD]->name));
      size_t number = number_of(computation->instructions.items[i]->name);
      if (number >= limit || is_taken[number]) return false;
      is_taken[number] = true;
    }
  }
  return true;
}

void hlo_module_make_names_unique(HloModule *module) {
  if (module->has_unique_names) return;
  Arena *scratch = arena_new(arena_context(module->arena));
  size_t count = hlo_instruction_count(module);
  bool needs_table = !have_own_numbers(scratch, module, count);
  Uniquer computations, instructions;
  uniquer_start(&computations, scratch, module->arena, module->computations.count);
  uniquer_start(&instructions, scratch, module->arena, needs_table ? count : 0);
  for (size_t c = 0; c < module->computations.count; c++) {
    HloComputation *computation = module->computations.items[c];
    computation->name = unique_name(&computations, computation->name);
    for (size_t i = 0; needs_table && i < computation->instructions.count; i++) {
      HloInstruction *instruction = computation->instructions.items[i];
      instruction->name = unique_name(&instructions, instruction->name);
    }
  }
  arena_free(scratch);
  module->has_unique_names = true;
}

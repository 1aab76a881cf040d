// Parses computations, modules and files of several modules.
#include "base/report/suggest.h"
#include "hlo/text/grammar.h"
#include "hlo/text/parse.h"

static Span instruction_name(const void *computation, uint32_t index) {
  return ((const HloComputation *)computation)->instructions.items[index]->name;
}

static NameScope new_scope(Parser *parser, Span name) {
  HloComputation *computation =
      hlo_computation_new(parser->module, hlo_name_sanitize(parser->arena, name));
  computation->at = parser->at;
  return (NameScope){computation, name_index_new(parser->scratch, 4, instruction_name, computation),
                     .skipped_names.arena = parser->scratch};
}

void finish_computation(Parser *parser, HloComputation *computation) {
  if (parser->has_failed) hlo_computation_finish(computation); // It may lack a parameter.
  else if (!hlo_finish_loaded_computation(computation)) give_up(parser);
}

// Returns false if an error has ended it before the closing brace.
static bool parse_instructions(Parser *parser, jmp_buf *escape) {
  if (setjmp(*escape)) return false;
  parser->escape = escape;
  do parse_instruction(parser);
  while (peek(parser) != '}');
  return true;
}

static void parse_instructions_past_errors(Parser *parser, NameScope *scope) {
  jmp_buf escape, *outer = parser->escape;
  int depth = parser->depth;
  bool is_done = parse_instructions(parser, &escape);
  // An error in a body inside an instruction counts as one of that instruction.
  while (!is_done && depth == 1 && recover(parser, scope)) {
    parser->depth = depth;
    is_done = peek(parser) == '}' || parse_instructions(parser, &escape);
  }
  parser->escape = outer;
  if (!is_done || !scope->computation->instructions.count) give_up(parser);
}

// body = "{" instruction {instruction} "}"
static HloComputation *parse_body(Parser *parser, Span name) {
  NameScope scope = new_scope(parser, name), *outer = parser->scope;
  parser->scope = &scope;
  descend(parser);
  expect(parser, '{');
  parse_instructions_past_errors(parser, &scope);
  parser->separator = NULL;
  expect(parser, '}');
  ascend(parser);
  parser->scope = outer;
  finish_computation(parser, scope.computation);
  return scope.computation;
}

HloComputation *parse_callee(Parser *parser) {
  if (peek(parser) == '{') return parse_body(parser, SPAN("_"));
  Span name = parse_name(parser, "a computation's name");
  HloComputation *callee = table_get(&parser->computations, name);
  if (callee) return callee;
  Diagnostic *error =
      report_error(parser->context, parser_location(parser, name.data),
                   "no computation before this one is named %s", quoted(parser->context, name));
  Suggestions nearest = {.typed = name};
  for (TableEntry *entry = NULL; (entry = table_next(&parser->computations, entry));)
    suggest_offer(&nearest, entry->key);
  suggest_hint(parser->context, error, &nearest);
  give_up(parser);
}

// signature = "(" [name ":" shape {"," name ":" shape}] ")" "->" shape
// As in XLA, only the result counts.
static const Shape *parse_signature(Parser *parser) {
  for (bool more = list_begin(parser, '(', ')'); more; more = list_next(parser, ')')) {
    parse_name(parser, "a parameter's name");
    accept(parser, ':');
    parse_annotated_shape(parser);
  }
  if (!accept_symbol(parser, "->")) fail_expecting(parser, "\"->\"");
  return parse_annotated_shape(parser);
}

// computation = ["ENTRY"] name [signature] body [", execution_thread=" string]
static void parse_computation(Parser *parser) {
  static const char *const keys[] = {"execution_thread"};
  const char *start = parser->at;
  bool is_entry = accept_word(parser, "ENTRY");
  if (is_entry && parser->module->entry) fail_at(parser, start, "the module already has an ENTRY");
  Span name = parse_name(parser, "a computation's name");
  if (table_get(&parser->computations, name))
    fail_at(parser, name.data, "the module already has a computation named %s",
            quoted(parser->context, name));
  if (peek(parser) == ':' && parser->at == span_end(name)) expect(parser, ':');
  const Shape *result = peek(parser) == '(' ? parse_signature(parser) : NULL;
  HloComputation *computation = parse_body(parser, name);
  computation->at = name.data;
  if (result && !parser->has_failed && !shape_compatible(result, computation->root->shape))
    fail_at(parser, name.data, "the signature of %s gives %s, but its root %s is %s",
            quoted(parser->context, name), shape_string(parser->scratch, result),
            quoted(parser->context, computation->root->name),
            shape_string(parser->scratch, computation->root->shape));
  for (unsigned seen = 0; accept(parser, ',');) {
    parse_key_of(parser, keys, COUNT_OF(keys), &seen);
    computation->execution_thread = hlo_thread(parse_string(parser));
  }
  table_set(&parser->computations, name, computation);
  if (is_entry) parser->module->entry = computation;
}

// One instruction, with or without its name, becomes a module that computes it.
static void parse_lone_instruction(Parser *parser) {
  NameScope scope = new_scope(parser, SPAN("_"));
  scope.invents_parameters = true;
  parser->scope = &scope;
  if (at_shape(parser)) parse_operation(parser, (Span){0}, true)->name = SPAN("_");
  else parse_instruction(parser);
  parser->scope = NULL;
  if (parser->at != parser->end)
    fail_at(parser, parser->at, "several instructions need a computation: ENTRY main { ... }");
  finish_computation(parser, scope.computation);
  parser->module->is_scheduled = true;
}

static bool at_lone_instruction(Parser *parser) {
  if (at_shape(parser) || span_is(peek_word(parser), "ROOT")) return true;
  const char *start = parser->at;
  parse_name(parser, "an HLO module");
  bool is_instruction = peek(parser) == '=';
  parser->at = start;
  return is_instruction;
}

static bool at_next_module(Parser *parser) {
  return parser->at == parser->end || parser->separator || span_is(peek_word(parser), "HloModule");
}

// Text gives the schedule by the order of its instructions. Fused computations have none.
static void schedule_in_order(Parser *parser, HloModule *module) {
  bool *is_fused = hlo_find_fused(parser->scratch, module);
  for (size_t i = 0; i < module->computations.count; i++) {
    HloComputation *computation = module->computations.items[i];
    if (!is_fused[i])
      computation->schedule =
          (HloInstructions){computation->instructions.items, computation->instructions.count};
  }
}

// The same shape and layout details, with its dimensions in row-major order.
static const Shape *in_row_major_order(Arena *arena, const Shape *shape) {
  Shape *copy = shape_copy(arena, shape);
  const Shape **elements = NEW_ARRAY(arena, const Shape *, shape->element_count);
  for (size_t i = 0; i < shape->element_count; i++)
    elements[i] = in_row_major_order(arena, shape->elements[i]);
  copy->elements = elements;
  if (!shape->layout) return copy;
  Layout *layout = arena_copy(arena, shape->layout, sizeof *layout);
  layout->minor_to_major = row_major_order(arena, shape_rank(shape));
  layout->faulty_order = NO_INTS;
  copy->layout = layout_is_plain(layout) ? NULL : layout;
  return copy;
}

// XLA takes the entry's own order of dimensions only if the first line sets nothing of its config.
static void derive_entry_layout(HloModule *module) {
  ProgramShape own = module->entry_layout = hlo_program_shape(module->entry);
  if (hlo_config_is_default(&module->config)) return;
  const Shape *all = shape_tuple(module->arena, own.parameters.items, own.parameters.count);
  module->entry_layout.parameters.items = in_row_major_order(module->arena, all)->elements;
  module->entry_layout.result = in_row_major_order(module->arena, own.result);
}

// module = [header] [stack frames] computation {computation} | instruction
HloModule *parse_module(Parser *parser) {
  HloModule *module = parser->module = hlo_module_new(parser->arena, SPAN("_"));
  module->input = parser->input;
  module->at = parser->at;
  parser->computations = (Table){.arena = parser->scratch};
  bool has_header = accept_word(parser, "HloModule");
  if (!has_header && at_lone_instruction(parser)) {
    parse_lone_instruction(parser);
    has_header = true;
  } else {
    if (has_header) parse_header(parser, module);
    module->stack_frames = parse_stack_frames(parser);
    do parse_computation(parser);
    while (!at_next_module(parser));
  }
  if (parser->has_failed) return module;
  if (!module->entry) module->entry = vec_last(&module->computations);
  if (!has_header)
    module->name = arena_format(parser->arena, "module_%.*s", SPAN_ARGS(module->entry->name));
  if (!module->entry_layout.result) derive_entry_layout(module);
  if (module->is_scheduled) schedule_in_order(parser, module);
  return module;
}

// file = ["HloModuleGroup" name] module {["// -----"] module}
static void parse_file(Parser *parser, void *result) {
  HloGroup *group = result;
  if (accept_word(parser, "HloModuleGroup"))
    group->name = peek(parser) == '"' ? parse_string(parser) : parse_name(parser, "a name");
  do {
    HloModule *module = parse_module(parser);
    hlo_group_append(group, module);
  } while (parser->at != parser->end);
}

bool hlo_parse_modules(HloGroup *group, HloInput input, Span text) {
  return parser_run(group->arena, input, text, parse_file, group);
}

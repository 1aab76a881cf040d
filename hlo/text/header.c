// A module's first line, in both directions: its name, and what is said of the module as a whole.
#include "base/limits.h"
#include "hlo/text/grammar.h"
#include "hlo/text/print.h"

// In printing order.
enum {
  IS_SCHEDULED,
  ALIASES,
  DONORS,
  PASSTHROUGH,
  ENTRY_LAYOUT,
  TO_PARAMETERS,
  TO_OUTPUT,
  REPLICAS,
  PARTITIONS,
  FRONTEND,
  RECOVERIES,
};
static const char *const keys[] = {"is_scheduled",
                                   "input_output_alias",
                                   "buffer_donor",
                                   "alias_passthrough_params",
                                   "entry_computation_layout",
                                   "allow_spmd_sharding_propagation_to_parameters",
                                   "allow_spmd_sharding_propagation_to_output",
                                   "replica_count",
                                   "num_partitions",
                                   "frontend_attributes",
                                   "origin_recovery_table"};
static const AttributeInfo list_of_bools = {.kind = VALUE_BOOLS};

static void parse_module_aliases(Parser *parser, HloModule *module) {
  Aliases aliases = parse_aliases(parser, true);
  for (size_t i = 0; i < aliases.count; i++)
    vec_push(parser->arena, &module->aliases, aliases.items[i]);
}

// "{" [donor {"," donor}] "}";  donor = "(" parameter "," index ")"
static void parse_donors(Parser *parser, HloModule *module) {
  for (bool more = list_begin(parser, '{', '}'); more;
       more = list_next(parser, '}') && !accept(parser, '}')) {
    expect(parser, '(');
    BufferDonor donor = {.parameter = parse_int(parser)};
    expect(parser, ',');
    donor.index = parse_ints(parser);
    expect(parser, ')');
    vec_push(parser->arena, &module->donors, donor);
  }
}

// "{(" [shape {"," shape}] ")->" shape "}"
static ProgramShape parse_entry_layout(Parser *parser) {
  Vec(const Shape *) parameters = {0};
  expect(parser, '{');
  for (bool more = list_begin(parser, '(', ')'); more;
       more = list_next(parser, ')') && !accept(parser, ')'))
    vec_push(parser->arena, &parameters, parse_shape(parser));
  if (!accept_symbol(parser, "->")) fail_expecting(parser, "\"->\"");
  ProgramShape layout = {{parameters.items, parameters.count}, parse_shape(parser)};
  expect(parser, '}');
  return layout;
}

static Ints parse_bool_or_bools(Parser *parser) {
  if (peek(parser) == '{') return parse_value(parser, &list_of_bools).ints;
  return ints_range(parser->arena, parse_bool(parser), 1);
}

typedef struct {
  int depth;
  HloModule *module;
} QuotedModule;

static void parse_quoted_module(Parser *parser, void *result) {
  QuotedModule *quoted = result;
  parser->depth = quoted->depth;
  descend(parser);
  quoted->module = parse_module(parser);
}

// "{" {array ":" array ["," string]} "}", where the string holds a module.
static void parse_recoveries(Parser *parser, HloModule *module) {
  for (expect(parser, '{'); !accept(parser, '}');) {
    Recovery recovery = {.original = parse_origin_array(parser).string};
    expect(parser, ':');
    recovery.replacement = parse_origin_array(parser).string;
    if (accept(parser, ',')) {
      QuotedModule quoted = {parser->depth, NULL};
      HloInput input = {.source = parser->input.source}; // Escapes leave no places to point at.
      if (!parser_run(parser->arena, input, parse_string(parser), parse_quoted_module, &quoted))
        give_up(parser);
      recovery.module = quoted.module;
    }
    vec_push(parser->arena, &module->recoveries, recovery);
  }
}

void parse_header(Parser *parser, HloModule *module) {
  HloConfig *config = &module->config;
  module->name = parse_name(parser, "the module's name");
  if (peek(parser) == ':' && parser->at == span_end(module->name)) expect(parser, ':');
  for (unsigned seen = 0; accept(parser, ',');) {
    switch (parse_key_of(parser, keys, COUNT_OF(keys), &seen)) {
    case IS_SCHEDULED: module->is_scheduled = parse_bool(parser); break;
    case ALIASES: parse_module_aliases(parser, module); break;
    case DONORS: parse_donors(parser, module); break;
    case PASSTHROUGH: config->alias_passthrough_params = parse_bool(parser); break;
    case ENTRY_LAYOUT: module->entry_layout = parse_entry_layout(parser); break;
    case TO_PARAMETERS:
      config->propagate_sharding_to_parameters = parse_bool_or_bools(parser);
      break;
    case TO_OUTPUT: config->propagate_sharding_to_output = parse_bool_or_bools(parser); break;
    case REPLICAS: config->replica_count = parse_int(parser); break;
    case PARTITIONS: config->partition_count = parse_int(parser); break;
    case FRONTEND: module->frontend_attributes = parse_frontend(parser).frontend; break;
    default: parse_recoveries(parser, module); break;
    }
  }
}

// Prints the key if the attribute is wanted, and returns that.
static bool print_key(Buffer *out, int key, bool wanted) {
  if (wanted) buffer_format(out, ", %s=", keys[key]);
  return wanted;
}

static void print_donors(Buffer *out, const HloModule *module) {
  for (size_t i = 0; i < module->donors.count; i++) {
    buffer_format(out, "%s(%lld, ", i ? ", " : "{ ", (long long)module->donors.items[i].parameter);
    print_ints(out, module->donors.items[i].index);
    buffer_append_byte(out, ')');
  }
  buffer_append_text(out, " }");
}

static void print_propagation(Buffer *out, int key, Ints allowed) {
  if (print_key(out, key, allowed.count && !ints_equal(allowed, INTS(0))))
    print_value(out, &list_of_bools, (HloValue){.ints = allowed});
}

// The module keeps its line breaks, as XLA writes it; only what would end the string is escaped.
static bool print_quoted_module(Buffer *out, HloModule *module) {
  Rope printed = {.arena = out->arena};
  if (!hlo_print_module(&printed, module, false)) return false;
  Span text = rope_flatten(&printed);
  buffer_append_text(out, ",\n  \"\n");
  for (size_t i = 0; i < text.size; i++) {
    char c = text.data[i];
    if (c != '\n' && (i == 0 || text.data[i - 1] == '\n')) buffer_append_text(out, "    ");
    if (c == '"' || c == '\\') buffer_append_byte(out, '\\');
    buffer_append_byte(out, c);
  }
  buffer_append_text(out, "\n  \"");
  return out->size <= LIMIT_MESSAGE_BYTES;
}

static bool print_recoveries(Buffer *out, const HloModule *module) {
  buffer_append_text(out, "{\n");
  for (size_t i = 0; i < module->recoveries.count; i++) {
    Recovery recovery = module->recoveries.items[i];
    buffer_append_text(out, "  ");
    print_origin_array(out, (HloValue){.string = recovery.original});
    buffer_append_text(out, " : ");
    print_origin_array(out, (HloValue){.string = recovery.replacement});
    if (recovery.module && !print_quoted_module(out, recovery.module)) return false;
    buffer_append_byte(out, '\n');
  }
  buffer_append_text(out, "}\n");
  return true;
}

bool print_header(Buffer *out, const HloModule *module) {
  const HloConfig *config = &module->config;
  buffer_append_text(out, "HloModule ");
  buffer_append(out, module->name.size ? hlo_name_sanitize(out->arena, module->name) : SPAN("_"));
  if (print_key(out, IS_SCHEDULED, module->is_scheduled)) buffer_append_text(out, "true");
  if (print_key(out, ALIASES, module->aliases.count))
    print_aliases(out, (Aliases){module->aliases.items, module->aliases.count}, true);
  if (print_key(out, DONORS, module->donors.count)) print_donors(out, module);
  if (print_key(out, PASSTHROUGH, config->alias_passthrough_params))
    buffer_append_text(out, "true");
  print_key(out, ENTRY_LAYOUT, true);
  buffer_append_text(out, "{(");
  print_shapes(out, module->entry_layout.parameters, true);
  buffer_append_text(out, ")->");
  shape_print(out, module->entry_layout.result, true);
  buffer_append_byte(out, '}');
  print_propagation(out, TO_PARAMETERS, config->propagate_sharding_to_parameters);
  print_propagation(out, TO_OUTPUT, config->propagate_sharding_to_output);
  if (print_key(out, REPLICAS, config->replica_count != 1))
    buffer_format(out, "%lld", (long long)config->replica_count);
  if (print_key(out, PARTITIONS, config->partition_count != 1))
    buffer_format(out, "%lld", (long long)config->partition_count);
  if (print_key(out, FRONTEND, module->frontend_attributes.count))
    print_frontend(out, (HloValue){.frontend = module->frontend_attributes});
  return !print_key(out, RECOVERIES, module->recoveries.count) || print_recoveries(out, module);
}

// The text grammar with no schema: only the punctuation is checked.
#include "proto/text/skip.h"

#include "base/limits.h"

bool is_retired_field(ProtoType type, Span name) {
  static const struct {
    const char *message, *fields;
  } retired[] = {
      {"HloComputationProto", "root_name"},
      {"HloInstructionProto",
       "all_reduce_barrier called_computation_names control_predecessor_names custom_call_opaque "
       "fused_instructions_computation operand_names parameter_name replica_group_ids"},
      {"HloModuleProto", "dynamic_parameter_binding"},
      {"HloProto", "hlo_ordering"},
      {"LayoutProto", "format max_sparse_elements padded_dimensions padding_value"},
      {"OpMetadata", "creation_pass_id logical_creation_pass_id"},
      {"SavedObject", "attributes"},
      {"SerializedTensor", "optional_restore"},
      {"ShapeProto", "rank"},
  };
  for (size_t i = 0; i < COUNT_OF(retired); i++) {
    if (strcmp(type->short_name, retired[i].message) != 0) continue;
    for (Span rest = span_of(retired[i].fields); rest.size;)
      if (span_equal(span_split(&rest, ' '), name)) return true;
  }
  return false;
}

static bool skip_message(Scanner *scanner, Buffer *scratch, unsigned depth, char closer) {
  if (depth > LIMIT_MESSAGE_DEPTH) {
    scan_error(scanner, scanner->at, "messages nest more than %d deep", LIMIT_MESSAGE_DEPTH);
    return false;
  }
  while (!scan_mark(scanner, closer)) {
    if (scan_word(scanner).size == 0)
      return scan_expected(scanner, scanner->at, "a field name or \"%c\"", closer);
    if (!skip_field_value(scanner, scratch, depth)) return false;
    if (!scan_mark(scanner, ';')) scan_mark(scanner, ',');
  }
  return true;
}

static bool skip_value(Scanner *scanner, Buffer *scratch, unsigned depth) {
  if (scan_mark(scanner, '{')) return skip_message(scanner, scratch, depth + 1, '}');
  if (scan_mark(scanner, '<')) return skip_message(scanner, scratch, depth + 1, '>');
  if (scan_is_at_string(scanner)) {
    size_t size = scratch->size;
    bool is_valid = scan_string(scanner, scratch);
    scratch->size = size;
    return is_valid;
  }
  scan_mark(scanner, '-');
  return scan_word(scanner).size || scan_expected(scanner, scanner->at, "a value");
}

bool skip_field_value(Scanner *scanner, Buffer *scratch, unsigned depth) {
  if (!scan_mark(scanner, ':') && scan_peek(scanner) != '{' && scan_peek(scanner) != '<')
    return scan_expected(scanner, scanner->at, "\":\" or \"{\"");
  if (!scan_mark(scanner, '[')) return skip_value(scanner, scratch, depth);
  if (scan_mark(scanner, ']')) return true;
  do {
    if (!skip_value(scanner, scratch, depth)) return false;
  } while (scan_mark(scanner, ','));
  return scan_mark(scanner, ']') || scan_expected(scanner, scanner->at, "\",\" or \"]\"");
}

// Writes modules in the form asked for, and says what that form cannot hold.
#include "hlo/write.h"

#include "base/bytewise.h"
#include "base/limits.h"
#include "hlo/dialect.h"
#include "hlo/ir/names.h"
#include "hlo/serial/fields.h"
#include "hlo/serial/losses.h"
#include "hlo/stablehlo/print.h"
#include "hlo/text/print.h"
#include "proto/check.h"
#include "proto/encode.h"

bool hlo_require_values(HloModule *module, bool zero_elided, const char *purpose) {
  Context *context = arena_context(module->arena);
  for (size_t i = 0; i < module->recoveries.count; i++) {
    HloModule *nested = module->recoveries.items[i].module;
    if (nested && !hlo_require_values(nested, zero_elided, purpose)) return false;
  }
  const HloInstruction *elided =
      zero_elided ? hlo_module_zero_elided(module) : module->first_elided;
  if (!elided) return true;
  Location where = hlo_locate(module, elided->at);
  const char *name = quoted(context, elided->name);
  if (zero_elided) {
    report_error(context, where, "with zeros for %s, the constants pass the limit of 2 GiB", name);
    return false;
  }
  Diagnostic *error = report_error(
      context, where, "the values of %s were left out as {...}, so the module cannot be %s", name,
      purpose);
  report_hint(context, error, "--zero-elided puts zeros in their place");
  return false;
}

// A module's id only tells it from others in one process.
static bool has_fields_without_text(const HloModule *module) {
  Span rest = module->other_fields;
  for (WireField field; wire_next(&rest, &field);)
    if (field.number != HloModuleProto_id) return true;
  return module->has_unknown_fields;
}

static void warn_of_losses(const HloModule *module, HloWriteOptions options) {
  bool is_text = options.form == HLO_FORM_TEXT;
  HloWrapper wrapper = options.wrapper;
  Context *context = arena_context(module->arena);
  Location where = location_of_file(module->input.source);
  const char *form = is_text ? "HLO text" : hlo_wrapper_type(wrapper)->short_name;
  if (module->buffer_assignment.size &&
      (is_text || wrapper == WRAP_MODULE || wrapper == WRAP_GROUP))
    report_warning(context, where, "the buffer assignment is left out: %s has no place for it",
                   form);
  if (module->snapshot_fields.size && (is_text || wrapper != WRAP_SNAPSHOT))
    report_warning(context, where, "the snapshot's values are left out: %s has no place for them",
                   form);
  if (is_text && has_fields_without_text(module))
    report_warning(context, where,
                   "some of the proto's fields are left out: they have no text form");
  if (is_text && module->first_elided && !options.elides)
    report_warning(context, hlo_locate(module, module->first_elided->at),
                   "constants written as {...} stay so, and XLA will make up their values");
}

// XLA's text parser would refuse the field that holds the config in binary.
static void write_without_config(Rope *out, const HloGroup *group, HloWrapper wrapper) {
  HloModule *copies = NEW_ARRAY(out->arena, HloModule, group->modules.count);
  HloGroup plain = {.arena = out->arena, .name = group->name};
  for (size_t i = 0; i < group->modules.count; i++) {
    copies[i] = *group->modules.items[i];
    if (!hlo_config_is_default(&copies[i].config))
      report_warning(arena_context(out->arena), location_of_file(copies[i].input.source),
                     "the module's config, such as its replica_count, is left out: a text proto "
                     "has no place for it");
    copies[i].config = (HloConfig){.replica_count = 1, .partition_count = 1};
    hlo_group_append(&plain, &copies[i]);
  }
  hlo_wrap(out, &plain, wrapper);
}

// A string in HLO text may hold any bytes, as they are or escaped. One in a proto must be UTF-8.
static bool may_hold_raw_bytes(const HloGroup *group) {
  const Source *seen = NULL;
  for (size_t i = 0; i < group->modules.count; i++) {
    HloInput input = group->modules.items[i]->input;
    if (!input.text || input.source == seen) continue;
    seen = input.source;
    if (span_find_byte(seen->bytes, '\\') != SPAN_NOT_FOUND || !is_utf8(seen->bytes)) return true;
  }
  return false;
}

static bool check_strings(const HloGroup *group, ProtoType type, const Rope *wire) {
  if (!may_hold_raw_bytes(group)) return true;
  Context *context = arena_context(wire->arena);
  Source written = {"", rope_flatten(wire)};
  ReportMark mark = report_mark(context);
  if (proto_check(context, &(ProtoFile){&written, type, .wire = written.bytes})) return true;
  const Diagnostic *fault = context->last_diagnostic;
  const char *path = fault != mark.last && fault->path ? fault->path : "a string";
  report_rewind(context, mark);
  report_error(context, location_of_file(group->modules.items[0]->input.source),
               "the module cannot be written as a proto: %s is not UTF-8", path);
  return false;
}

// Text gives a key no quotes, so any other would be misread.
static bool has_plain_keys(const HloModule *module, FrontendAttributes attributes) {
  for (size_t i = 0; i < attributes.count; i++) {
    Span key = attributes.items[i].key;
    bool is_plain = key.size && (is_letter(*key.data) || *key.data == '_');
    for (size_t k = 0; is_plain && k < key.size; k++) is_plain = hlo_is_name_character(key.data[k]);
    if (is_plain) continue;
    Context *context = arena_context(module->arena);
    report_error(context, location_of_file(module->input.source),
                 "the module cannot be written as text: the frontend attribute %s is not an "
                 "identifier",
                 quoted(context, key));
    return false;
  }
  return true;
}

static bool check_keys(const HloModule *module) {
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *instruction = computation->instructions.items[i];
      if (!has_plain_keys(module, hlo_get(instruction, ATTR_FRONTEND_ATTRIBUTES).frontend))
        return false;
    }
  }
  return has_plain_keys(module, module->frontend_attributes);
}

static bool make_ready(HloModule *module, HloWriteOptions options) {
  bool is_text = options.form == HLO_FORM_TEXT;
  if ((options.zero_elided || !is_text) &&
      !hlo_require_values(module, options.zero_elided, "written as a proto"))
    return false;
  if (!is_text &&
      !hlo_report_losses(module, options.allows_losses ? SEVERITY_WARNING : SEVERITY_ERROR))
    return false;
  if (!is_text && module->input.source && !hlo_check_expansion(module)) return false;
  if (is_text && !module->input.text && !check_keys(module)) return false;
  if (options.portable && !hlo_make_portable(module)) return false;
  if (!options.portable && !is_text) hlo_choose_dialect(module);
  warn_of_losses(module, options);
  return true;
}

// Only a valid module has a meaning that can be put another way.
static bool write_stablehlo(Rope *out, const HloGroup *group, HloWriteOptions options) {
  Context *context = arena_context(out->arena);
  HloModule *module = hlo_only_module(group);
  if (!module || !hlo_verify(context, module, (HloVerifyOptions){.strict = true, .newer = true}))
    return false;
  if ((options.zero_elided || !options.elides) &&
      !hlo_require_values(module, options.zero_elided, "written as StableHLO"))
    return false;
  return stablehlo_print(out, module, options.elides) &&
         (out->size <= LIMIT_MESSAGE_BYTES || report_text_too_long(context));
}

bool hlo_write_group(Rope *out, const HloGroup *group, HloWriteOptions options) {
  if (hlo_is_group(group)) options.wrapper = WRAP_GROUP;
  if (!group->modules.count) {
    report_error(arena_context(group->arena), NOWHERE, "the module group has no modules");
    return false;
  }
  if (options.form == HLO_FORM_STABLEHLO) return write_stablehlo(out, group, options);
  for (size_t i = 0; i < group->modules.count; i++)
    if (!make_ready(group->modules.items[i], options)) return false;
  if (options.form == HLO_FORM_TEXT)
    return hlo_print_group(out, group, options.elides) ||
           report_text_too_long(arena_context(out->arena));
  Rope wire = {.arena = out->arena};
  if (options.form == HLO_FORM_PBTXT) write_without_config(&wire, group, options.wrapper);
  else hlo_wrap(&wire, group, options.wrapper);
  ProtoType type = hlo_wrapper_type(options.wrapper);
  return check_strings(group, type, &wire) &&
         proto_encode(type, &wire, options.form == HLO_FORM_PBTXT ? PROTO_TEXT : PROTO_BINARY, out);
}

bool hlo_write(Rope *out, HloModule *module, HloWriteOptions options) {
  return hlo_write_group(out, &(HloGroup){module->arena, .modules = {&module, 1, 1}}, options);
}

// Tells the forms of HLO apart, and hands each to its reader.
#include "hlo/load.h"

#include "base/decode/log_prefix.h"
#include "base/io/input.h"
#include "hlo/serial/fields.h"
#include "hlo/serial/module.h"
#include "hlo/serial/wrapper.h"
#include "hlo/stablehlo/import.h"
#include "hlo/text/parse.h"
#include "proto/intake.h"

// An input whose form is known: HLO text, or else a checked proto.
typedef struct {
  Span text;
  ProtoFile *proto;
  HloWrapper wrapper;
} Content;

// A string in HLO text may hold the control characters that would otherwise mean binary.
static bool looks_binary(Span bytes) {
  return !span_starts_with(span_trim(bytes), SPAN("HloModule ")) &&
         proto_detect_form(bytes) == PROTO_BINARY;
}

static bool open_content(Arena *arena, const Source *source, HloForm form, Content *content) {
  *content = (Content){0};
  if (!source->bytes.size) {
    report_error(arena_context(arena), location_of_file(source),
                 "expected a module, but the input is empty");
    return false;
  }
  if (form == HLO_FORM_STABLEHLO) form = HLO_FORM_DETECT;
  bool is_binary = form == HLO_FORM_DETECT ? looks_binary(source->bytes) : form == HLO_FORM_PB;
  if (is_binary) {
    content->wrapper = hlo_wrapper_of_binary(source->bytes);
  } else {
    content->text = log_prefixes_blank(arena, source->bytes);
    if (form == HLO_FORM_TEXT) return true;
    if (!hlo_wrapper_of_text(content->text, &content->wrapper) && form == HLO_FORM_DETECT)
      return true;
    source = input_from_memory(arena, source->name, content->text);
  }
  content->proto = NEW(arena, ProtoFile);
  return proto_read(arena, source, source->bytes, hlo_wrapper_type(content->wrapper),
                    is_binary ? PROTO_BINARY : PROTO_TEXT, content->proto);
}

static HloGroup *read_content(Arena *arena, const Source *source, const Content *content) {
  HloGroup *group = NEW(arena, HloGroup);
  group->arena = arena;
  bool is_read =
      content->proto
          ? hlo_unwrap(group, content->proto, content->wrapper)
          : hlo_parse_modules(group, (HloInput){source, content->text.data, NULL}, content->text);
  return is_read ? group : NULL;
}

static bool is_stablehlo(const Source *source, HloForm form) {
  return source && (form == HLO_FORM_DETECT || form == HLO_FORM_STABLEHLO) &&
         stablehlo_is_artifact(source->bytes);
}

static HloGroup *read_stablehlo(Arena *arena, const Source *source) {
  HloModule *module = stablehlo_load(arena, source);
  if (!module) return NULL;
  HloGroup *group = arena_copy(arena, &(HloGroup){arena}, sizeof *group);
  hlo_group_append(group, module);
  return group;
}

static const Source *decode(Arena *arena, const Source *source, HloForm form) {
  if (is_stablehlo(source, form)) return source;
  if (form == HLO_FORM_DETECT) return intake_decode(arena, source, PROTO_DETECT);
  return intake_decode(arena, source, form == HLO_FORM_PB ? PROTO_BINARY : PROTO_TEXT);
}

static void configure(HloGroup *group, HloLoadOptions options) {
  for (size_t i = 0; i < group->modules.count; i++) {
    HloConfig *config = &group->modules.items[i]->config;
    if (options.replica_count) config->replica_count = options.replica_count;
    if (options.partition_count) config->partition_count = options.partition_count;
    if (options.edit_config) options.edit_config(config, options.state);
  }
}

HloGroup *hlo_load_group_unverified(Arena *arena, const Source *source, HloLoadOptions options) {
  source = decode(arena, source, options.form);
  if (!source) return NULL;
  ReportMark start = report_mark(arena_context(arena));
  Content content;
  HloGroup *group = NULL;
  if (is_stablehlo(source, options.form)) group = read_stablehlo(arena, source);
  else if (open_content(arena, source, options.form, &content))
    group = read_content(arena, source, &content);
  if (group) configure(group, options);
  else if (!is_stablehlo(source, options.form))
    intake_finish(arena_context(arena), source, KIND_HLO, start, false);
  return group;
}

HloGroup *hlo_load_group(Arena *arena, const Source *source, HloLoadOptions options,
                         HloVerifyOptions checks) {
  HloGroup *group = hlo_load_group_unverified(arena, source, options);
  bool is_valid = true;
  for (size_t i = 0; group && i < group->modules.count; i++)
    is_valid &= hlo_verify(arena_context(arena), group->modules.items[i], checks);
  return is_valid ? group : NULL;
}

HloModule *hlo_only_module(const HloGroup *group) {
  if (!group) return NULL;
  if (group->modules.count == 1) return group->modules.items[0];
  Context *context = arena_context(group->arena);
  const Source *source = group->modules.items[0]->input.source;
  Diagnostic *error = report_error(context, location_of_file(source),
                                   "expected one module, but this holds %zu", group->modules.count);
  report_hint(context, error, "`tfprep hlo ungroup` writes each to a file of its own");
  return NULL;
}

HloModule *hlo_load_unverified(Arena *arena, const Source *source, HloLoadOptions options) {
  return hlo_only_module(hlo_load_group_unverified(arena, source, options));
}

HloModule *hlo_load(Arena *arena, const Source *source, HloLoadOptions options,
                    HloVerifyOptions checks) {
  HloModule *module = hlo_load_unverified(arena, source, options);
  return module && hlo_verify(arena_context(arena), module, checks) ? module : NULL;
}

HloSignature hlo_signature(const HloModule *module) {
  size_t count = module->entry_layout.parameters.count;
  Span *names = NEW_ARRAY(module->arena, Span, count);
  for (size_t i = 0; i < count && i < module->entry->parameter_count; i++)
    names[i] = module->entry->parameters[i]->name;
  return (HloSignature){module->name, module->entry_layout, names};
}

static bool read_bare_signature(Arena *arena, const ProtoFile *file, Span module,
                                HloSignature *signature) {
  if (!hlo_program_shape_read(arena, file, module, &signature->shape)) return false;
  Span *names = NEW_ARRAY(arena, Span, signature->shape.parameters.count);
  Span rest = wire_get_message(arena, module, HloModuleProto_host_program_shape);
  WireField field;
  for (size_t i = 0; i < signature->shape.parameters.count; i++)
    if (wire_next_of(&rest, ProgramShapeProto_parameter_names, WIRE_BYTES, &field))
      names[i] = field.bytes;
  signature->module_name = wire_get_bytes(module, HloModuleProto_name);
  signature->parameter_names = names;
  return true;
}

static bool read_signature(Arena *arena, const Source *source, HloForm form,
                           HloSignature *signature) {
  Content content;
  if (!open_content(arena, source, form, &content)) return false;
  if (content.proto && content.wrapper != WRAP_GROUP) {
    Span wire = hlo_unwrap_module(arena, content.proto, content.wrapper);
    if (!wire.data) return false;
    if (!wire_count(wire, HloModuleProto_computations))
      return read_bare_signature(arena, content.proto, wire, signature);
  }
  HloModule *module = hlo_only_module(read_content(arena, source, &content));
  if (module) *signature = hlo_signature(module);
  return module != NULL;
}

bool hlo_load_signature(Arena *arena, const Source *source, HloForm form, HloSignature *signature) {
  source = decode(arena, source, form);
  if (!source) return false;
  if (is_stablehlo(source, form)) {
    const HloModule *module = stablehlo_load(arena, source);
    if (module) *signature = hlo_signature(module);
    return module != NULL;
  }
  ReportMark start = report_mark(arena_context(arena));
  return read_signature(arena, source, form, signature) ||
         intake_finish(arena_context(arena), source, KIND_HLO, start, false);
}

// The public functions that load, verify and write one HLO module or fragment.
#include "api/hlo.h"

#include "base/decode/log_prefix.h"
#include "base/io/input.h"
#include "hlo/fragment.h"
#include "hlo/stats.h"
#include "proto/schema/xla_buffers.pb-c.h"

tfp_hlo_module *api_hlo_handle(HloModule *module) {
  if (!module) return NULL;
  tfp_hlo_module *handle = NEW(module->arena, tfp_hlo_module);
  *handle = (tfp_hlo_module){module, arena_copy_span(module->arena, module->name).data, NULL};
  return handle;
}

bool api_hlo_form(Context *context, tfp_form form, HloForm *result) {
  static const HloForm forms[] = {HLO_FORM_DETECT, HLO_FORM_PB, HLO_FORM_PBTXT, HLO_FORM_TEXT,
                                  HLO_FORM_STABLEHLO};
  bool is_known = (size_t)form < COUNT_OF(forms);
  *result = forms[is_known ? form : 0];
  if (!is_known) report_usage(context, "%d is not a tfp_form", (int)form);
  return is_known;
}

HloVerifyOptions api_verify_options(const Context *context, const tfp_hlo_verify_options *given) {
  return (HloVerifyOptions){.layout_sensitive = given && given->layout_sensitive,
                            .allow_mixed_precision = given && given->allow_mixed_precision,
                            .newer = context->reading.takes_newer_xla};
}

typedef struct {
  tfp_hlo_load_options given;
  size_t next; // The module whose config is edited next.
} ConfigEdits;

static void override_counts(HloConfig *config, tfp_hlo_config counts) {
  if (counts.replica_count) config->replica_count = counts.replica_count;
  if (counts.partition_count) config->partition_count = counts.partition_count;
}

static void edit_config(HloConfig *config, void *state) {
  ConfigEdits *edits = state;
  if (edits->given.configs && edits->next < edits->given.config_count)
    override_counts(config, edits->given.configs[edits->next++]);
  tfp_hlo_config counts = {config->replica_count, config->partition_count};
  if (edits->given.edit_config) edits->given.edit_config(&counts, edits->given.state);
  override_counts(config, counts);
}

HloGroup *api_hlo_load(Arena *arena, const Source *source, const tfp_hlo_load_options *given,
                       bool verifies) {
  Context *context = arena_context(arena);
  ConfigEdits edits = {given ? *given : (tfp_hlo_load_options){0}, 0};
  HloLoadOptions options = {.edit_config = edit_config, .state = &edits};
  if (!source || !api_hlo_form(context, edits.given.form, &options.form)) return NULL;
  HloVerifyOptions checks = api_verify_options(context, &edits.given.verify);
  HloGroup *group = driver_load_modules(arena, source, options, verifies ? &checks : NULL);
  if (!group || !edits.given.configs || edits.given.config_count == group->modules.count)
    return group;
  report_usage(context, "%zu config%s cannot serve %zu module%s", edits.given.config_count,
               plural(edits.given.config_count), group->modules.count,
               plural(group->modules.count));
  return NULL;
}

// From `path` if it is given, or else from a copy of `input`.
static tfp_status load_module(tfp_context *context, const char *path, Source input,
                              const tfp_hlo_load_options *options, bool verifies,
                              tfp_hlo_module **module) {
  *module = NULL;
  API_BEGIN(call, context);
  Arena *arena = api_result_arena(&call);
  const Source *source =
      path ? input_open(arena, path)
           : api_copy_input(arena, input.name, input.bytes.data, input.bytes.size);
  *module = api_hlo_handle(hlo_only_module(api_hlo_load(arena, source, options, verifies)));
  return api_end(&call);
}

tfp_status tfp_hlo_load(tfp_context *context, const char *path, const tfp_hlo_load_options *options,
                        tfp_hlo_module **module) {
  return load_module(context, path, (Source){0}, options, true, module);
}

tfp_status tfp_hlo_load_unverified(tfp_context *context, const char *path,
                                   const tfp_hlo_load_options *options, tfp_hlo_module **module) {
  return load_module(context, path, (Source){0}, options, false, module);
}

tfp_status tfp_hlo_parse(tfp_context *context, const char *name, const void *data, size_t size,
                         const tfp_hlo_load_options *options, tfp_hlo_module **module) {
  return load_module(context, NULL, (Source){name, {data, size}}, options, true, module);
}

tfp_status tfp_hlo_parse_unverified(tfp_context *context, const char *name, const void *data,
                                    size_t size, const tfp_hlo_load_options *options,
                                    tfp_hlo_module **module) {
  return load_module(context, NULL, (Source){name, {data, size}}, options, false, module);
}

void tfp_hlo_free(tfp_hlo_module *module) {
  if (module && (!module->sharers || --*module->sharers == 0)) arena_free(module->module->arena);
}

tfp_status tfp_hlo_verify(const tfp_hlo_module *module, const tfp_hlo_verify_options *options) {
  API_BEGIN(call, arena_context(module->module->arena));
  hlo_verify(call.context, module->module, api_verify_options(call.context, options));
  return api_end(&call);
}

const char *tfp_hlo_name(const tfp_hlo_module *module) { return module->name; }

tfp_hlo_config tfp_hlo_get_config(const tfp_hlo_module *module) {
  return (tfp_hlo_config){module->module->config.replica_count,
                          module->module->config.partition_count};
}

tfp_status tfp_hlo_set_buffer_assignment(tfp_hlo_module *module, const void *data, size_t size) {
  Arena *arena = module->module->arena;
  API_BEGIN(call, arena_context(arena));
  const Source *source = api_copy_input(arena, "<buffer assignment>", data, data ? size : 0);
  ProtoFile file;
  if (proto_read(arena, source, source->bytes, &xla__buffer_assignment_proto__descriptor,
                 PROTO_BINARY, &file))
    module->module->buffer_assignment = data ? source->bytes : (Span){0};
  return api_end(&call);
}

bool api_hlo_write_options(Context *context, const tfp_hlo_write_options *given,
                           HloWriteOptions *options) {
  static const HloWrapper wrappers[] = {WRAP_PROTO, WRAP_MODULE, WRAP_SNAPSHOT};
  tfp_hlo_write_options wanted = given ? *given : (tfp_hlo_write_options){0};
  if ((size_t)wanted.wrapper >= COUNT_OF(wrappers)) {
    report_usage(context, "%d is not a tfp_hlo_wrapper", (int)wanted.wrapper);
    return false;
  }
  *options = (HloWriteOptions){.wrapper = wrappers[wanted.wrapper],
                               .portable = wanted.portable,
                               .zero_elided = wanted.zero_elided};
  return api_hlo_form(context, wanted.form, &options->form);
}

static tfp_status write_module(tfp_hlo_module *module, const tfp_hlo_write_options *options,
                               bool allows_losses, bool elides, tfp_buffer **buffer) {
  *buffer = NULL;
  API_BEGIN(call, arena_context(module->module->arena));
  HloWriteOptions chosen;
  if (!api_hlo_write_options(call.context, options, &chosen)) return api_end(&call);
  chosen.allows_losses = allows_losses;
  chosen.elides = elides;
  if (elides && chosen.form < HLO_FORM_TEXT) chosen.form = HLO_FORM_TEXT;
  Rope content = {.arena = api_scratch_arena(&call)};
  if (driver_write_module(&content, module->module, chosen)) *buffer = api_buffer(&call, &content);
  return api_end(&call);
}

tfp_status tfp_hlo_write(tfp_hlo_module *module, const tfp_hlo_write_options *options,
                         tfp_buffer **buffer) {
  return write_module(module, options, false, false, buffer);
}

tfp_status tfp_hlo_convert(tfp_hlo_module *module, const tfp_hlo_write_options *options,
                           tfp_buffer **buffer) {
  return write_module(module, options, true, false, buffer);
}

tfp_status tfp_hlo_write_elided(tfp_hlo_module *module, const tfp_hlo_write_options *options,
                                tfp_buffer **buffer) {
  return write_module(module, options, false, true, buffer);
}

tfp_status tfp_hlo_stats_json(const tfp_hlo_module *module, const tfp_hlo_verify_options *options,
                              tfp_buffer **buffer) {
  *buffer = NULL;
  API_BEGIN(call, arena_context(module->module->arena));
  if (!hlo_verify(call.context, module->module, api_verify_options(call.context, options)))
    return api_end(&call);
  HloStats stats = hlo_stats(module->module);
  Buffer json = {.arena = api_scratch_arena(&call)};
  hlo_stats_print_json(&json, &stats);
  *buffer = api_buffer_of_span(&call, buffer_span(&json));
  return api_end(&call);
}

static tfp_buffer *rewrite_fragment(ApiCall *call, FragmentKind kind, Span text, tfp_form form) {
  if ((size_t)kind >= FRAGMENT_KIND_COUNT) {
    report_usage(call->context, "%d is not a tfp_hlo_fragment", (int)kind);
    return NULL;
  }
  HloForm chosen;
  Fragment fragment;
  Rope content = {.arena = api_scratch_arena(call)};
  const Source *source = api_copy_input(content.arena, NULL, text.data, text.size);
  bool is_written = api_hlo_form(call->context, form, &chosen) &&
                    fragment_parse(content.arena, source, kind, &fragment) &&
                    fragment_write(&content, &fragment, chosen);
  return is_written ? api_buffer(call, &content) : NULL;
}

tfp_status tfp_hlo_parse_fragment(tfp_context *context, tfp_hlo_fragment kind, const char *text,
                                  size_t size, tfp_form form, tfp_buffer **buffer) {
  *buffer = NULL;
  API_BEGIN(call, context);
  *buffer = rewrite_fragment(&call, (FragmentKind)kind, (Span){text, size}, form);
  return api_end(&call);
}

tfp_status tfp_hlo_strip_log_prefixes(tfp_context *context, const char *text, size_t size,
                                      tfp_buffer **buffer) {
  *buffer = NULL;
  API_BEGIN(call, context);
  *buffer =
      api_buffer_of_span(&call, log_prefixes_strip(api_scratch_arena(&call), (Span){text, size}));
  return api_end(&call);
}

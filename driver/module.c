#include "driver/module.h"

#include "base/limits.h"
#include "proto/encode.h"
#include "tf2xla/freeze/freeze.h"

static size_t count_instructions(const HloGroup *group) {
  size_t count = 0;
  for (size_t i = 0; i < group->modules.count; i++)
    count += hlo_instruction_count(group->modules.items[i]);
  return count;
}

HloGroup *driver_load_modules(Arena *arena, const Source *source, HloLoadOptions options,
                              const HloVerifyOptions *checks) {
  if (!source) return NULL;
  Context *context = arena_context(arena);
  context_begin_stage(context, checks ? "verify" : "read", 0);
  HloGroup *group = checks ? hlo_load_group(arena, source, options, *checks)
                           : hlo_load_group_unverified(arena, source, options);
  if (group) context_end_stage(context, count_instructions(group), source->bytes.size);
  return group;
}

typedef struct {
  size_t bytes, elements;
} ConstantSizes;

static void add_literal(ConstantSizes *sizes, const Literal *literal) {
  for (size_t i = 0; literal->elements && i < literal->shape->element_count; i++)
    add_literal(sizes, literal->elements[i]);
  if (literal->elements || literal->elided || !literal->count) return;
  sizes->bytes += literal_byte_size(literal);
  sizes->elements += literal->count;
}

static void add_constants(ConstantSizes *sizes, const HloModule *module) {
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++)
      if (computation->instructions.items[i]->opcode == HLO_CONSTANT)
        add_literal(sizes, hlo_get(computation->instructions.items[i], ATTR_LITERAL).literal);
  }
}

static bool check_constants_fit(Context *context, const HloGroup *group, HloWriteOptions options) {
  enum { SHORTEST_ELEMENT = sizeof "0, " - 1 };
  ConstantSizes sizes = {0};
  for (size_t i = 0; i < group->modules.count; i++) add_constants(&sizes, group->modules.items[i]);
  if (sizes.bytes > LIMIT_MESSAGE_BYTES) {
    report_error(context, NOWHERE,
                 "the constants take %zu bytes, past the limit of 2 GiB for a module", sizes.bytes);
    return false;
  }
  if (options.form == HLO_FORM_STABLEHLO && sizes.bytes > LIMIT_MESSAGE_BYTES / 2)
    return report_text_too_long(context);
  return options.form != HLO_FORM_TEXT ||
         sizes.elements <= LIMIT_MESSAGE_BYTES / SHORTEST_ELEMENT || report_text_too_long(context);
}

bool driver_write_modules(Rope *out, const HloGroup *group, HloWriteOptions options) {
  Context *context = arena_context(out->arena);
  if (!options.elides && !check_constants_fit(context, group, options)) {
    bool is_lowered = !group->modules.items[0]->input.source;
    if (is_lowered) hint_at_keeping_weights(context);
    return false;
  }
  context_begin_stage(context, "encode", count_instructions(group));
  if (!hlo_write_group(out, group, options)) return false;
  context_end_stage(context, count_instructions(group), out->size);
  return true;
}

bool driver_write_module(Rope *out, HloModule *module, HloWriteOptions options) {
  return driver_write_modules(out, &(HloGroup){out->arena, .modules = {&module, 1, 1}}, options);
}

bool driver_make_runnable(HloModule *module, RunnableOptions options, const char *purpose) {
  options.verify.strict = true;
  return hlo_verify(arena_context(module->arena), module, options.verify) &&
         hlo_require_values(module, options.zero_elided, purpose);
}

// XlaCallModule, which holds the StableHLO that jax2tf exports.
#include "hlo/stablehlo/import.h"
#include "tf2xla/ops/catalog.h"

enum { NEWEST_CALLING_CONVENTION = 10 };

// Where a list of strings has this one, or -1.
static int64_t position_in(Attr list, const char *wanted) {
  AttrItems items = attr_items(list, ATTR_STRING);
  Attr item;
  for (int64_t position = 0; attr_next_item(&items, &item); position++)
    if (span_is(item.bytes, wanted)) return position;
  return -1;
}

// A module for several platforms takes the index of the one to run as its first argument.
static int64_t platform_index(Lowering *op, bool is_checked) {
  Attr platforms = attr_of_kind(op, "platforms", ATTR_LIST), first;
  int64_t index = position_in(platforms, "CPU");
  AttrItems items = attr_items(platforms, ATTR_STRING);
  if (index < 0 && is_checked && attr_next_item(&items, &first)) {
    op->builder->hint = "export it with native_serialization_platforms=[\"cpu\"]";
    refuse(op, "its module was exported for %s, and not for the CPU",
           quoted(arena_context(op->arena), first.bytes));
  }
  return attr_count_items(platforms, ATTR_STRING) > 1 ? size_max(index, 0) : -1;
}

// As TensorFlow's op of the same name lowers, so that the older XLA can load the result.
static Value expand_function(HloOpcode opcode, Value x) {
  const char *own = hlo_opcode_name(opcode);
  Span name = arena_format(builder_of(x)->arena, "%c%s", own[0] - 'a' + 'A', own + 1);
  if (!has_kind(x, KIND_FLOAT | KIND_COMPLEX))
    builder_fail(builder_of(x), "it cannot take %s", shape_text(x));
  return convert(rule_find(name)->unary(widen(x)), type_of(x));
}

static void lower_call_module(Lowering *op) {
  int_attr_in(op, "version", 2, NEWEST_CALLING_CONVENTION);
  require(op, !attr_count_items(attr_of_kind(op, "dim_args_spec", ATTR_LIST), ATTR_STRING),
          "dim_args_spec is no longer supported, nor is it by TensorFlow");
  Attr disabled = attr_of_kind(op, "disabled_checks", ATTR_LIST);
  StablehloCall call = {.arguments = input_list(op, 0, op->input_count),
                        .platform_index = platform_index(op, position_in(disabled, "platform") < 0),
                        .skips_assertions = position_in(disabled, "shape_assertions") >= 0,
                        .expand = expand_function};
  Values results = stablehlo_call(op->builder, string_attr(op, "module"), call);
  require(op, results.count == op->output_count,
          "its module gives %zu tensor%s, but Tout lists %zu", results.count, plural(results.count),
          op->output_count);
  set_outputs(op, results);
}

const LoweringRule xla_call_module_rules[] = {
    {"XlaCallModule", lower_call_module},
    {0},
};

// The targets for HLO modules and their arrays.
#include "hlo/fragment.h"
#include "hlo/npy.h"
#include "hlo/picture.h"
#include "hlo/signature.h"
#include "hlo/stablehlo/import.h"
#include "hlo/write.h"
#include "tests/fuzz/targets.h"

// Text is slow under the sanitizers, and more of a large constant shows nothing new.
enum { LARGEST_PRINTED = 256 << 10, LONGEST_FRAGMENT = 200 };

static bool has_large_constant(const HloInstruction *instruction) {
  const HloValue *value = hlo_find(instruction, ATTR_LITERAL);
  return value && value->literal && !shape_is_tuple(value->literal->shape) &&
         literal_byte_size(value->literal) > LARGEST_PRINTED;
}

static bool any_instruction(const HloModule *module, bool (*test)(const HloInstruction *)) {
  for (size_t i = 0; i < module->computations.count; i++) {
    const HloComputation *computation = module->computations.items[i];
    for (size_t j = 0; j < computation->instructions.count; j++)
      if (test(computation->instructions.items[j])) return true;
  }
  return false;
}

static void try_round_trip(Trial *trial, HloModule *module, HloForm form) {
  Rope out = {.arena = trial->arena};
  bool is_written = hlo_write(&out, module, (HloWriteOptions){form});
  if (!trial_may_refuse(trial, is_written, "writing HLO")) return;
  HloModule *again = hlo_load(trial->arena, trial_source(trial, &out), (HloLoadOptions){form},
                              (HloVerifyOptions){0});
  trial_must_pass(trial, again, form == HLO_FORM_PB ? "loading our proto" : "loading our text");
}

void try_round_trips(Trial *trial, HloModule *module) {
  try_round_trip(trial, module, HLO_FORM_PB);
  if (!any_instruction(module, has_large_constant)) try_round_trip(trial, module, HLO_FORM_TEXT);
}

static void try_fragments(Trial *trial) {
  for (FragmentKind kind = 0; kind < FRAGMENT_KIND_COUNT; kind++) {
    Fragment fragment;
    Rope out = {.arena = trial->arena};
    trial_may_refuse(trial,
                     fragment_parse(trial->arena, trial->source, kind, &fragment) &&
                         fragment_write(&out, &fragment, HLO_FORM_TEXT) &&
                         fragment_write(&out, &fragment, HLO_FORM_PBTXT),
                     "hlo parse");
  }
}

// What `hlo convert`, `hlo dot` and `hlo signature` do, none of which verifies.
static void try_unverified(Trial *trial, HloModule *module) {
  Buffer text = {.arena = trial->arena};
  HloSignature signature = hlo_signature(module);
  hlo_signature_print(&text, &signature);
  hlo_signature_print_json(&text, &signature);
  Picture picture = hlo_picture(trial->arena, module);
  picture_write(&picture, &text);
  static const HloWriteOptions ways[] = {
      {HLO_FORM_TEXT}, {HLO_FORM_STABLEHLO, .elides = true}, {HLO_FORM_PB, .portable = true}};
  for (size_t i = 0; i < COUNT_OF(ways); i++)
    if (ways[i].form != HLO_FORM_TEXT || !any_instruction(module, has_large_constant))
      trial_may_refuse(trial, hlo_write(&(Rope){trial->arena}, module, ways[i]), "hlo convert");
}

static void try_module(Trial *trial, HloModule *module) {
  HloVerifyOptions with_layouts = {.layout_sensitive = true, .allow_mixed_precision = true};
  if (trial_may_refuse(trial, hlo_verify(trial->context, module, (HloVerifyOptions){0}), "verify"))
    try_round_trips(trial, module);
  trial_may_refuse(trial, hlo_verify(trial->context, module, with_layouts), "verify");
  try_unverified(trial, module);
}

void try_hlo(Trial *trial) {
  if (trial->source->bytes.size <= LONGEST_FRAGMENT) try_fragments(trial);
  HloGroup *group = hlo_load_group_unverified(trial->arena, trial->source, (HloLoadOptions){0});
  HloSignature signature;
  if (trial_may_refuse(trial, group, "loading HLO"))
    for (size_t i = 0; i < group->modules.count; i++) try_module(trial, group->modules.items[i]);
  else if (proto_detect_form(trial->source->bytes) == PROTO_BINARY)
    trial_may_refuse(trial,
                     hlo_load_signature(trial->arena, trial->source, HLO_FORM_DETECT, &signature),
                     "hlo signature");
}

static Value as_it_is(HloOpcode opcode, Value x) {
  (void)opcode;
  return x;
}

typedef struct {
  Builder *builder;
  Span artifact;
} ArtifactCall;

// With what the seed that has symbolic dimensions takes.
static void call_artifact(void *state) {
  const ArtifactCall *given = state;
  Value x = parameter(given->builder, array_shape(given->builder, TYPE_F32, INTS(4, 3)), "x");
  Values results = stablehlo_call(given->builder, given->artifact,
                                  (StablehloCall){VALUES(x), 1, .expand = as_it_is});
  builder_finish(tuple(given->builder, results));
}

void try_stablehlo(Trial *trial) {
  try_hlo(trial);
  ArtifactCall call = {builder_new(trial->arena, SPAN("caller")), trial->source->bytes};
  if (builder_try(call.builder, call_artifact, &call)) try_module(trial, call.builder->module);
}

static Span bytes_of(const Literal *array) {
  return (Span){(const char *)array->data, literal_byte_size(array)};
}

void try_npy(Trial *trial) {
  static const ElementType raw_types[] = {TYPE_INVALID, TYPE_BF16, TYPE_S4};
  for (size_t i = 0; i < COUNT_OF(raw_types); i++) {
    const Literal *array = npy_read(trial->arena, trial->source, raw_types[i]);
    if (!trial_may_refuse(trial, array, "reading an array")) continue;
    Rope out = {.arena = trial->arena};
    npy_write(&out, array);
    const Literal *again = npy_read(trial->arena, trial_source(trial, &out), array->shape->type);
    trial_must_pass(trial, again && span_equal(bytes_of(again), bytes_of(array)),
                    "reading a written array");
  }
}

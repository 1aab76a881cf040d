// The table of attributes, and the names of their enumerations' values.
#include "hlo/ir/attribute.h"

#include <stdlib.h>

#define NAMES(table, ignores_case, ...)                                                            \
  static const char *const table##_items[] = {__VA_ARGS__};                                        \
  static const EnumNames table = {table##_items, COUNT_OF(table##_items), ignores_case}

NAMES(directions, false, "EQ", "NE", "GE", "GT", "LE", "LT");
NAMES(comparison_types, false, NULL, "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED");
NAMES(fusion_kinds, false, "kLoop", "kInput", "kOutput", "kCustom");
NAMES(fft_types, false, "FFT", "IFFT", "RFFT", "IRFFT");
NAMES(distributions, true, "rng_invalid", "rng_uniform", "rng_normal");
NAMES(rng_algorithms, true, "rng_default", "rng_three_fry", "rng_philox");
NAMES(transposes, false, "TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT");
NAMES(precisions, true, "default", "high", "highest", "packed_nibble");
NAMES(dot_algorithms, true, "unset", "dot_any_f8_any_f8_f32", "dot_any_f8_any_f8_f32_fast_accum",
      "dot_f16_f16_f16", "dot_f16_f16_f32", "dot_bf16_bf16_bf16", "dot_bf16_bf16_f32",
      "dot_bf16_bf16_f32_x3", "dot_bf16_bf16_f32_x6", "dot_tf32_tf32_f32", "dot_tf32_tf32_f32_x3",
      "dot_f32_f32_f32", "dot_f64_f64_f64", "dot_bf16_bf16_f32_x9");
NAMES(tristates, false, NULL, "true", "false");
NAMES(group_modes, false, "cross_replica", "cross_partition", "cross_replica_and_partition",
      "flattened_id");
NAMES(padding_types, false, "PADDING_INVALID", "PADDING_VALID", "PADDING_SAME");
NAMES(schedules, true, "SCHEDULE_NONE", "SCHEDULE_LATEST", "SCHEDULE_EARLIEST");
NAMES(api_versions, true, NULL, "API_VERSION_ORIGINAL", "API_VERSION_STATUS_RETURNING",
      "API_VERSION_STATUS_RETURNING_UNIFIED", "API_VERSION_TYPED_FFI");

const AttributeInfo hlo_attributes[ATTR_COUNT] = {
#define ATTRIBUTE(id, text, value_kind, ...) {SPAN_INIT(text), VALUE_##value_kind, __VA_ARGS__},
#include "hlo/ir/attributes.def"
};

size_t value_item_size(ValueKind kind) {
  static const uint8_t sizes[VALUE_KIND_COUNT] = {
      [VALUE_STRING] = 1,
      [VALUE_CONFIG] = 1,
      [VALUE_STATISTICS] = 1,
      [VALUE_ACCURACY] = 1,
      [VALUE_ORIGIN] = 1,
      [VALUE_INTERNAL] = 1,
      [VALUE_INTS] = sizeof(int64_t),
      [VALUE_ENUMS] = sizeof(int64_t),
      [VALUE_BOOLS] = sizeof(int64_t),
      [VALUE_WINDOW] = sizeof(WindowDimension),
      [VALUE_SLICE] = sizeof(SliceDimension),
      [VALUE_PADDING] = sizeof(PaddingDimension),
      [VALUE_PAIRS] = sizeof(DevicePair),
      [VALUE_SPARSITY] = sizeof(Sparsity),
  };
  return sizes[kind];
}

static bool is_same_word(Span word, const char *known, bool any_case) {
  if (!any_case || word.size != strlen(known)) return span_is(word, known);
  for (size_t i = 0; i < word.size; i++)
    if (word.data[i] != known[i] && !(is_letter(known[i]) && word.data[i] == (known[i] ^ 0x20)))
      return false;
  return true;
}

int64_t enum_value(const EnumNames *names, Span name) {
  for (size_t i = 0; i < names->count; i++)
    if (names->items[i] && is_same_word(name, names->items[i], names->any_case)) return (int64_t)i;
  return -1;
}

const char *enum_name(const EnumNames *names, int64_t value) {
  return (uint64_t)value < names->count ? names->items[value] : NULL;
}

Span frontend_attribute_find(FrontendAttributes attributes, Span key) {
  for (size_t i = 0; i < attributes.count; i++) {
    Span value = attributes.items[i].value;
    if (span_equal(attributes.items[i].key, key)) return value.data ? value : SPAN("");
  }
  return (Span){0};
}

// Equal keys keep their order, which the addresses give.
static int compare_keys(const void *a, const void *b) {
  const FrontendAttribute *first = *(const FrontendAttribute *const *)a;
  const FrontendAttribute *second = *(const FrontendAttribute *const *)b;
  int order = span_compare(first->key, second->key);
  return order ? order : (first > second) - (first < second);
}

FrontendAttributes frontend_attributes_sort(Arena *arena, const FrontendAttribute *items,
                                            size_t count) {
  const FrontendAttribute **order = NEW_ARRAY(arena, const FrontendAttribute *, count);
  for (size_t i = 0; i < count; i++) order[i] = &items[i];
  qsort((void *)order, count, sizeof *order, compare_keys);
  FrontendAttribute *sorted = NEW_ARRAY(arena, FrontendAttribute, count);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (i + 1 == count || !span_equal(order[i]->key, order[i + 1]->key)) sorted[kept++] = *order[i];
  return (FrontendAttributes){sorted, kept};
}

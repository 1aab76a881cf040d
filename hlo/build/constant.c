// Constants, and the table in each scope that finds equal ones.
#include "hlo/build/constant.h"

#include <math.h>

#include "hlo/build/scope.h"

enum {
  SAMPLE_BYTES = 64, // A constant's key holds this much of it: weights are not read to be compared.
  LIGHT_BYTES = 64,  // Up to this size, a copy in an inner computation is better than a capture.
};

static void append_raw(Buffer *key, const void *data, size_t size) {
  buffer_append(key, (Span){data, size});
}

// What tells constants apart, besides their elements.
static Buffer start_key(Builder *builder, HloOpcode opcode, const Shape *shape) {
  Buffer key = {.arena = builder->nodes};
  int64_t device = builder->sharding ? builder->sharding->devices.items[0] : -1;
  int64_t header[] = {opcode, shape->type, device, (int64_t)shape_rank(shape)};
  buffer_reserve(&key, sizeof header + shape_rank(shape) * sizeof(int64_t) + SAMPLE_BYTES);
  append_raw(&key, header, sizeof header);
  append_raw(&key, shape->dims.items, shape_rank(shape) * sizeof(int64_t));
  return key;
}

static bool holds_another(const TableEntry *entry, const Literal *literal) {
  return entry->value && !literal_equal(((Value)entry->value)->memo.literal, literal);
}

static Value stored_constant(Builder *builder, const Literal *literal) {
  Span bytes = {(const char *)literal->data, literal_byte_size(literal)};
  Buffer key = start_key(builder, HLO_CONSTANT, literal->shape);
  buffer_append(&key, span_take(bytes, SAMPLE_BYTES));
  TableEntry *entry = table_entry(&builder->scope->constants, buffer_span(&key));
  if (holds_another(entry, literal)) {
    uint64_t hash = span_hash(bytes);
    append_raw(&key, &hash, sizeof hash);
    entry = table_entry(&builder->scope->constants, buffer_span(&key));
  }
  if (entry->value && !holds_another(entry, literal)) return entry->value;
  Value value = value_start(builder, HLO_CONSTANT, NO_VALUES, literal->shape);
  hlo_set(&value->instruction, ATTR_LITERAL, (HloValue){.literal = literal});
  value->memo.literal = literal;
  return entry->value = value_finish(value);
}

Value repeated_constant(Builder *builder, const Literal *element, Ints dims) {
  if (!dims.count) return stored_constant(builder, element);
  const Shape *shape = array_shape(builder, element->shape->type, dims);
  Buffer key = start_key(builder, HLO_BROADCAST, shape);
  append_raw(&key, element->data, literal_byte_size(element));
  TableEntry *entry = table_entry(&builder->scope->constants, buffer_span(&key));
  if (!entry->value) {
    Value value =
        value_start(builder, HLO_BROADCAST, VALUES(stored_constant(builder, element)), shape);
    hlo_set_ints(&value->instruction, ATTR_DIMENSIONS, NO_INTS);
    entry->value = value_finish(value);
  }
  return entry->value;
}

Value constant(Builder *builder, const Literal *literal) {
  if (literal->count < 2 || !literal_is_splat(literal)) return stored_constant(builder, literal);
  const Literal *element =
      literal_view(builder->arena, shape_scalar(literal->shape->type), literal->data);
  Value value = repeated_constant(builder, element, literal->shape->dims);
  value->memo.literal = literal;
  return value;
}

Value copy_light_constant(Value value) {
  bool is_repeated = opcode_of(value) == HLO_BROADCAST && rank_of(operand_of(value, 0)) == 0;
  Value source = is_repeated ? operand_of(value, 0) : value;
  if (opcode_of(source) != HLO_CONSTANT || value->is_irregular || source->is_irregular) return NULL;
  if (!shape_is_array(shape_of(source))) return NULL;
  const Literal *literal = source->memo.literal;
  if (is_repeated) return repeated_constant(builder_of(value), literal, dims_of(value));
  bool is_light = literal_byte_size(literal) <= LIGHT_BYTES || builder_of(value)->is_rewriting;
  return is_light ? constant(builder_of(value), literal) : NULL;
}

Value scalar(Builder *builder, ElementType type, double value) {
  return constant(builder, literal_from_double(builder->arena, type, value));
}

Value scalar_int(Builder *builder, ElementType type, int64_t value) {
  return constant(builder, literal_from_int(builder->arena, type, value));
}

Value constant_ints(Builder *builder, ElementType type, Ints values) {
  return constant(builder, literal_from_ints(builder->arena, type, values));
}

Value constant_doubles(Builder *builder, ElementType type, Ints dims, const double *values) {
  void *data;
  const Literal *literal = literal_new(builder->arena, array_shape(builder, type, dims), &data);
  for (size_t i = 0; i < literal->count; i++)
    element_store_double(type_component(type), (char *)data + i * type_size(type), values[i]);
  return constant(builder, literal);
}

Value full(Builder *builder, ElementType type, Ints dims, double value) {
  return repeated_constant(builder, literal_from_double(builder->arena, type, value), dims);
}

// Conversion to an integer saturates, so infinity serves those types too.
Value lowest_value(Builder *builder, ElementType type) {
  return scalar(builder, type, type == TYPE_PRED ? 0 : -INFINITY);
}

Value highest_value(Builder *builder, ElementType type) { return scalar(builder, type, INFINITY); }

Value lowest_finite_value(Builder *builder, ElementType type) {
  if (!type_is(type, KIND_FLOAT)) return lowest_value(builder, type);
  return scalar(builder, type, -type_largest_finite(type));
}

Value iota(Builder *builder, ElementType type, Ints dims, int64_t axis) {
  Value value = value_start(builder, HLO_IOTA, NO_VALUES, array_shape(builder, type, dims));
  hlo_set_int(&value->instruction, ATTR_IOTA_DIMENSION, axis_of(value, axis));
  return value_finish(value);
}

// The variants: TensorLists and optionals. Each is a value, so an op that changes one copies it.
#include "tf2xla/ops/state/sequence.h"

// Such a shape is only a hint, so one that is not constant counts as unknown. So does a scalar, -1.
static TensorShape element_shape_input(Lowering *op, size_t index) {
  Value shape = input(op, index);
  const Literal *known = rank_of(shape) == 1 ? fold(shape, NULL) : NULL;
  if (!known) return UNKNOWN_SHAPE;
  Ints dims = literal_ints(op->arena, known);
  return (TensorShape){dims.items, dims.count};
}

static ElementType element_type_attr(Lowering *op) {
  return element_type_of((DataType)attr_of_kind(op, "element_dtype", ATTR_TYPE).integer);
}

static Sequence sequence_of(Lowering *op, Store *list) {
  return (Sequence){op, list, &list->contents};
}

static Sequence list_input(Lowering *op, size_t index) {
  Store *list = store_copy(op->arena, store_input(op, index, STORE_LIST));
  require(op, !has_attr(op, "element_dtype") || element_type_attr(op) == list->type,
          "its element_dtype is not the type of the list's elements");
  return sequence_of(op, list);
}

// A copy of input 0, as output 0.
static Sequence changed_list(Lowering *op) {
  Sequence list = list_input(op, 0);
  set_store_output(op, 0, list.store);
  return list;
}

static Sequence new_list(Lowering *op, size_t shape_index, Extent length, unsigned flags) {
  Store *list = sequence_new(op,
                             (Store){.kind = STORE_LIST,
                                     .type = element_type_attr(op),
                                     .element_shape = element_shape_input(op, shape_index),
                                     .flags = flags},
                             length);
  set_store_output(op, 0, list);
  return sequence_of(op, list);
}

static void lower_empty(Lowering *op) {
  int64_t most = fold(input(op, 1), NULL) ? int_input(op, 1) : -1;
  new_list(op, 0, (Extent){most < 0 ? -1 : most}, STORE_COUNTED);
}

static void lower_reserve(Lowering *op) { new_list(op, 0, extent_input(op, 1), 0); }

static void lower_from_tensor(Lowering *op) {
  Bounded elements = ranked_input(op, 0, -1);
  sequence_unstack(new_list(op, 1, extent_of(elements, 0), 0), elements, false);
}

static void lower_split(Lowering *op) {
  Bounded elements = {split_input_evenly(op, 0, 2)};
  sequence_unstack(new_list(op, 1, extent_of(elements, 0), 0), elements, false);
}

static void lower_scatter(Lowering *op) {
  bool grows = op->input_count <= 3 || (known_value(input(op, 3), NULL) && int_input(op, 3) < 0);
  sequence_scatter(new_list(op, 2, grows ? (Extent){0} : extent_input(op, 3), 0),
                   ranked_input(op, 1, 1), ranked_input(op, 0, -1), grows);
}

// TensorFlow lengthens the list to fit the indices, which a module can do only if they have a
// bound.
static void lower_scatter_into(Lowering *op) {
  Sequence list = changed_list(op);
  Bounded indices = ranked_input(op, 2, 1);
  bool grows =
      interval_of(indices.data).most <= INT32_MAX || list.store->capacity < dim(indices.data, 0);
  if (!grows)
    warn_of_assumption(
        op, "its indices always lie within the list",
        "TensorFlow lengthens the list to fit, but the module skips such an element");
  sequence_scatter(list, indices, ranked_input(op, 1, -1), grows);
}

static void lower_set_item(Lowering *op) {
  sequence_write(changed_list(op), input(op, 1), bounded_input(op, 2),
                 bool_attr(op, "resize_if_index_out_of_bounds"));
}

static void lower_push(Lowering *op) { sequence_push(changed_list(op), op->inputs[1]); }

static void lower_pop(Lowering *op) {
  set_bounded_output(op, 1, sequence_pop(changed_list(op), element_shape_input(op, 1)));
}

static void lower_resize(Lowering *op) { sequence_resize(changed_list(op), extent_input(op, 1)); }

static void lower_get_item(Lowering *op) {
  set_bounded_output(op, 0,
                     sequence_read(list_input(op, 0), input(op, 1), element_shape_input(op, 2)));
}

static void lower_gather(Lowering *op) {
  Bounded indices = ranked_input(op, 1, 1);
  set_bounded_output(op, 0,
                     sequence_gather(list_input(op, 0), indices, element_shape_input(op, 2)));
}

// TensorFlow stops if num_elements is given and wrong, so it can stand for a length that is
// unknown.
static void lower_stack(Lowering *op) {
  Sequence list = list_input(op, 0);
  int64_t count = int_attr(op, "num_elements");
  Extent length = sequence_length(list);
  require(op, count < 0 || length.size || count == length.bound,
          "its num_elements is %lld, but the list has %lld", (long long)count,
          (long long)length.bound);
  if (count >= 0) length = (Extent){count};
  set_bounded_output(op, 0, sequence_first(list, length, element_shape_input(op, 1)));
}

// The input leading_dims gives the first size of the elements that were never written.
static TensorShape concat_shape_input(Lowering *op, const Store *list) {
  TensorShape declared = element_shape_input(op, 1), own = list->element_shape;
  if (!element_count(input(op, 2)) || (own.rank && own.dims[0] >= 0)) return declared;
  Ints dims = {declared.dims, declared.rank};
  if (!dims.count && list->contents) dims = dims_from(op->builder, dims_of(list->contents), 1);
  if (!dims.count) return declared;
  return (TensorShape){dims_with(op->builder, dims, 0, common_length_input(op, 2)).items,
                       dims.count};
}

static void lower_concat(Lowering *op) {
  Sequence list = list_input(op, 0);
  sequence_concatenate(list, op->input_count > 1 ? concat_shape_input(op, list.store)
                                                 : shape_attr(op, "element_shape"));
}

static void lower_length(Lowering *op) { set_output(op, 0, sequence_size(list_input(op, 0))); }

static void lower_element_shape(Lowering *op) {
  TensorShape shape = list_input(op, 0).store->element_shape;
  ElementType type = output_type(op, 0);
  set_output(op, 0,
             shape.unknown_rank ? scalar(op->builder, type, -1)
                                : constant_ints(op->builder, type, (Ints){shape.dims, shape.rank}));
}

void lower_list_zeros(Lowering *op) {
  Store *list = changed_list(op).store;
  store_note_element(list, NULL);
  if (list->contents) list->contents = full_like(list->contents, 0);
}

void lower_list_sum(Lowering *op) {
  Store *sum = changed_list(op).store;
  store_note_element(sum, NULL);
  for (size_t i = 1; i < op->input_count; i++) {
    const Store *term = list_input(op, i).store;
    require(op, term->capacity == sum->capacity && term->flags == sum->flags,
            "it adds lists of different lengths");
    require(op, !term->extents && !sum->extents, "it adds lists whose elements vary in size");
    require(op,
            !term->contents || !sum->contents ||
                shape_equal(shape_of(term->contents), shape_of(sum->contents)),
            "it adds lists that hold %s and %s", shape_text(sum->contents),
            shape_text(term->contents));
    if (term->gradient) sum->gradient = term->gradient;
    if (term->contents)
      sum->contents = sum->contents ? add(sum->contents, term->contents) : term->contents;
  }
}

// Optionals, in which a branch hands values on to its gradient. One that holds anything but a
// single tensor can be passed along, but not opened.

static void set_optional(Lowering *op, Value contents) {
  Store optional = {.kind = STORE_OPTIONAL, .element_shape = UNKNOWN_SHAPE};
  optional.contents = contents;
  if (contents) store_note_value(&optional, (Datum){contents});
  optional.size = scalar(op->builder, TYPE_S32, contents != NULL);
  set_store_output(op, 0, store_copy(op->arena, &optional));
}

static void lower_from_value(Lowering *op) {
  if (op->input_count == 1 && op->inputs[0].tensor && !op->inputs[0].sizes)
    set_optional(op, input(op, 0));
}

static void lower_none(Lowering *op) { set_optional(op, NULL); }

static void lower_has_value(Lowering *op) {
  set_output(op, 0, convert(store_input(op, 0, STORE_OPTIONAL)->size, TYPE_PRED));
}

static void lower_get_value(Lowering *op) {
  require(op, op->inputs[0].store,
          "the optional holds a list, several tensors, or a shape that depends on a branch");
  const Store *optional = store_input(op, 0, STORE_OPTIONAL);
  require(op, optional->contents, "the optional never holds a value");
  set_output(op, 0,
             optional->common ? constant(op->builder, optional->common) : optional->contents);
}

const LoweringRule list_rules[] = {
    {"EmptyTensorList", lower_empty, ANY_TYPE},
    {"OptionalFromValue", lower_from_value},
    {"OptionalGetValue", lower_get_value},
    {"OptionalHasValue", lower_has_value},
    {"OptionalNone", lower_none},
    {"TensorListConcat", lower_concat},
    {"TensorListConcatV2", lower_concat},
    {"TensorListElementShape", lower_element_shape},
    {"TensorListFromTensor", lower_from_tensor},
    {"TensorListGather", lower_gather},
    {"TensorListGetItem", lower_get_item},
    {"TensorListLength", lower_length},
    {"TensorListPopBack", lower_pop},
    {"TensorListPushBack", lower_push, ANY_TYPE},
    {"TensorListReserve", lower_reserve},
    {"TensorListResize", lower_resize},
    {"TensorListScatter", lower_scatter},
    {"TensorListScatterIntoExistingList", lower_scatter_into},
    {"TensorListScatterV2", lower_scatter},
    {"TensorListSetItem", lower_set_item},
    {"TensorListSplit", lower_split},
    {"TensorListStack", lower_stack},
    {0},
};

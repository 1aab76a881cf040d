// All that a lowering rule needs. A rule reads its node's inputs and attrs, and sets every output:
//
//   static void lower_l2_loss(Lowering *op) {
//     Value x = flatten(input(op, 0));
//     set_output(op, 0, divide(reduce(HLO_ADD, square(x), INTS(0)), scalar_like(x, 2)));
//   }
//
// Before it runs, the number and types of the inputs are checked against the op's signature. Any
// refusal, its own or a getter's or the builder's, ends the rule on the spot and names the node.
#ifndef TFPREP_TF2XLA_RULE_RULE_H
#define TFPREP_TF2XLA_RULE_RULE_H

#include "graph/value/attr.h"
#include "graph/value/tensor_shape.h"
#include "hlo/build/bounded.h"
#include "hlo/build/constant.h"
#include "hlo/build/control.h"
#include "hlo/build/dims.h"
#include "hlo/build/elementwise.h"
#include "hlo/build/fold.h"
#include "hlo/build/movement.h"
#include "hlo/build/numeric.h"
#include "hlo/build/reduction.h"
#include "tf2xla/rule/types.h"

typedef struct Lowering Lowering;

// A family is an array of these that ends with {0}, named in tf2xla/ops/families.def.
typedef struct {
  const char *op;
  void (*lower)(Lowering *op);
  // What the attr T (or dtype, or else the first type attr) may be, of the types that the op's
  // signature allows. 0 stands for ANY_TENSOR.
  TypeSet types;
  // For rules that serve several ops.
  HloOpcode opcode;
  int64_t variant;
  Value (*unary)(Value x);
  Value (*binary)(Value x, Value y);
} LoweringRule;

// A rule sees only static shapes, unless its op is named in one of these, under
// tf2xla/ops/bounded/. That takes the rule's place when an input has a bounded size, or sets a size
// at run time.
typedef struct {
  const char *ops;             // Names, with a space between each two.
  void (*lower)(Lowering *op); // NULL if the op's own rule sees to everything.
  uint32_t takes;  // The inputs that may be bounded, as bits; the last stands for the rest.
  uint32_t sizing; // Likewise, those whose values set sizes.
  int64_t variant;
} BoundedRule;

// What flows along an edge: a tensor, a store (see store.h), or with neither, a string or the like
// that may be passed along but not used.
typedef struct {
  Value tensor;
  struct Store *store;
  bool is_gradient;   // It is the handle of the gradient of that store, an array.
  bool is_from_sizes; // It is a few integers, computed from bounded sizes.
  const Value *sizes; // Of a tensor, as in Bounded.
} Datum;

static inline Bounded datum_bounded(Datum datum) { return (Bounded){datum.tensor, datum.sizes}; }
static inline Datum bounded_datum(Bounded x) { return (Datum){x.data, .sizes = x.sizes}; }

typedef struct {
  Datum *outputs; // NULL unless the node has been lowered.
  size_t count;
} NodeResult;

typedef Vec(Datum) DatumVec;

// One node, while it is lowered.
struct Lowering {
  Builder *builder;
  Arena *arena;
  const LoweringRule *rule;
  const Graph *graph;
  const Node *node;
  const Tf__OpDef *signature;
  Datum *inputs; // Without control inputs. A list argument counts as its items.
  Datum *outputs;
  size_t input_count, output_count;
  struct Translation *translation;
  const NodeResult *results; // Of the graph's nodes.
  const BoundedRule *bounded;
};

// The message follows 'cannot lower node "x" (Op): '.
#define refuse(op, ...) builder_fail((op)->builder, __VA_ARGS__)
#define require(op, condition, ...) ((condition) ? (void)0 : refuse(op, __VA_ARGS__))

// Says what the module takes for granted about this node, once however often it is lowered.
void warn_of_assumption(Lowering *op, const char *assumption, const char *hint);

// Rules for any family. They apply the row's `unary` or `binary`, or else its opcode.
void lower_unary(Lowering *op);
void lower_binary(Lowering *op);

// Inputs and outputs.

Value input(Lowering *op, size_t index);
Value input_of_rank(Lowering *op, size_t index, int64_t rank);
Value input_of_least_rank(Lowering *op, size_t index, int64_t rank);
Value input_of_dims(Lowering *op, size_t index, Ints dims);
// One number as a scalar. Old graphs give it as a vector of one element.
Value number_input(Lowering *op, size_t index);
Values input_list(Lowering *op, size_t first, size_t count);

// 'input "perm"', for messages.
const char *input_name(Lowering *op, size_t index);

void set_output(Lowering *op, size_t index, Value value);
void set_outputs(Lowering *op, Values values);
ElementType output_type(Lowering *op, size_t index);
// These give the output the type that the node declares for it.
void set_converted_output(Lowering *op, size_t index, Value value);
void set_ints_output(Lowering *op, size_t index, Ints values);

static inline TensorShape tensor_shape_of(Value x) {
  return (TensorShape){dims_of(x).items, dims_of(x).count};
}

// Inputs that must be known at compile time. A refusal names the feed that one depends on.

// Its value, if it folds or its intervals allow only one; else NULL, with `why` as from fold.
const Literal *known_value(Value x, const char **why);

const Literal *constant_input(Lowering *op, size_t index);
int64_t int_input(Lowering *op, size_t index);   // Of one element.
double float_input(Lowering *op, size_t index);  // Likewise.
int64_t count_input(Lowering *op, size_t index); // Likewise, and not negative.
Ints ints_input(Lowering *op, size_t index);     // Of any rank, flattened.
Ints ints_input_of_length(Lowering *op, size_t index, int64_t length);
Ints shape_input(Lowering *op, size_t index); // A vector, or a scalar, of sizes.

// The items of a vector that has `length`, as scalars. Each may be constant though others are not.
Values item_inputs(Lowering *op, size_t index, int64_t length);

// What is added to, or cut from, the two ends of each axis.
typedef struct {
  Ints low, high;
} Edges;

// From a constant of shape [count, 2].
Edges signed_edges_input(Lowering *op, size_t index, int64_t count);

// The same, but it refuses a negative one.
Edges edges_input(Lowering *op, size_t index, int64_t count);

// These count negative axes from the end of `rank`, and refuse those out of range.
int64_t normal_axis(Lowering *op, int64_t axis, int64_t rank);
int64_t axis_input(Lowering *op, size_t index, int64_t rank);
Ints axes_input(Lowering *op, size_t index, int64_t rank); // Ascending, each once.

// Attrs: the node's own, or else the op's default. Each refuses one that is missing or of another
// kind.

bool has_attr(Lowering *op, const char *name);
Attr attr_of_kind(Lowering *op, const char *name, AttrKind kind);
bool bool_attr(Lowering *op, const char *name);
int64_t int_attr(Lowering *op, const char *name);
int64_t int_attr_in(Lowering *op, const char *name, int64_t least, int64_t most);
double float_attr(Lowering *op, const char *name);
Span string_attr(Lowering *op, const char *name);
ElementType type_attr(Lowering *op, const char *name);
TensorShape shape_attr(Lowering *op, const char *name);
Ints ints_attr(Lowering *op, const char *name);
Ints ints_attr_of_length(Lowering *op, const char *name, int64_t length);
const double *floats_attr(Lowering *op, const char *name, size_t *count);

// Which of `choices`, written "VALID|SAME", a string attr is, from 0. Refuses any other by name.
int choice_attr(Lowering *op, const char *name, const char *choices);

// A tensor attr, as a constant.
Value tensor_attr(Lowering *op, const char *name);

#endif

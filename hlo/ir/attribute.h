// What an instruction holds beside its operands. attributes.def lists them all, with their text
// names and proto fields; the parser, the printer and both proto directions follow that list.
#ifndef TFPREP_HLO_IR_ATTRIBUTE_H
#define TFPREP_HLO_IR_ATTRIBUTE_H

#include "hlo/ir/literal.h"
#include "hlo/ir/sharding.h"

typedef struct HloInstruction HloInstruction;

typedef enum {
#define ATTRIBUTE(id, ...) ATTR_##id,
#include "hlo/ir/attributes.def"
  ATTR_COUNT
} HloAttribute;

// The values of the attributes that are enumerations.
enum { COMPARE_EQ, COMPARE_NE, COMPARE_GE, COMPARE_GT, COMPARE_LE, COMPARE_LT };

// The direction that says the same with the operands swapped.
static inline int64_t comparison_mirrored(int64_t direction) {
  static const uint8_t mirrored[] = {
      [COMPARE_EQ] = COMPARE_EQ, [COMPARE_NE] = COMPARE_NE, [COMPARE_GE] = COMPARE_LE,
      [COMPARE_GT] = COMPARE_LT, [COMPARE_LE] = COMPARE_GE, [COMPARE_LT] = COMPARE_GT};
  return mirrored[direction];
}

enum { COMPARE_FLOAT = 1, COMPARE_TOTAL_ORDER, COMPARE_SIGNED, COMPARE_UNSIGNED };
enum { FUSION_LOOP, FUSION_INPUT, FUSION_OUTPUT, FUSION_CUSTOM };
enum { FFT_FORWARD, FFT_INVERSE, FFT_REAL, FFT_INVERSE_REAL };
enum { RNG_UNIFORM = 1, RNG_NORMAL };
enum { RNG_DEFAULT, RNG_THREE_FRY, RNG_PHILOX };
enum { SOLVE_NO_TRANSPOSE = 1, SOLVE_TRANSPOSE, SOLVE_ADJOINT };
enum { PRECISION_DEFAULT, PRECISION_HIGH, PRECISION_HIGHEST, PRECISION_PACKED_NIBBLE };
enum { API_VERSION_UNSPECIFIED, API_VERSION_ORIGINAL, API_VERSION_TYPED_FFI = 4 };
enum { ASSOCIATIVE_UNKNOWN, ASSOCIATIVE_YES, ASSOCIATIVE_NO };

// These records hold only int64_t, in the order of their proto fields, so one codec serves all.
typedef struct {
  int64_t size, stride, padding_low, padding_high, window_dilation, base_dilation, reversed;
} WindowDimension;
typedef struct {
  int64_t start, limit, stride;
} SliceDimension;
typedef struct {
  int64_t low, high, interior;
} PaddingDimension;
typedef struct {
  int64_t source, target;
} DevicePair;
// Of each `m` elements along a dimension of a dot's operand, `n` are stored.
typedef struct {
  int64_t type, operand, dimension, n, m;
} Sparsity;

// Where one side of a convolution has its dimensions. For the kernel, `batch` is the output
// feature and `feature` the input feature.
typedef struct {
  int64_t batch, feature;
  Ints spatial;
} ConvSide;
typedef struct {
  ConvSide input, kernel, output;
} ConvDims;

// Part of a result that shares its buffer with part of an operand or, for a module, a parameter.
typedef struct {
  Ints output_index;
  int64_t operand;
  Ints operand_index;
  bool must_alias; // Modules only.
} Alias;

typedef struct {
  Span key, value;
} FrontendAttribute;

// Either may be NULL. They are named as in the text.
typedef struct {
  const Sharding *entry, *exit;
} Domain;

#define LIST_OF(T)                                                                                 \
  struct {                                                                                         \
    const T *items;                                                                                \
    size_t count;                                                                                  \
  }
typedef LIST_OF(WindowDimension) Window;
typedef LIST_OF(SliceDimension) Slice;
typedef LIST_OF(PaddingDimension) Padding;
typedef LIST_OF(DevicePair) DevicePairs;
typedef LIST_OF(Sparsity) Sparsities;
typedef LIST_OF(Alias) Aliases;
typedef LIST_OF(FrontendAttribute) FrontendAttributes; // Sorted by key, each key once.
typedef struct {
  HloInstruction *const *items;
  size_t count;
} HloInstructions;

// How a value is written, and which member of HloValue holds it.
typedef enum {
  VALUE_INT,            // integer
  VALUE_INT32,          // integer
  VALUE_BOOL,           // integer
  VALUE_ENUM,           // integer
  VALUE_NAMED_ENUM,     // integer; a proto holds its name
  VALUE_FLOAT,          // real
  VALUE_STRING,         // string
  VALUE_CONFIG,         // string; JSON goes without quotes
  VALUE_INTS,           // ints
  VALUE_ENUMS,          // ints
  VALUE_BOOLS,          // ints
  VALUE_INTS_LIST,      // lists
  VALUE_WINDOW,         // window
  VALUE_SLICE,          // slice
  VALUE_PADDING,        // padding
  VALUE_PAIRS,          // pairs
  VALUE_SPARSITY,       // sparsity
  VALUE_CONV_DIMS,      // conv_dims
  VALUE_REPLICA_GROUPS, // replica_groups
  VALUE_ALIASES,        // aliases
  VALUE_SHAPE,          // shape
  VALUE_SHAPES,         // shapes
  VALUE_LITERAL,        // literal
  VALUE_SHARDING,       // sharding
  VALUE_DOMAIN,         // domain
  VALUE_FRONTEND,       // frontend
  VALUE_INSTRUCTIONS,   // instructions
  VALUE_STATISTICS,     // string: an encoded xla.StatisticsViz
  VALUE_ACCURACY,       // string: an encoded xla.ResultAccuracy
  VALUE_ORIGIN,         // string: an encoded xla.OriginalValueProto
  VALUE_METADATA,       // Kept in HloInstruction.metadata.
  VALUE_CALLEE,         // Kept in HloInstruction.callees.
  VALUE_CALLEES,        // Likewise.
  VALUE_INTERNAL,       // Has no text form and no field of its own.
  VALUE_KIND_COUNT
} ValueKind;

// All zeros is an empty list or a NULL pointer.
typedef union {
  LIST_OF(void) list; // Any of the lists below.
  int64_t integer;
  double real;
  Span string;
  Ints ints;
  IntsList lists;
  Window window;
  Slice slice;
  Padding padding;
  DevicePairs pairs;
  Sparsities sparsity;
  const ConvDims *conv_dims;
  const ReplicaGroups *replica_groups;
  Aliases aliases;
  const Shape *shape;
  Shapes shapes;
  const Literal *literal;
  const Sharding *sharding;
  Domain domain;
  FrontendAttributes frontend;
  HloInstructions instructions;
  HloInstruction *instruction;
} HloValue;

typedef struct {
  const char *const *items; // By value; NULL where a value has no name.
  size_t count;
  bool any_case;
} EnumNames;

typedef struct {
  Span name;
  ValueKind kind;
  uint8_t path[3]; // Field numbers, from HloInstructionProto inwards; ends at a zero.
  uint8_t slot;    // Of a VALUE_CALLEE, in HloInstruction.callees.
  int8_t fallback; // An integer's value when it is not given.
  bool keeps_zero; // The proto tells a zero from no value.
  const EnumNames *names;
} AttributeInfo;

extern const AttributeInfo hlo_attributes[ATTR_COUNT];

// For a string, or a list whose items point to nothing, the size of an item; else 0. The one
// internal attribute that is no string is ATTR_ASYNC_START.
size_t value_item_size(ValueKind kind);

// The value that has this name, or -1.
int64_t enum_value(const EnumNames *names, Span name);
// NULL if the value has none.
const char *enum_name(const EnumNames *names, int64_t value);

// The value of a frontend attribute; its `data` is NULL if there is none.
Span frontend_attribute_find(FrontendAttributes attributes, Span key);
// A sorted copy, with the last of each key.
FrontendAttributes frontend_attributes_sort(Arena *arena, const FrontendAttribute *items,
                                            size_t count);

#endif

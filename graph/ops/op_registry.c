// The built-in ops are one block of text and a table of offsets into it. Neither holds a pointer,
// so the loader has nothing to relocate. An op becomes an OpDef when it is first looked up.
#include "graph/ops/op_registry.h"

#include "base/table.h"
#include "graph/ops/op_signature.h"
#include "proto/fields.h"
#include "proto/intake.h"
#include "proto/message.h"
#include "proto/schema/tf_op.pb-c.h"
#include "proto/wire.h"

#define JOIN(a, b) a##b
#define ON_LINE(number) JOIN(line_, number)

// Each member holds a name and a signature, both ended by a NUL.
static const struct BuiltInOps {
#define OP(name, ...) char ON_LINE(__LINE__)[sizeof(#name "\0" #__VA_ARGS__)];
#include "graph/ops/op_registry.def"
#undef OP
} built_in_ops = {
#define OP(name, ...) #name "\0" #__VA_ARGS__,
#include "graph/ops/op_registry.def" // NOLINT(readability-duplicate-include)
#undef OP
};

static const uint32_t built_in_offsets[] = {
#define OP(name, ...) offsetof(struct BuiltInOps, ON_LINE(__LINE__)),
#include "graph/ops/op_registry.def" // NOLINT(readability-duplicate-include)
#undef OP
};

typedef struct {
  Span name, value;
} AttrDefault;

typedef struct {
  const Tf__OpDef *definition;
  Vec(AttrDefault) defaults;
} KnownOp;

struct OpRegistry {
  Arena *arena;
  Table known; // By name: the user's ops, and the built-in ones that have been looked up.
};

size_t op_registry_count(void) { return COUNT_OF(built_in_offsets); }

Span op_registry_name(size_t index) {
  return span_of((const char *)&built_in_ops + built_in_offsets[index]);
}

// NULL if no built-in op has the name.
static const char *built_in_signature(Span name) {
  for (size_t low = 0, high = op_registry_count(); low < high;) {
    size_t middle = (low + high) / 2;
    Span candidate = op_registry_name(middle);
    int order = span_compare(name, candidate);
    if (order == 0) return span_end(candidate) + 1;
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return NULL;
}

OpRegistry *op_registry_new(Arena *arena) {
  OpRegistry *registry = NEW(arena, OpRegistry);
  registry->arena = registry->known.arena = arena;
  return registry;
}

// `wire` is a valid OpDef, which need not outlive the call.
static const KnownOp *define(OpRegistry *registry, Span wire) {
  Arena *arena = registry->arena;
  KnownOp *op = NEW(arena, KnownOp);
  op->definition = proto_unpack(arena, &tf__op_def__descriptor, wire);
  for (size_t i = 0; i < op->definition->n_attr; i++) {
    const Tf__OpDef__AttrDef *attr = op->definition->attr[i];
    if (attr->default_value)
      vec_push(arena, &op->defaults,
               (AttrDefault){span_of(attr->name), proto_pack(arena, attr->default_value)});
  }
  table_set(&registry->known, wire_get_bytes(wire, OpDef_name), op);
  return op;
}

static const KnownOp *find(OpRegistry *registry, Span name) {
  const KnownOp *op = table_get(&registry->known, name);
  const char *signature = op ? NULL : built_in_signature(name);
  if (!signature) return op;
  Buffer text = {.arena = arena_new(arena_context(registry->arena))};
  op_signature_expand(name, span_of(signature), &text);
  Source source = {"the op registry", buffer_span(&text)};
  ProtoFile file;
  if (proto_read(text.arena, &source, source.bytes, &tf__op_def__descriptor, PROTO_TEXT, &file))
    op = define(registry, file.wire);
  arena_free(text.arena);
  return op;
}

static void define_all(OpRegistry *registry, const ProtoFile *file) {
  Context *context = arena_context(registry->arena);
  Span rest = file->wire;
  size_t count = 0;
  for (WireField op; wire_next_of(&rest, OpList_op, WIRE_BYTES, &op); count++) {
    if (wire_get_bytes(op.bytes, OpDef_name).size) define(registry, op.bytes);
    else report_error(context, proto_locate(file, op.bytes.data), "this op has no name");
  }
  if (count == 0) report_error(context, location_of_file(file->source), "this OpList has no ops");
}

bool op_registry_add(OpRegistry *registry, const Source *op_list) {
  Context *context = arena_context(registry->arena);
  ReportMark mark = report_mark(context);
  Arena *scratch = arena_new(context);
  ProtoFile file;
  if (intake_read(scratch, op_list, KIND_OP_LIST, &tf__op_list__descriptor, PROTO_DETECT, &file))
    define_all(registry, &file);
  arena_free(scratch);
  return no_errors_since(context, mark);
}

const Tf__OpDef *op_registry_find(OpRegistry *registry, Span name) {
  const KnownOp *op = find(registry, name);
  return op ? op->definition : NULL;
}

Span op_registry_default(OpRegistry *registry, Span op, Span attr) {
  const KnownOp *known = find(registry, op);
  for (size_t i = 0; known && i < known->defaults.count; i++)
    if (span_equal(known->defaults.items[i].name, attr)) return known->defaults.items[i].value;
  return (Span){0};
}

#include "tests/support/random_model.h"

#include "base/buffer.h"

enum { MOST_NODES = RANDOM_MOST_ENTRIES / 4, CORES = 3 };

#define TYPE(key) "attr { key: '" key "' value { type: DT_INT32 } } "
#define SHAPE "{ dim { size: 3 } }"

typedef enum { PLACEHOLDER, CONSTANT, NEGATE, ADD, SUBTRACT, MULTIPLY, COPY_TWO, KINDS } Kind;

static const struct {
  const char *op, *attrs;
  size_t inputs, outputs;
} kinds[KINDS] = {
    {"Placeholder", TYPE("dtype") "attr { key: 'shape' value { shape " SHAPE " } }", 0, 1},
    {"Const", TYPE("dtype"), 0, 1},
    {"Neg", TYPE("T"), 1, 1},
    {"AddV2", TYPE("T"), 2, 1},
    {"Sub", TYPE("T"), 2, 1},
    {"Mul", TYPE("T"), 2, 1},
    {"IdentityN", "attr { key: 'T' value { list { type: [DT_INT32, DT_INT32] } } }", 2, 2},
};

typedef struct {
  size_t node, port;
  RandomVector value;
} RandomTensor;

typedef struct {
  uint64_t state;
  RandomModel model;
  Buffer config;
  Vec(RandomTensor) tensors;
} Generator;

// The high bits of a linear congruential generator.
static uint32_t below(Generator *from, size_t bound) {
  from->state = (from->state * 6364136223846793005U) + 1442695040888963407U;
  return (uint32_t)((from->state >> 33) % bound);
}

static RandomVector any_vector(Generator *from) {
  RandomVector vector;
  for (size_t i = 0; i < RANDOM_LENGTH; i++) vector.elements[i] = below(from, 2001) - 1000;
  return vector;
}

static RandomTensor any_tensor(Generator *from) {
  return from->tensors.items[below(from, from->tensors.count)];
}

static RandomVector compute(Kind kind, const RandomVector *inputs, size_t port) {
  RandomVector result = inputs[port];
  for (size_t i = 0; i < RANDOM_LENGTH; i++) {
    uint32_t a = inputs[0].elements[i], b = inputs[1].elements[i];
    if (kind == NEGATE) result.elements[i] = -a;
    if (kind == ADD) result.elements[i] = a + b;
    if (kind == SUBTRACT) result.elements[i] = a - b;
    if (kind == MULTIPLY) result.elements[i] = a * b;
  }
  return result;
}

static void add_output(Generator *from, RandomTensor tensor, bool must_be_fed) {
  if (must_be_fed || below(from, 8) == 0) {
    tensor.value = from->model.feeds[from->model.feed_count++] = any_vector(from);
    buffer_format(&from->config,
                  "feed { id { node_name: 'net/n%zu' output_index: %zu } shape " SHAPE " }\n",
                  tensor.node, tensor.port);
  }
  vec_push(from->config.arena, &from->tensors, tensor);
}

static void append_inputs(Generator *from, Buffer *text, Kind kind, RandomVector *values) {
  for (size_t i = 0; i < kinds[kind].inputs; i++) {
    RandomTensor input = any_tensor(from);
    values[i] = input.value;
    buffer_format(text, "input: 'net/n%zu", input.node);
    if (input.port || below(from, 2)) buffer_format(text, ":%zu", input.port);
    buffer_append_text(text, "' ");
  }
  if (kinds[kind].inputs && below(from, 4) == 0)
    buffer_format(text, "input: '^net/n%zu' ", any_tensor(from).node);
}

static void append_constant(Buffer *text, RandomVector value) {
  buffer_append_text(text,
                     "attr { key: 'value' value { tensor { dtype: DT_INT32 tensor_shape " SHAPE);
  for (size_t i = 0; i < RANDOM_LENGTH; i++)
    buffer_format(text, " int_val: %d", (int32_t)value.elements[i]);
  buffer_append_text(text, " } } }");
}

static Span make_node(Generator *from, size_t id) {
  Buffer text = {.arena = from->config.arena};
  Kind kind = (Kind)below(from, id < 2 ? NEGATE : KINDS);
  RandomVector inputs[2] = {any_vector(from)};
  uint32_t placement = below(from, 8), core = below(from, CORES);
  buffer_format(&text, "node { name: 'net/n%zu' op: '%s' ", id, kinds[kind].op);
  append_inputs(from, &text, kind, inputs);
  if (placement == 0) buffer_format(&text, "device: '/device:TPU_REPLICATED_CORE:%u' ", core);
  if (placement == 1) buffer_append_text(&text, "device: '/device:CPU:0' ");
  buffer_append_text(&text, kinds[kind].attrs);
  if (kind == CONSTANT) append_constant(&text, inputs[0]);
  if (placement == 2)
    buffer_format(&text, "attr { key: '_XlaSharding' value { s: '\\10\\1\\32\\1\\1\\42\\1\\%u' } }",
                  core);
  buffer_append_text(&text, " }\n");
  for (size_t port = 0; port < kinds[kind].outputs; port++)
    add_output(from, (RandomTensor){id, port, compute(kind, inputs, port)}, kind == PLACEHOLDER);
  return buffer_span(&text);
}

static void add_fetch(Generator *from) {
  RandomTensor tensor = any_tensor(from);
  from->model.fetches[from->model.fetch_count++] = tensor.value;
  buffer_format(&from->config, "fetch { id { node_name: 'net/n%zu' output_index: %zu } }\n",
                tensor.node, tensor.port);
}

RandomModel random_model(Arena *arena, uint64_t seed) {
  Generator from = {.state = seed * 0x9e3779b97f4a7c15U, .config = {.arena = arena}};
  Buffer graph = {.arena = arena};
  Span nodes[MOST_NODES] = {0};
  size_t count = 1 + below(&from, MOST_NODES);
  for (size_t id = 0; id < count; id++) { // A file's nodes may be in any order.
    size_t place = below(&from, id + 1);
    nodes[id] = nodes[place];
    nodes[place] = make_node(&from, id);
  }
  for (size_t i = 0; i < count; i++) buffer_append(&graph, nodes[i]);
  buffer_append_text(&graph, "versions { producer: 2129 }\n");
  for (uint32_t fetches = 1 + below(&from, 4); fetches--;) add_fetch(&from);
  from.model.graph = span_of(buffer_text(&graph));
  from.model.config = span_of(buffer_text(&from.config));
  return from.model;
}

#include "aot/c/weights.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/report/diagnostic.h"
#include "base/table.h"

enum {
  ALIGNMENT = 64,
  LARGEST_IN_SOURCE = 16 << 20, // Unless it is asked for. C compilers take 0.1 s a megabyte.
  LENGTH_VARIANTS = 4096,
};

static const char zeros[LENGTH_VARIANTS];

typedef struct Chunk {
  Span bytes;
  int64_t number, offset; // The offset is 0 until it has been placed.
  struct Chunk *next;     // With the same hash.
} Chunk;

struct Weights {
  Arena *arena;
  Vec(Chunk *) chunks;
  Table by_source, by_hash;
  Rope body;
  Buffer hashes;
};

Weights *weights_new(Arena *arena) {
  Weights *weights = NEW(arena, Weights);
  *weights =
      (Weights){arena, {0}, {.arena = arena}, {.arena = arena}, {.arena = arena}, {.arena = arena}};
  return weights;
}

static Chunk *new_chunk(Weights *weights, Span bytes) {
  Chunk *chunk = NEW(weights->arena, Chunk);
  *chunk = (Chunk){bytes, (int64_t)weights->chunks.count};
  vec_push(weights->arena, &weights->chunks, chunk);
  return chunk;
}

static TableEntry *source_entry(Weights *weights, const Literal *source, const char *layout) {
  return table_entry(&weights->by_source,
                     arena_format(weights->arena, "%p %s %s", (const void *)source->data,
                                  shape_string(weights->arena, source->shape), layout));
}

int64_t weights_derive(Weights *weights, const Literal *source, const char *layout, int64_t bytes,
                       void **fill) {
  TableEntry unshared = {0}, *entry = source ? source_entry(weights, source, layout) : &unshared;
  *fill = entry->value ? NULL : arena_alloc(weights->arena, (size_t)bytes);
  if (!entry->value) entry->value = new_chunk(weights, (Span){*fill, (size_t)bytes});
  return ((const Chunk *)entry->value)->number;
}

int64_t weights_chunk_offset(Weights *weights, int64_t number) {
  Chunk *chunk = weights->chunks.items[number];
  if (chunk->offset) return chunk->offset;
  uint64_t hash = span_hash(chunk->bytes);
  Span key = {(const char *)&hash, sizeof hash};
  TableEntry *entry = table_entry(&weights->by_hash, key);
  for (const Chunk *other = entry->value; other; other = other->next)
    if (span_equal(other->bytes, chunk->bytes)) return chunk->offset = other->offset;
  chunk->next = entry->value;
  entry->value = chunk;
  chunk->offset = WEIGHTS_HEADER_BYTES + (int64_t)weights->body.size;
  rope_append_view(&weights->body, chunk->bytes);
  rope_append_view(&weights->body, (Span){zeros, -chunk->bytes.size % ALIGNMENT});
  buffer_append(&weights->hashes, key);
  return chunk->offset;
}

int64_t weights_literal_offset(Weights *weights, const Literal *literal) {
  TableEntry *entry = source_entry(weights, literal, "");
  if (!entry->value)
    entry->value =
        new_chunk(weights, (Span){(const char *)literal->data, literal_byte_size(literal)});
  return weights_chunk_offset(weights, ((const Chunk *)entry->value)->number);
}

static bool check_size(Context *context, size_t size, WeightsForm form) {
  size_t limit = form == WEIGHTS_SOURCE ? LIMIT_SOURCE_WEIGHTS : LIMIT_LINKED_WEIGHTS;
  if (form == WEIGHTS_EXTERN || form == WEIGHTS_IN_OBJECT || size <= limit) return true;
  Diagnostic *error =
      report_error(context, NOWHERE, "the weights take %zu MiB, and %s holds at most %zu",
                   size >> 20, form == WEIGHTS_SOURCE ? "a C file" : "an object file", limit >> 20);
  report_hint(context, error,
              size > LIMIT_LINKED_WEIGHTS ? "with --weights extern, they are passed in at run time"
                                          : "with --weights file, they have a file of their own");
  return false;
}

bool weights_may_fit(Arena *arena, const HloModule *module, WeightsForm form) {
  Table seen = {.arena = arena};
  size_t size = 0;
  for (size_t c = 0; c < module->computations.count; c++) {
    const HloComputation *computation = module->computations.items[c];
    for (size_t i = 0; i < computation->instructions.count; i++) {
      const HloInstruction *instruction = computation->instructions.items[i];
      if (instruction->opcode != HLO_CONSTANT || !shape_rank(instruction->shape)) continue;
      const Literal *literal = hlo_literal(instruction);
      TableEntry *entry =
          table_entry(&seen, (Span){(const char *)&literal->data, sizeof literal->data});
      if (!entry->value) size += literal_byte_size(literal);
      entry->value = &seen;
    }
  }
  return check_size(arena_context(arena), size, form);
}

bool weights_finish(Weights *weights, WeightsForm form, FinishedWeights *finished) {
  Arena *arena = weights->arena;
  size_t size = weights->body.size;
  if (!check_size(arena_context(arena), size, form)) return false;
  if (form == WEIGHTS_AUTOMATIC || form == WEIGHTS_IN_OBJECT)
    form = size > LARGEST_IN_SOURCE ? WEIGHTS_FILE : WEIGHTS_SOURCE;
  struct {
    char signature[16];
    uint64_t size, hash;
    char unused[WEIGHTS_HEADER_BYTES - 32];
  } header = {"tfprep weights", 0, span_hash(buffer_span(&weights->hashes))};
  // An assembler can check only the length of what it includes, so that depends on the content.
  Span tail = {zeros, form == WEIGHTS_SOURCE ? 0 : header.hash % LENGTH_VARIANTS};
  header.size = sizeof header + size + tail.size;
  *finished = (FinishedWeights){
      form, {.arena = arena}, {arena_copy(arena, &header, sizeof header), sizeof header}};
  rope_append_view(&finished->bytes, finished->header);
  rope_append_rope(&finished->bytes, &weights->body);
  rope_append_view(&finished->bytes, tail);
  return true;
}

void append_bytes_literal(Buffer *out, const Rope *bytes) {
  enum { BYTES_A_LINE = 1024, LONGEST_ESCAPE = 4 };
  // The text of each byte, then its length. No digit stands bare, so that escapes can be short.
  char escapes[256][LONGEST_ESCAPE + 1];
  for (unsigned byte = 0; byte < 256; byte++) {
    char *text = escapes[byte], *at = text;
    bool is_bare = byte >= ' ' && byte <= '~' && !strchr("\"\\?01234567", (int)byte);
    *at++ = (char)(is_bare ? byte : '\\');
    for (int shift = 6; !is_bare && shift >= 0; shift -= 3)
      if (byte >> shift || !shift) *at++ = (char)('0' + (byte >> shift & 7));
    text[LONGEST_ESCAPE] = (char)(at - text);
  }
  char *start =
      buffer_reserve(out, bytes->size * LONGEST_ESCAPE + 3 * (bytes->size / BYTES_A_LINE) + 8);
  char *at = start;
  *at++ = '"';
  for (size_t i = 0, written = 0; i < bytes->pieces.count; i++) {
    Span piece = bytes->pieces.items[i];
    for (size_t k = 0; k < piece.size; k++) {
      const char *text = escapes[(unsigned char)piece.data[k]];
      memcpy(at, text, LONGEST_ESCAPE);
      at += text[LONGEST_ESCAPE];
      if (++written % BYTES_A_LINE == 0) at = mempcpy(at, "\"\n\"", 3);
    }
  }
  *at++ = '"';
  out->size += (size_t)(at - start);
}

static void append_string_definition(Buffer *out, const Rope *bytes) {
  buffer_format(out,
                "// The weights are a string, which compilers read far faster than numbers.\n"
                "static const union {\n"
                "  unsigned char bytes[%zu];\n"
                "  double alignment;\n"
                "} weights_data TFP_ALIGNED = {\n",
                bytes->size + 1);
  append_bytes_literal(out, bytes);
  buffer_append_text(out, "};\n\nstatic const unsigned char *weights_start(void) { return "
                          "weights_data.bytes; }\n");
}

// The hash makes the C file change whenever the weights do, so a build need not watch them.
static void append_included_definition(Buffer *out, const FinishedWeights *weights,
                                       const AotOptions *options) {
  buffer_format(out, "// The weights' hash is %016" PRIx64 ".\n", span_hash(weights->header));
  buffer_format(
      out,
      "// The assembler looks for %1$s.weights in the working folder, and then in those of -I.\n"
      "#define TFP_WEIGHTS \"%2$s_weights_data\"\n"
      "#if !defined __GNUC__\n"
      "#error \"this compiler cannot include a binary file: use --weights source or extern\"\n"
      "#elif defined __wasm__\n"
      "#define TFP_OPEN \".section .rodata.\" TFP_WEIGHTS \",\\\"\\\",@\\n\"\n"
      "#define TFP_CLOSE \".size \" TFP_WEIGHTS \", %3$zu\\n.text\\n\"\n"
      "#elif defined __APPLE__\n"
      "#define TFP_OPEN \".const\\n.private_extern \" TFP_WEIGHTS \"\\n\"\n"
      "#define TFP_CLOSE \".text\\n\"\n"
      "#elif defined _WIN32 || defined __CYGWIN__\n"
      "#define TFP_OPEN \".section .rdata,\\\"dr\\\"\\n\"\n"
      "#define TFP_CLOSE \".text\\n\"\n"
      "#else\n"
      "#define TFP_OPEN \".pushsection .rodata\\n.hidden \" TFP_WEIGHTS \"\\n\"\n"
      "#define TFP_CLOSE \".popsection\\n\"\n"
      "#endif\n"
      "// A file of another length is from another compilation, and stops the assembler.\n"
      "#if defined __wasm__ || defined __APPLE__\n"
      "#define TFP_CHECK \"\"\n"
      "#elif defined __clang__\n"
      "#define TFP_CHECK \"1: .org 1b + (1b - \" TFP_WEIGHTS \" - %3$zu)\\n.org \" TFP_WEIGHTS \" "
      "+ %3$zu\\n\"\n"
      "#else\n"
      "#define TFP_CHECK \".if . - \" TFP_WEIGHTS \" - %3$zu\\n\" \\\n"
      "  \".error \\\"%1$s.weights does not belong to this %1$s.c\\\"\\n.endif\\n\"\n"
      "#endif\n"
      "__asm__(TFP_OPEN \".globl \" TFP_WEIGHTS \"\\n.balign 64\\n\" TFP_WEIGHTS \":\\n\"\n"
      "        \".incbin \\\"%1$s.weights\\\"\\n\" TFP_CHECK TFP_CLOSE);\n"
      "extern const unsigned char weights_data[] __asm__(TFP_WEIGHTS);\n\n"
      "static const unsigned char *weights_start(void) { return weights_data; }\n",
      options->file_stem, options->name, weights->bytes.size);
}

// Linkers for x86-64 put .lrodata outside the 2 GiB that code reaches, so a pointer leads there.
static void append_distant_definition(Buffer *out, const AotOptions *options) {
  buffer_format(out,
                "#if !defined __x86_64__ || !defined __ELF__ || defined __ILP32__\n"
                "#error \"only an x86-64 ELF object holds more than %3$d MiB of weights\"\n"
                "#endif\n"
                "__asm__(\".pushsection .lrodata,\\\"a\\\"\\n.balign 64\\n%2$s_weights_data:\\n\"\n"
                "        \".incbin \\\"%1$s.weights\\\"\\n.popsection\\n\");\n"
                "extern const unsigned char weights_data[] __asm__(\"%2$s_weights_data\");\n"
                "static const unsigned char *const volatile weights_pointer = weights_data;\n\n"
                "static const unsigned char *weights_start(void) { return weights_pointer; }\n",
                options->file_stem, options->name, LIMIT_LINKED_WEIGHTS >> 20);
}

void weights_append_definition(Buffer *out, const FinishedWeights *weights,
                               const AotOptions *options) {
  if (weights->form == WEIGHTS_SOURCE) append_string_definition(out, &weights->bytes);
  else if (options->weights == WEIGHTS_IN_OBJECT && weights->bytes.size > LIMIT_LINKED_WEIGHTS)
    append_distant_definition(out, options);
  else append_included_definition(out, weights, options);
}

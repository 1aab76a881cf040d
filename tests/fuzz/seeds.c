// The targets' first inputs, made from testdata/.
#include <glob.h>
#include <zlib.h>

#include "base/io/input.h"
#include "graph/saved/sorted_table.h"
#include "hlo/npy.h"
#include "hlo/write.h"
#include "proto/fields.h"
#include "proto/wire.h"
#include "tests/fuzz/targets.h"
#include "tests/support/random_program.h"
#include "tests/support/recording.h"
#include "tf2xla/stages/stages.h"
#include "tf2xla/stream.h"

// A reader learns little from one more recording, so it is given one in so many.
enum { SAMPLE = 16, LARGEST_SEED = 8 << 10 };

Sources testdata_files(Arena *arena, const char *pattern) {
  Sources sources = {0};
  glob_t found;
  if (glob(arena_format(arena, "%s/%s", TESTDATA, pattern).data, 0, NULL, &found) != 0)
    return sources;
  for (size_t i = 0; i < found.gl_pathc; i++) {
    const Source *source = input_open(arena, found.gl_pathv[i]);
    if (source) vec_push(arena, &sources, source);
  }
  globfree(&found);
  return sources;
}

static void add_files(Arena *arena, Seeds *seeds, const char *pattern) {
  Sources files = testdata_files(arena, pattern);
  for (size_t i = 0; i < files.count; i++) vec_push(arena, seeds, files.items[i]->bytes);
}

static void add_rope(Seeds *seeds, const Rope *content) {
  if (content->size <= LARGEST_SEED) vec_push(content->arena, seeds, rope_flatten(content));
}

static Span gzipped(Arena *arena, Span text) {
  enum { WITH_GZIP_HEADER = 16 + MAX_WBITS };
  z_stream stream = {.next_in = arena_copy(arena, text.data, text.size),
                     .avail_in = (uInt)text.size};
  deflateInit2(&stream, 1, Z_DEFLATED, WITH_GZIP_HEADER, 1, Z_DEFAULT_STRATEGY);
  stream.avail_out = (uInt)deflateBound(&stream, text.size);
  const Bytef *start = stream.next_out = arena_alloc(arena, stream.avail_out);
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return (Span){(const char *)start, stream.total_out};
}

// The last seed again, as editors, shells, loggers and chat windows would leave it.
static void add_disguises(Arena *arena, Seeds *seeds) {
  Span text = vec_last(seeds);
  Buffer wide = {.arena = arena}, logged = {.arena = arena};
  buffer_append(&wide, SPAN("\xff\xfe"));
  for (size_t i = 0; i < text.size; i++) buffer_append(&wide, (Span){(char[]){text.data[i], 0}, 2});
  for (Span rest = text; rest.size;) {
    Span line = span_split(&rest, '\n');
    buffer_format(&logged, "I0521 12:04:45.883483 1509 a.cc:186] %.*s\r\n", SPAN_ARGS(line));
  }
  vec_push(arena, seeds, buffer_span(&wide));
  vec_push(arena, seeds, buffer_span(&logged));
  vec_push(arena, seeds, gzipped(arena, text));
  vec_push(arena, seeds, arena_format(arena, "```text\n%.*s```\n", SPAN_ARGS(text)));
  vec_push(arena, seeds, arena_format(arena, "\xef\xbb\xbf%.*s\xc2\xa0\r\x1a", SPAN_ARGS(text)));
}

static RecordedCases sample_of_cases(Arena *arena) {
  RecordedCases cases = recorded_cases(arena, "*");
  cases.count /= SAMPLE;
  for (size_t i = 0; i < cases.count; i++) cases.items[i] = cases.items[i * SAMPLE];
  return cases;
}

void seed_configs(Arena *arena, Seeds *seeds) {
  add_files(arena, seeds, "demo/config.pbtxt");
  add_disguises(arena, seeds);
  vec_push(arena, seeds, SPAN("x:0=f32[1,?,3]"));
  RecordedCases cases = sample_of_cases(arena);
  for (size_t i = 0; i < cases.count; i++) {
    Buffer text = {.arena = arena};
    proto_print(fuzz_find_target("config")->type, cases.items[i].config, &text);
    vec_push(arena, seeds, i % 2 ? cases.items[i].config : buffer_span(&text));
  }
}

void seed_graphs(Arena *arena, Seeds *seeds) {
  add_files(arena, seeds, "demo/graph.pbtxt");
  add_disguises(arena, seeds);
  add_files(arena, seeds, "saved/checkpoint/*.pb");
  add_files(arena, seeds, "saved/checkpoint/*.meta");
  RecordedCases cases = sample_of_cases(arena);
  for (size_t i = 0; i < cases.count; i++) {
    vec_push(arena, seeds, cases.items[i].graph);
    Model *model = recorded_model(arena, &cases.items[i]);
    if (!model || (i % 3 == 0 && !stage_prepare(model))) continue;
    Rope graph = graph_write(model->graph, arena), stream = {.arena = arena};
    stream_encode(&graph, stream_state_of_model(model), i % 2 ? PROTO_BINARY : PROTO_TEXT, &stream);
    add_rope(seeds, &stream);
  }
}

// Without a placeholder's own shape, a mutation of its feed's alone is no contradiction.
static void put_node(Buffer *out, Span node) {
  bool is_placeholder = span_is(wire_get_bytes(node, NodeDef_op), "Placeholder");
  size_t start = wire_begin(out, GraphDef_node);
  for (WireField field; wire_next(&node, &field);)
    if (!is_placeholder || field.number != NodeDef_attr ||
        !span_is(wire_get_bytes(field.bytes, MapEntry_key), "shape"))
      buffer_append(out, field.whole);
  wire_end(out, start);
}

void seed_lowerings(Arena *arena, Seeds *seeds) {
  RecordedCases cases = recorded_cases(arena, "*");
  for (size_t i = 0; i < cases.count; i++) {
    Buffer both = {.arena = arena};
    wire_put_bytes(&both, LOWERING_CONFIG, cases.items[i].config);
    size_t start = wire_begin(&both, LOWERING_GRAPH);
    for (WireField field; wire_next(&cases.items[i].graph, &field);)
      if (field.number == GraphDef_node) put_node(&both, field.bytes);
      else buffer_append(&both, field.whole);
    wire_end(&both, start);
    vec_push(arena, seeds, buffer_span(&both));
  }
}

static void put_files(Buffer *out, uint32_t number, const char *model, const char *pattern) {
  Sources files =
      testdata_files(out->arena, arena_format(out->arena, "%s/%s", model, pattern).data);
  for (size_t i = 0; i < files.count; i++) wire_put_bytes(out, number, files.items[i]->bytes);
}

static void put_entries(Buffer *out, Span index) {
  Table entries = {.arena = out->arena};
  sorted_table_read(input_from_memory(out->arena, "index", index), &entries);
  for (TableEntry *each = NULL; (each = table_next(&entries, each));) {
    const Span *value = each->value;
    if (each->key.size == 0) {
      wire_put_bytes(out, FOLDER_HEADER, *value);
      continue;
    }
    size_t start = wire_begin(out, FOLDER_ENTRY);
    wire_put_bytes(out, ENTRY_KEY, each->key);
    wire_put_bytes(out, ENTRY_VALUE, *value);
    wire_end(out, start);
  }
}

void seed_folders(Arena *arena, Seeds *seeds) {
  static const char *const models[] = {"saved/module", "saved/session", "loading/initialiser",
                                       "loading/main_op", "loading/state"};
  for (size_t i = 0; i < COUNT_OF(models); i++) {
    Buffer whole = {.arena = arena}, parts = {.arena = arena};
    put_files(&whole, FOLDER_MODEL, models[i], "saved_model.pb");
    put_files(&whole, FOLDER_SHARD, models[i], "variables/*.data-*");
    buffer_append(&parts, buffer_span(&whole));
    put_files(&whole, FOLDER_INDEX, models[i], "variables/*.index");
    put_entries(&parts, wire_get_bytes(buffer_span(&whole), FOLDER_INDEX));
    // Snappy for a block of no entries: a zero, and a copy of it.
    wire_put_bytes(&parts, FOLDER_BLOCK, SPAN("\4\0\0\x0a\1\0\1"));
    vec_push(arena, seeds, buffer_span(&whole));
    vec_push(arena, seeds, buffer_span(&parts));
  }
}

static void add_module(Arena *arena, Seeds *seeds, HloModule *module, HloWriteOptions options) {
  Rope out = {.arena = arena};
  if (module && hlo_write(&out, module, options)) add_rope(seeds, &out);
}

static void add_lowered_modules(Arena *arena, Seeds *seeds, HloForm form) {
  RecordedCases cases = sample_of_cases(arena);
  for (size_t i = 0; i < cases.count; i++) {
    Model *model = recorded_model(arena, &cases.items[i]);
    add_module(arena, seeds, model ? stage_lower(model) : NULL, (HloWriteOptions){form});
  }
}

void seed_artifacts(Arena *arena, Seeds *seeds) { add_files(arena, seeds, "stablehlo/*.mlirbc"); }

void seed_hlo_texts(Arena *arena, Seeds *seeds) {
  add_files(arena, seeds, "*/*.hlo");
  add_lowered_modules(arena, seeds, HLO_FORM_TEXT);
  add_files(arena, seeds, "fuzz/hlo_text/*");
  add_disguises(arena, seeds);
  vec_push(arena, seeds, SPAN("(f32[2,<=3]{0,1:T(2,2)}, s8[?], token[])"));
  vec_push(arena, seeds, SPAN("{devices=[2,1,2]<=[2,2]T(1,0) last_tile_dim_replicate}"));
  vec_push(arena, seeds, SPAN("{size=3x3 stride=2x1 pad=0_1x1_1 rhs_dilate=1x2}"));
}

void seed_hlo_protos(Arena *arena, Seeds *seeds) {
  Sources files = testdata_files(arena, "*/*.hlo");
  for (size_t i = 0; i < files.count; i++) {
    HloGroup *group = hlo_load_group_unverified(arena, files.items[i], (HloLoadOptions){0});
    for (size_t j = 0; group && j < group->modules.count; j++) {
      Rope out = {.arena = arena};
      HloWriteOptions options = {HLO_FORM_PB, .zero_elided = true};
      if (hlo_write(&out, group->modules.items[j], options))
        vec_push(arena, seeds, rope_flatten(&out));
      add_module(arena, seeds, group->modules.items[j], (HloWriteOptions){HLO_FORM_PBTXT});
    }
  }
  add_lowered_modules(arena, seeds, HLO_FORM_PB);
}

void seed_arrays(Arena *arena, Seeds *seeds) {
  RecordedCases cases = sample_of_cases(arena);
  for (size_t i = 0; i < cases.count; i++) {
    Rope out = {.arena = arena};
    if (cases.items[i].results.count == 0) continue;
    npy_write(&out, cases.items[i].results.items[0]);
    add_rope(seeds, &out);
  }
}

void seed_programs(Arena *arena, Seeds *seeds) {
  enum { PROGRAMS = 60, STEPS = 6 };
  seed_hlo_protos(arena, seeds);
  for (uint64_t seed = 0; seed < PROGRAMS; seed++)
    add_module(arena, seeds,
               random_program(arena, seed, (RandomProgramOptions){.steps = STEPS}).module,
               (HloWriteOptions){HLO_FORM_PB});
}

// libFuzzer's entry points. It passes over options with two dashes, which leaves those to us:
//
//   fuzzer --list                          names the targets
//   fuzzer --target=NAME --seeds=FOLDER    writes a target's seeds
//   fuzzer --target=NAME [OPTION...] PATH  fuzzes from a folder, or tries files
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/mutate.h"
#include "tests/fuzz/targets.h"

// NOLINTBEGIN(readability-identifier-naming)
int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
// NOLINTEND(readability-identifier-naming)

static const FuzzTarget *target; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static bool write_seeds(const char *folder) {
  Context *context = context_new();
  Seeds seeds = {0};
  target->add_seeds(context->arena, &seeds);
  bool is_written = seeds.count > 0;
  for (size_t i = 0; is_written && i < seeds.count; i++) {
    Span seed = seeds.items[i];
    FILE *file = fopen(arena_format(context->arena, "%s/seed-%zu", folder, i).data, "wb");
    is_written = file && fwrite(seed.data, 1, seed.size, file) == seed.size;
    if (file && fclose(file) != 0) is_written = false;
  }
  if (!is_written) perror(folder);
  context_free(context);
  return is_written;
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
  for (int i = 1; i < *argc; i++) {
    Span option = span_of((*argv)[i]);
    if (span_consume(&option, SPAN("--target="))) target = fuzz_find_target(option.data);
    if (target && span_consume(&option, SPAN("--seeds="))) exit(!write_seeds(option.data));
    if (!span_is(option, "--list")) continue;
    for (size_t j = 0; j < fuzz_target_count; j++) puts(fuzz_targets[j].name);
    exit(0);
  }
  if (target) return 0;
  (void)fputs("fuzzer: give --target=NAME, with a name from --list\n", stderr);
  exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Context *context = context_new();
  const char *finding = fuzz_try(context, target, (Span){(const char *)data, size});
  if (finding) {
    (void)fprintf(stderr, "ERROR: %s\n", finding);
    abort();
  }
  context_free(context);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  Span wire = {(const char *)data, size};
  bool by_field = target->type && (target->stays_valid || seed % 4);
  if (!by_field || !proto_is_valid(target->type, wire))
    return LLVMFuzzerMutate(data, size, capacity);
  Context *context = context_new();
  wire = mutate_message(context->arena, target->type, wire, seed);
  if (wire.size && wire.size <= capacity) memcpy(data, wire.data, size = wire.size);
  context_free(context);
  return size;
}

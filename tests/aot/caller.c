// Calls each model of a batch: see tests/support/compiled.h. Each buffer has its exact size, so
// that a sanitizer sees any access past its end.
//
// Standard input has, for each model, the bytes of its workspace; the number of its arguments, with
// each one's size and bytes; and the number of its results, with each one's size and the argument
// whose memory it may share, or -1. Standard output gets a "+" for each model, and its results.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void run_case(int index, void *workspace, const void *const *arguments, void *const *results);

enum { MOST_ARRAYS = 4096 };

typedef struct {
  size_t count, sizes[MOST_ARRAYS];
  void *data[MOST_ARRAYS];
} Arrays;

static void require(int condition, const char *otherwise) {
  if (condition) return;
  fprintf(stderr, "%s\n", otherwise);
  exit(1);
}

static int64_t read_number(void) {
  int64_t number = 0;
  require(fread(&number, sizeof number, 1, stdin) == 1, "the input ends too soon");
  return number;
}

static void *garbage(size_t size) {
  void *memory = malloc(size ? size : 1);
  if (!memory) abort();
  return memset(memory, 0xFF, size);
}

static void read_count(Arrays *arrays) {
  for (size_t i = 0; i < arrays->count; i++) free(arrays->data[i]);
  arrays->count = (size_t)read_number();
  require(arrays->count <= MOST_ARRAYS, "there are too many arrays");
}

static void run_once(int index, size_t workspace_bytes, const Arrays *given, const Arrays *results,
                     const int64_t *partners) {
  static void *arguments[MOST_ARRAYS], *targets[MOST_ARRAYS];
  char *workspace = garbage(workspace_bytes + 1);
  for (size_t i = 0; i < given->count; i++)
    arguments[i] = memcpy(garbage(given->sizes[i]), given->data[i], given->sizes[i]);
  for (size_t i = 0; i < results->count; i++)
    targets[i] = !partners          ? results->data[i]
                 : partners[i] >= 0 ? arguments[partners[i]]
                                    : garbage(results->sizes[i]);
  run_case(index, workspace + 1, (const void *const *)arguments, targets);
  for (size_t i = 0; partners && i < results->count; i++) {
    require(memcmp(targets[i], results->data[i], results->sizes[i]) == 0,
            "a second run, in place, gives other bits");
    if (partners[i] < 0) free(targets[i]);
  }
  for (size_t i = 0; i < given->count; i++) {
    require(partners || memcmp(arguments[i], given->data[i], given->sizes[i]) == 0,
            "an argument was written");
    free(arguments[i]);
  }
  free(workspace);
}

int main(void) {
  static Arrays arguments, results;
  static int64_t partners[MOST_ARRAYS];
  for (int index = 0; ungetc(getchar(), stdin) != EOF; index++) {
    size_t workspace_bytes = (size_t)read_number();
    read_count(&arguments);
    for (size_t i = 0; i < arguments.count; i++) {
      size_t size = arguments.sizes[i] = (size_t)read_number();
      arguments.data[i] = garbage(size);
      require(fread(arguments.data[i], 1, size, stdin) == size, "the input ends too soon");
    }
    read_count(&results);
    for (size_t i = 0; i < results.count; i++) {
      results.sizes[i] = (size_t)read_number();
      results.data[i] = garbage(results.sizes[i]);
      partners[i] = read_number();
    }
    run_once(index, workspace_bytes, &arguments, &results, NULL);
    run_once(index, workspace_bytes, &arguments, &results, partners);
    putchar('+');
    for (size_t i = 0; i < results.count; i++) fwrite(results.data[i], 1, results.sizes[i], stdout);
    fflush(stdout);
  }
  return 0;
}

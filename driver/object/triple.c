#include "driver/object/triple.h"

typedef struct {
  const char *spelling, *meaning;
} Spelling;

static const Spelling processors[] = {
    {"amd64", "x86_64"}, {"i386", "i686"},     {"i486", "i686"},
    {"i586", "i686"},    {"arm64", "aarch64"}, {"armv7", "arm"},
    {"armv7a", "arm"},   {"armv7l", "arm"},    {"ppc64le", "powerpc64le"},
};

// The first that a triple holds is its system.
static const Spelling systems[] = {
    {"-android", "android"}, {"-linux", "linux"},       {"-mingw", "mingw"},
    {"-cygwin", "cygwin"},   {"-windows-gnu", "mingw"}, {"-windows", "msvc"},
    {"-win32", "msvc"},      {"-ios", "ios"},           {"-darwin", "macos"},
    {"-macos", "macos"},     {"-freebsd", "freebsd"},   {"-netbsd", "netbsd"},
    {"-openbsd", "openbsd"}, {"-wasi", "wasi"},         {"-emscripten", "emscripten"},
};

static const char *const abis[] = {"hf", "x32", "ilp32"};

Triple triple_parse(Span text) {
  Triple triple = {span_take(text, span_find_byte(text, '-')), "none", ""};
  for (size_t i = 0; i < COUNT_OF(processors); i++)
    if (span_is(triple.processor, processors[i].spelling))
      triple.processor = span_of(processors[i].meaning);
  for (size_t i = COUNT_OF(systems); i--;)
    if (span_contains(text, span_of(systems[i].spelling))) triple.system = systems[i].meaning;
  for (size_t i = 0; i < COUNT_OF(abis); i++)
    if (span_ends_with(text, span_of(abis[i]))) triple.abi = abis[i];
  return triple;
}

static bool is_for(Triple triple, const char *system) { return strcmp(triple.system, system) == 0; }

bool triples_agree(Triple a, Triple b) {
  return span_equal(a.processor, b.processor) && is_for(a, b.system) && strcmp(a.abi, b.abi) == 0;
}

bool triple_is_x86(Triple triple) {
  return span_is(triple.processor, "x86_64") || span_is(triple.processor, "i686");
}

bool triple_is_windows(Triple triple) {
  return is_for(triple, "mingw") || is_for(triple, "msvc") || is_for(triple, "cygwin");
}

const char *triple_gcc_name(Arena *arena, Triple triple) {
  const char *system = is_for(triple, "mingw")            ? "w64-mingw32"
                       : !is_for(triple, "linux")         ? triple.system
                       : span_is(triple.processor, "arm") ? "linux-gnueabi"
                                                          : "linux-gnu";
  return arena_format(arena, "%.*s-%s%s-gcc", SPAN_ARGS(triple.processor), system, triple.abi).data;
}

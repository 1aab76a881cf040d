#include "driver/run.h"

#include "base/io/input.h"
#include "hlo/eval/array.h"
#include "hlo/npy.h"

static const Literal *with_clean_bits(Arena *arena, const Literal *literal) {
  const Shape *shape = literal->shape;
  Array given = {shape->type, shape->dims, (uint8_t *)literal->data, literal->count};
  return literal_view(arena, shape, array_with_clean_bits(arena, given).data);
}

// A file of raw elements takes its type from the parameter, so the count is checked first.
static bool gather_arguments(Arena *arena, const HloModule *module, const RunOptions *options,
                             RunRequest *request) {
  Shapes wanted = hlo_run_parameters(arena, module);
  size_t first_file = options->arrays.count, count = first_file + options->paths.count;
  bool makes_up = options->makes_up_the_rest && count < wanted.count;
  if (!makes_up && !hlo_run_takes(arena, module, count)) return false;
  const Literal **arguments = NEW_ARRAY(arena, const Literal *, count);
  Location *origins = NEW_ARRAY(arena, Location, wanted.count);
  for (size_t i = 0; i < first_file; i++)
    arguments[i] = with_clean_bits(arena, options->arrays.items[i]);
  bool all_read = true;
  for (size_t i = first_file; i < count; i++) {
    const Source *source = input_open(arena, options->paths.items[i - first_file]);
    origins[i] = location_of_file(source);
    arguments[i] = source ? npy_read(arena, source, wanted.items[i]->type) : NULL;
    all_read = all_read && arguments[i];
  }
  request->arguments = (Literals){arguments, count};
  request->origins = origins;
  return all_read && hlo_add_random_arguments(arena, module, request->seed, &request->arguments);
}

bool driver_run(Arena *arena, HloModule *module, const RunOptions *options, Literals *results) {
  RunRequest request = {.seed = options->has_seed ? options->seed : seed_draw()};
  return driver_make_runnable(module, options->checks, "run") &&
         gather_arguments(arena, module, options, &request) &&
         hlo_run(arena, module, request, results);
}

bool driver_make_up_arguments(Arena *arena, const HloModule *module, uint64_t seed,
                              Literals *arguments) {
  *arguments = (Literals){0};
  return hlo_add_random_arguments(arena, module, seed, arguments);
}

// The public functions that run modules.
#include "tfprep/run.h"

#include "api/hlo.h"

struct tfp_arrays {
  Arena *arena;
  tfp_array *items;
  size_t count;
};

size_t tfp_arrays_count(const tfp_arrays *arrays) { return arrays->count; }
const tfp_array *tfp_arrays_items(const tfp_arrays *arrays) { return arrays->items; }

void tfp_arrays_free(tfp_arrays *arrays) {
  if (arrays) arena_free(arrays->arena);
}

uint64_t tfp_random_seed(void) { return seed_draw(); }

tfp_arrays *api_arrays(Arena *arena, Literals literals) {
  tfp_arrays *arrays = NEW(arena, tfp_arrays);
  *arrays = (tfp_arrays){arena, NEW_ARRAY(arena, tfp_array, literals.count), literals.count};
  for (size_t i = 0; i < literals.count; i++) {
    const Literal *literal = literals.items[i];
    Ints dims = ints_copy(arena, literal->shape->dims);
    size_t size = literal_byte_size(literal);
    arrays->items[i] = (tfp_array){type_name(literal->shape->type), dims.count, dims.items,
                                   arena_copy(arena, literal->data, size), size};
  }
  return arrays;
}

// TYPE_INVALID after reporting.
static ElementType named_type(Context *context, const char *name) {
  ElementType type = type_from_name(span_of(name));
  if (type_is(type, KIND_ARRAY)) return type;
  report_usage(context, "%s is not the type of an array", quoted(context, span_of(name)));
  return TYPE_INVALID;
}

// NULL after reporting.
static const Literal *literal_of(Arena *arena, const tfp_array *array) {
  Context *context = arena_context(arena);
  ElementType type = named_type(context, array->type);
  if (!type) return NULL;
  Ints dims = {array->dimensions, array->rank};
  const Shape *shape = shape_array(arena, type, dims);
  int64_t size = ints_product(dims) < 0 ? -1 : shape_byte_size(shape);
  if (size < 0 || (uint64_t)size != array->size) {
    report_usage(context, "an array of %s with the dimensions %s cannot have %zu bytes",
                 array->type, ints_string(arena, dims), array->size);
    return NULL;
  }
  return literal_view(arena, shape, array->data);
}

static tfp_arrays *run(ApiCall *call, HloModule *module, const tfp_array *given, size_t count,
                       tfp_run_options options) {
  Arena *scratch = api_scratch_arena(call);
  const Literal **arguments = NEW_ARRAY(scratch, const Literal *, count);
  for (size_t i = 0; i < count; i++)
    if (!(arguments[i] = literal_of(scratch, &given[i]))) return NULL;
  RunOptions chosen = {
      .arrays = {arguments, count},
      .has_seed = options.has_seed,
      .seed = options.seed,
      .checks = {api_verify_options(call->context, NULL), options.zero_elided},
  };
  chosen.checks.verify.allow_mixed_precision = options.allow_mixed_precision;
  Literals results;
  if (!driver_run(scratch, module, &chosen, &results)) return NULL;
  return api_arrays(api_result_arena(call), results);
}

tfp_status tfp_hlo_run(tfp_hlo_module *module, const tfp_array *arguments, size_t count,
                       const tfp_run_options *options, tfp_arrays **results) {
  *results = NULL;
  API_BEGIN(call, arena_context(module->module->arena));
  *results =
      run(&call, module->module, arguments, count, options ? *options : (tfp_run_options){0});
  return api_end(&call);
}

tfp_status tfp_hlo_random_arguments(const tfp_hlo_module *module, uint64_t seed,
                                    tfp_arrays **arguments) {
  *arguments = NULL;
  API_BEGIN(call, arena_context(module->module->arena));
  Literals made;
  if (driver_make_up_arguments(api_scratch_arena(&call), module->module, seed, &made))
    *arguments = api_arrays(api_result_arena(&call), made);
  return api_end(&call);
}

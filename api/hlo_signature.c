// The public functions that describe a module's parameters and result.
#include "api/hlo.h"
#include "hlo/serial/value.h"
#include "hlo/signature.h"

// It holds copies, so that it outlives its module. Each name ends in a NUL.
struct tfp_hlo_signature {
  Arena *arena;
  HloSignature own;
};

// The public type is never defined: a pointer to it is a pointer to a Shape.
static const Shape *shape_of(const tfp_hlo_shape *shape) { return (const Shape *)shape; }
static const tfp_hlo_shape *handle_of(const Shape *shape) { return (const tfp_hlo_shape *)shape; }

// By way of its proto, which is a deep copy. The loaders have accepted the shape already.
static const Shape *copy_shape(Arena *arena, const Shape *shape) {
  Buffer wire = {.arena = arena};
  const char *problem;
  shape_write(&wire, shape);
  return shape_read(arena, buffer_span(&wire), &problem);
}

static tfp_hlo_signature *copy_signature(Arena *arena, HloSignature from) {
  size_t count = from.shape.parameters.count;
  const Shape **shapes = NEW_ARRAY(arena, const Shape *, count);
  Span *names = NEW_ARRAY(arena, Span, count);
  for (size_t i = 0; i < count; i++) {
    shapes[i] = copy_shape(arena, from.shape.parameters.items[i]);
    names[i] = arena_copy_span(arena, from.parameter_names[i]);
  }
  tfp_hlo_signature *signature = NEW(arena, tfp_hlo_signature);
  ProgramShape shape = {{shapes, count}, copy_shape(arena, from.shape.result)};
  *signature = (tfp_hlo_signature){arena, {arena_copy_span(arena, from.module_name), shape, names}};
  return signature;
}

tfp_status tfp_hlo_signature_of(const tfp_hlo_module *module, tfp_hlo_signature **signature) {
  *signature = NULL;
  API_BEGIN(call, arena_context(module->module->arena));
  *signature = copy_signature(api_result_arena(&call), hlo_signature(module->module));
  return api_end(&call);
}

tfp_status tfp_hlo_signature_parse(tfp_context *context, const char *name, const void *data,
                                   size_t size, tfp_form form, tfp_hlo_signature **signature) {
  *signature = NULL;
  API_BEGIN(call, context);
  Arena *scratch = api_scratch_arena(&call);
  HloForm chosen;
  HloSignature found;
  if (api_hlo_form(context, form, &chosen) &&
      hlo_load_signature(scratch, api_copy_input(scratch, name, data, size), chosen, &found))
    *signature = copy_signature(api_result_arena(&call), found);
  return api_end(&call);
}

void tfp_hlo_signature_free(tfp_hlo_signature *signature) {
  if (signature) arena_free(signature->arena);
}

tfp_status tfp_hlo_signature_json(const tfp_hlo_signature *signature, tfp_buffer **buffer) {
  *buffer = NULL;
  API_BEGIN(call, arena_context(signature->arena));
  Buffer json = {.arena = api_scratch_arena(&call)};
  hlo_signature_print_json(&json, &signature->own);
  *buffer = api_buffer_of_span(&call, buffer_span(&json));
  return api_end(&call);
}

size_t tfp_hlo_parameter_count(const tfp_hlo_signature *signature) {
  return signature->own.shape.parameters.count;
}

const char *tfp_hlo_parameter_name(const tfp_hlo_signature *signature, size_t index) {
  return index < tfp_hlo_parameter_count(signature) ? signature->own.parameter_names[index].data
                                                    : NULL;
}

const tfp_hlo_shape *tfp_hlo_parameter_shape(const tfp_hlo_signature *signature, size_t index) {
  Shapes shapes = signature->own.shape.parameters;
  return index < shapes.count ? handle_of(shapes.items[index]) : NULL;
}

const tfp_hlo_shape *tfp_hlo_result_shape(const tfp_hlo_signature *signature) {
  return handle_of(signature->own.shape.result);
}

const char *tfp_hlo_shape_type(const tfp_hlo_shape *shape) {
  return type_name(shape_of(shape)->type);
}

size_t tfp_hlo_shape_rank(const tfp_hlo_shape *shape) { return shape_rank(shape_of(shape)); }

int64_t tfp_hlo_shape_dimension(const tfp_hlo_shape *shape, size_t index) {
  Ints dims = shape_of(shape)->dims;
  return index < dims.count && dims.items[index] != UNBOUNDED_SIZE ? dims.items[index] : -1;
}

int64_t tfp_hlo_shape_byte_size(const tfp_hlo_shape *shape) {
  return shape_byte_size(shape_of(shape));
}

const tfp_hlo_shape *tfp_hlo_shape_element(const tfp_hlo_shape *shape, size_t index) {
  const Shape *tuple = shape_of(shape);
  return index < tuple->element_count ? handle_of(tuple->elements[index]) : NULL;
}

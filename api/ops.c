// The public functions about the ops that lower.
#include "tfprep/ops.h"

#include "api/call.h"
#include "proto/schema/tf_op.pb-c.h"
#include "tf2xla/ops/kernel_list.h"

tfp_status tfp_ops_list(tfp_context *context, tfp_form form, tfp_buffer **list) {
  *list = NULL;
  API_BEGIN(call, context);
  *list = api_buffer_of_message(&call, &tf__kernel_list__descriptor,
                                kernel_list(api_scratch_arena(&call)), form);
  return api_end(&call);
}

tfp_status tfp_kernel_allow_type(tfp_context *context, const void *data, size_t size,
                                 const char *constraint, int type, tfp_form form,
                                 tfp_buffer **kernel) {
  *kernel = NULL;
  API_BEGIN(call, context);
  Arena *arena = api_scratch_arena(&call);
  const Source *source = api_copy_input(arena, NULL, data, size);
  ProtoFile file;
  if (!data_type_is_known(data_type_base(type))) {
    report_usage(context, "no DataType has the number %d", type);
  } else if (proto_read(arena, source, source->bytes, &tf__kernel_def__descriptor, PROTO_DETECT,
                        &file)) {
    Tf__KernelDef *definition = proto_unpack(arena, file.type, file.wire);
    kernel_allow_type(arena, definition, constraint, type);
    *kernel = api_buffer_of_message(&call, file.type, proto_pack(arena, definition), form);
  }
  return api_end(&call);
}

// The ops that lower. See tfprep/context.h for who owns what.
#ifndef TFPREP_OPS_H
#define TFPREP_OPS_H

#include "tfprep/context.h"

#ifdef __cplusplus
extern "C" {
#endif

// A TensorFlow KernelList, with a kernel for each op and a constraint for each of its type attrs.
tfp_status tfp_ops_list(tfp_context *context, tfp_form form, tfp_buffer **list);

// Gives the KernelDef in `data`, binary or text, with `type` (a TensorFlow DataType's number) added
// to the types that its constraint of this name allows. The constraint is made if there is none.
tfp_status tfp_kernel_allow_type(tfp_context *context, const void *data, size_t size,
                                 const char *constraint, int type, tfp_form form,
                                 tfp_buffer **kernel);

#ifdef __cplusplus
}
#endif

#endif

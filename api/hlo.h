// What the public HLO functions share.
#ifndef TFPREP_API_HLO_H
#define TFPREP_API_HLO_H

#include "api/call.h"
#include "driver/run.h"
#include "tfprep/run.h"

// The modules of one input share its arena, which is freed with the last of them.
struct tfp_hlo_module {
  HloModule *module;
  const char *name;
  size_t *sharers;
};

// A handle for a module that has its arena to itself. NULL for NULL.
tfp_hlo_module *api_hlo_handle(HloModule *module);

// A list in `arena`, with copies of the arrays.
tfp_arrays *api_arrays(Arena *arena, Literals literals);

// `given` may be NULL.
HloVerifyOptions api_verify_options(const Context *context, const tfp_hlo_verify_options *given);

// Each returns false or NULL after reporting.
bool api_hlo_form(Context *context, tfp_form form, HloForm *result);
bool api_hlo_write_options(Context *context, const tfp_hlo_write_options *given,
                           HloWriteOptions *options);
// `source` may be NULL, if opening it failed.
HloGroup *api_hlo_load(Arena *arena, const Source *source, const tfp_hlo_load_options *given,
                       bool verifies);

#endif

// HLO modules: loading, verifying, writing, signatures, fragments and groups. See tfprep/context.h
// for who owns what. A pointer to options may be NULL, which is the same as all zeros.
#ifndef TFPREP_HLO_H
#define TFPREP_HLO_H

#include <stdint.h>

#include "tfprep/context.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tfp_hlo_module tfp_hlo_module;
typedef struct tfp_hlo_group tfp_hlo_group;
typedef struct tfp_hlo_signature tfp_hlo_signature;
typedef struct tfp_hlo_shape tfp_hlo_shape;

// What the verifier checks collectives and shardings against. A count of 0 keeps the module's own.
typedef struct {
  int64_t replica_count, partition_count;
} tfp_hlo_config;

typedef struct {
  int layout_sensitive;
  int allow_mixed_precision;
} tfp_hlo_verify_options;

typedef struct {
  tfp_form form;
  const tfp_hlo_config *configs; // NULL, or one for each module.
  size_t config_count;
  // Called for each module, after `configs` is applied and before the module is verified.
  void (*edit_config)(tfp_hlo_config *config, void *state);
  void *state;
  tfp_hlo_verify_options verify;
} tfp_hlo_load_options;

// Each reads one module: HLO text, an HloProto, HloModuleProto or HloSnapshot in either form, or a
// portable artifact of StableHLO.
// `path` is "-" for standard input. A file is mapped, and must not change while the module lives.
// `name`, which may be NULL, is what diagnostics call the bytes.
tfp_status tfp_hlo_load(tfp_context *context, const char *path, const tfp_hlo_load_options *options,
                        tfp_hlo_module **module);
tfp_status tfp_hlo_parse(tfp_context *context, const char *name, const void *data, size_t size,
                         const tfp_hlo_load_options *options, tfp_hlo_module **module);
// The same without verifying.
tfp_status tfp_hlo_load_unverified(tfp_context *context, const char *path,
                                   const tfp_hlo_load_options *options, tfp_hlo_module **module);
tfp_status tfp_hlo_parse_unverified(tfp_context *context, const char *name, const void *data,
                                    size_t size, const tfp_hlo_load_options *options,
                                    tfp_hlo_module **module);
void tfp_hlo_free(tfp_hlo_module *module);

// A module that is refused stays as it is.
tfp_status tfp_hlo_verify(const tfp_hlo_module *module, const tfp_hlo_verify_options *options);

// The name lasts as long as the module.
const char *tfp_hlo_name(const tfp_hlo_module *module);
tfp_hlo_config tfp_hlo_get_config(const tfp_hlo_module *module);

// Replaces the binary BufferAssignmentProto that is written with the module as an HloProto. NULL
// removes it. One that came with the input is kept until then.
tfp_status tfp_hlo_set_buffer_assignment(tfp_hlo_module *module, const void *data, size_t size);

typedef enum { TFP_WRAP_PROTO = 0, TFP_WRAP_MODULE = 1, TFP_WRAP_SNAPSHOT = 2 } tfp_hlo_wrapper;

// `portable` and `zero_elided`, which act as the commands' options do, edit the module itself.
typedef struct {
  tfp_form form;
  tfp_hlo_wrapper wrapper;
  int portable;
  int zero_elided;
} tfp_hlo_write_options;

tfp_status tfp_hlo_write(tfp_hlo_module *module, const tfp_hlo_write_options *options,
                         tfp_buffer **buffer);
// The same, but as in `hlo convert`, a proto that would mean something else gets only a warning.
tfp_status tfp_hlo_convert(tfp_hlo_module *module, const tfp_hlo_write_options *options,
                           tfp_buffer **buffer);
// The same as text, with the values of large constants left out. The module keeps them.
tfp_status tfp_hlo_write_elided(tfp_hlo_module *module, const tfp_hlo_write_options *options,
                                tfp_buffer **buffer);

// Verifies the module, and gives what `hlo stats --json` writes.
tfp_status tfp_hlo_stats_json(const tfp_hlo_module *module, const tfp_hlo_verify_options *options,
                              tfp_buffer **buffer);

// Signatures: the entry computation's parameters and result. A proto needs only its program shape.

tfp_status tfp_hlo_signature_of(const tfp_hlo_module *module, tfp_hlo_signature **signature);
tfp_status tfp_hlo_signature_parse(tfp_context *context, const char *name, const void *data,
                                   size_t size, tfp_form form, tfp_hlo_signature **signature);
void tfp_hlo_signature_free(tfp_hlo_signature *signature);
tfp_status tfp_hlo_signature_json(const tfp_hlo_signature *signature, tfp_buffer **buffer);

// Names and shapes last as long as the signature. An index that is too large gives NULL.
size_t tfp_hlo_parameter_count(const tfp_hlo_signature *signature);
const char *tfp_hlo_parameter_name(const tfp_hlo_signature *signature, size_t index);
const tfp_hlo_shape *tfp_hlo_parameter_shape(const tfp_hlo_signature *signature, size_t index);
const tfp_hlo_shape *tfp_hlo_result_shape(const tfp_hlo_signature *signature);

// Such as "f32", "tuple" or "token".
const char *tfp_hlo_shape_type(const tfp_hlo_shape *shape);
size_t tfp_hlo_shape_rank(const tfp_hlo_shape *shape);
// A dynamic dimension's bound; -1 if it has none, or if there is no such dimension.
int64_t tfp_hlo_shape_dimension(const tfp_hlo_shape *shape, size_t index);
// Held densely, a whole byte for each element of a narrower type; -1 if it has no bound.
int64_t tfp_hlo_shape_byte_size(const tfp_hlo_shape *shape);
// A tuple's element, or NULL if there are not that many.
const tfp_hlo_shape *tfp_hlo_shape_element(const tfp_hlo_shape *shape, size_t index);

// Fragments, and the protos that they are written as.
typedef enum {
  TFP_FRAGMENT_SHAPE = 0,                // ShapeProto
  TFP_FRAGMENT_SHARDING = 1,             // OpSharding
  TFP_FRAGMENT_WINDOW = 2,               // Window
  TFP_FRAGMENT_CONV_DIMS = 3,            // ConvolutionDimensionNumbers
  TFP_FRAGMENT_PADDING = 4,              // PaddingConfig
  TFP_FRAGMENT_REPLICA_GROUPS = 5,       // CollectiveDeviceListProto
  TFP_FRAGMENT_FRONTEND_ATTRIBUTES = 6,  // FrontendAttributes
  TFP_FRAGMENT_PARAMETER_REPLICATION = 7 // ParameterReplication
} tfp_hlo_fragment;

// Parses all of `text`, and writes it in `form`; TFP_FORM_HLO is its canonical text.
tfp_status tfp_hlo_parse_fragment(tfp_context *context, tfp_hlo_fragment kind, const char *text,
                                  size_t size, tfp_form form, tfp_buffer **buffer);

// Removes a logger's prefix, such as "I0521 12:04:45.883483 1509 service.cc:186] ", from each line.
// Loading does this by itself.
tfp_status tfp_hlo_strip_log_prefixes(tfp_context *context, const char *text, size_t size,
                                      tfp_buffer **buffer);

// Groups. A group owns its modules: one that is handed to it is no longer the caller's to free,
// unless the call fails.

// A NULL `name` takes the first module's. `count` may be 0.
tfp_status tfp_hlo_group_new(tfp_context *context, const char *name, tfp_hlo_module *const *modules,
                             size_t count, tfp_hlo_group **group);
// Reads an HloModuleGroupProto, or text with any number of modules, and verifies each.
tfp_status tfp_hlo_group_parse(tfp_context *context, const char *name, const void *data,
                               size_t size, const tfp_hlo_load_options *options,
                               tfp_hlo_group **group);
tfp_status tfp_hlo_group_parse_unverified(tfp_context *context, const char *name, const void *data,
                                          size_t size, const tfp_hlo_load_options *options,
                                          tfp_hlo_group **group);
void tfp_hlo_group_free(tfp_hlo_group *group);

tfp_status tfp_hlo_group_append(tfp_hlo_group *group, tfp_hlo_module *module);
const char *tfp_hlo_group_name(const tfp_hlo_group *group);
size_t tfp_hlo_group_size(const tfp_hlo_group *group);
// It stays the group's. NULL if there are not that many.
tfp_hlo_module *tfp_hlo_group_module(const tfp_hlo_group *group, size_t index);
// Hands all modules over, in order, and leaves the group empty. `modules` has room for them.
void tfp_hlo_group_take(tfp_hlo_group *group, tfp_hlo_module **modules);

// As text, or as an HloModuleGroupProto. A group with no name or no modules is refused.
tfp_status tfp_hlo_group_write(tfp_hlo_group *group, const tfp_hlo_write_options *options,
                               tfp_buffer **buffer);

#ifdef __cplusplus
}
#endif

#endif

#include "driver/context.h"

#include "proto/kind.h"

static const InputAdvice advice = {
    .by_kind =
        {
            [KIND_CONFIG] = "`tfprep validate` takes it, and the graph commands after -c",
            [KIND_GRAPH] = "`tfprep lower` and the other graph commands take it as GRAPH",
            [KIND_META_GRAPH] = "`tfprep lower` and `tfprep freeze` take it as GRAPH",
            [KIND_SAVED_MODEL] = "`tfprep lower` and `tfprep freeze` take its folder",
            [KIND_OP_LIST] = "the graph commands take it after --op-defs",
            [KIND_HLO] = "`tfprep hlo verify` and the other hlo commands take it",
            [KIND_NPY] = "`tfprep hlo run` takes it after the module",
            [KIND_CHECKPOINT] = "`tfprep freeze GRAPH` takes the files' prefix after --checkpoint",
            [KIND_ONNX] = "give the SavedModel or graph that it was converted from",
        },
    .unknown_field = "if a newer TensorFlow wrote it, --ignore-unknown-fields skips it",
};

Context *driver_context_new(void) {
  Context *context = context_new();
  if (context) context->input_advice = &advice;
  return context;
}

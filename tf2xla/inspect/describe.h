// Tensors and nodes, described one by one.
#ifndef TFPREP_TF2XLA_INSPECT_DESCRIBE_H
#define TFPREP_TF2XLA_INSPECT_DESCRIBE_H

#include "tf2xla/model.h"

// "f32[?,4]", with "?" for an unknown type and "[...]" for an unknown rank.
void describe_tensor(Buffer *out, DataType type, TensorShape shape);

// The JSON members "type" and "shape", with null for what is unknown.
void describe_tensor_json(Buffer *out, DataType type, TensorShape shape);

// The nodes whose names match a shell pattern, or contain its text, each with its
// op, inputs and outputs. If the model has a Config it is lowered to find the shapes, which uses it
// up.
void describe_nodes(Model *model, int64_t batch, const char *pattern, bool as_json, Buffer *out);

#endif

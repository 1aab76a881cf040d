// Lowers library functions, in place or as calls.
#ifndef TFPREP_TF2XLA_OPS_FUNCTION_H
#define TFPREP_TF2XLA_OPS_FUNCTION_H

#include "tf2xla/rule/datums.h"

// A function with its attrs chosen.
typedef struct Instance Instance;

// From a NameAttrList, or from an attr that holds one.
Instance *instance_named(Lowering *op, Span name_and_attrs);
Instance *instance_attr(Lowering *op, const char *name);

// Lowers the body into the current computation, and returns its results. It changes the resources
// among `arguments` in place.
Datums instance_inline(Lowering *op, Instance *instance, Datums arguments);

// Lowers the node as a call on all its inputs. Calls whose arguments have the same shapes, and the
// same values where the body needed those, share one computation.
void instance_call(Lowering *op, Instance *instance);

// Whether a result is, by the look of the graph alone, the argument at the same position.
bool instance_keeps_argument(Lowering *op, Instance *instance, size_t index);

// The rule of a node whose op is a function's name.
extern const LoweringRule function_rule;
extern const BoundedRule bounded_function_rule;

#endif

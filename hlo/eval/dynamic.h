// Dynamic dimensions. An array is held at its bounds, with the sizes that are in use beside it, and
// the handlers for the opcodes know nothing of them.
#ifndef TFPREP_HLO_EVAL_DYNAMIC_H
#define TFPREP_HLO_EVAL_DYNAMIC_H

#include "hlo/eval/ops/handlers.h"

// Whether any operand is only partly in use.
bool step_is_dynamic(const Step *step);

// As eval_static, for such a step.
bool eval_dynamic(Step *step, const EvalHandler *handler);

#endif

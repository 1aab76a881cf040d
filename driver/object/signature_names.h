// The names and the order that `saved_model_cli aot_compile_cpu` gives a signature's arrays.
#ifndef TFPREP_DRIVER_OBJECT_SIGNATURE_NAMES_H
#define TFPREP_DRIVER_OBJECT_SIGNATURE_NAMES_H

#include "aot/ports.h"
#include "driver/lower.h"

// Changes how the C++ class shows the ports of a model that was read with these options. Returns
// false after reporting.
bool name_ports_by_signature(const LoweredModel *lowered, const ModelOptions *reading,
                             Ports *ports);

#endif

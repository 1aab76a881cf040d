// tensorflow::int32 and the like, for code that was written for tfcompile.
#include <tensorflow/compiler/tf2xla/xla_compiled_cpu_function.h>

// tfcompile's C++ class, over the C function of a compiled model.
#ifndef TFPREP_AOT_CPP_CLASS_H
#define TFPREP_AOT_CPP_CLASS_H

#include "aot/c/interface.h"

// The text of xla_compiled_cpu_function.h, which the build embeds.
extern const Span cpp_base_class;

bool is_c_identifier(Span text);

// Whether this is identifiers joined by "::", with or without one in front.
bool is_cpp_class_name(Span name);

// A C identifier that no other class's name gives.
const char *identifier_of_cpp_class(Arena *arena, Span name);

// For the end of the header: the base class, and the class that the options name.
void append_cpp_class(Buffer *out, const CompiledModel *model);

#endif

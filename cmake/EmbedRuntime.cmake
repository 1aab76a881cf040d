# cmake -DROOT=DIR -DOUTPUT=FILE -P EmbedRuntime.cmake writes the runtime's headers, and the base of
# the C++ classes, as C data.

file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/aot/runtime/*.h)
set(arrays "")
set(rows "")
set(base_class aot/cpp/xla_compiled_cpu_function.h)
foreach(path ${paths} ${base_class})
  string(MAKE_C_IDENTIFIER ${path} name)
  file(READ ${ROOT}/${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${name}[] = {${bytes}};\n")
  set(span "{(const char *)${name}, sizeof ${name}}")
  if(path STREQUAL base_class)
    string(APPEND arrays "const Span cpp_base_class = ${span};\n")
  else()
    string(APPEND rows "    {\"${path}\", ${span}},\n")
  endif()
endforeach()
file(WRITE ${OUTPUT} "#include \"aot/c/runtime.h\"\n#include \"aot/cpp/class.h\"\n\n${arrays}\n"
  "const RuntimeFile runtime_files[] = {\n${rows}    {0},\n};\n")

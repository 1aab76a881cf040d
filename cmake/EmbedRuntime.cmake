# cmake -DROOT=DIR -DOUTPUT=FILE -P EmbedRuntime.cmake writes the runtime's headers as C data.

file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/aot/runtime/*.h)
set(arrays "")
set(rows "")
foreach(path ${paths})
  string(MAKE_C_IDENTIFIER ${path} name)
  file(READ ${ROOT}/${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char ${name}[] = {${bytes}};\n")
  string(APPEND rows "    {\"${path}\", {(const char *)${name}, sizeof ${name}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"aot/c/runtime.h\"\n\n${arrays}\n"
  "const RuntimeFile runtime_files[] = {\n${rows}    {0},\n};\n")

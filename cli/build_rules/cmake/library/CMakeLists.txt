# The library of one call of tfprep_add_library, whose variables this reads.
cmake_policy(VERSION 3.20)
if(NOT CMAKE_C_COMPILER_LOADED)
  # A toolchain that describes only C++ means the same processor for C.
  string(REGEX REPLACE "clang\\+\\+([^/]*)$" "clang\\1" sibling "${CMAKE_CXX_COMPILER}")
  string(REGEX REPLACE "([gc])\\+\\+([^/]*)$" "\\1cc\\2" sibling "${sibling}")
  if(CMAKE_CROSSCOMPILING AND NOT CMAKE_C_COMPILER AND NOT sibling STREQUAL CMAKE_CXX_COMPILER
      AND EXISTS "${sibling}")
    set(CMAKE_C_COMPILER "${sibling}")
  endif()
  foreach(setting TARGET EXTERNAL_TOOLCHAIN)
    if(CMAKE_CXX_COMPILER_${setting} AND NOT CMAKE_C_COMPILER_${setting})
      set(CMAKE_C_COMPILER_${setting} "${CMAKE_CXX_COMPILER_${setting}}")
    endif()
  endforeach()
  string(REGEX MATCHALL " (-m[^ ]+|--target=[^ ]+|--sysroot=[^ ]+)" machine " ${CMAKE_CXX_FLAGS}")
  list(FILTER machine EXCLUDE REGEX "^ -mllvm$")
  list(JOIN machine "" machine)
  string(APPEND CMAKE_C_FLAGS_INIT "${machine}")
  enable_language(C)
endif()

set_source_files_properties("${stem}.c" PROPERTIES GENERATED ON)
add_library(${name} STATIC "${stem}.c")
add_dependencies(${name} ${name}_sources)
# The assembler also finds the weights by this.
target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${arg_OUTPUT_DIRECTORY}>")

# The source includes itself, which a unity build would break. Link-time optimisation would put off
# including the weights until the link, which has no include path.
set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS ON UNITY_BUILD OFF
  INTERPROCEDURAL_OPTIMIZATION OFF C_CLANG_TIDY "" C_CPPCHECK "" C_INCLUDE_WHAT_YOU_USE "")
if(NOT DEFINED CMAKE_ARCHIVE_OUTPUT_DIRECTORY)
  set_target_properties(${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${caller_folder}")
endif()
get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(has_shared_libraries AND NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

# These come after the project's flags, and so prevail.
if(MSVC)
  string(REGEX REPLACE "[-/]RTC[1csu]+" "" CMAKE_C_FLAGS_DEBUG "${CMAKE_C_FLAGS_DEBUG}")
  target_compile_options(${name} PRIVATE "SHELL:/O2 /fp:precise /w")
elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
  target_compile_options(${name} PRIVATE "SHELL:-O2 -fno-fast-math -fno-lto -w")
endif()
if(NOT MSVC)
  target_link_libraries(${name} PUBLIC m)
endif()

if(";${arg_OPTIONS};" MATCHES ";--threads[;=]0*([2-9]|[1-9][0-9]+);")
  find_package(OpenMP REQUIRED COMPONENTS C)
  # By its files, since the imported target is not known outside this folder.
  target_compile_options(${name} PRIVATE "SHELL:${OpenMP_C_FLAGS}")
  target_link_libraries(${name} PUBLIC ${OpenMP_C_LIBRARIES})
endif()

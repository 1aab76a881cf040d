cmake_minimum_required(VERSION 3.20)
project(tfprep VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Turns a TensorFlow model into a C function that needs no runtime")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(TFPREP_TESTS "Build the tests" ${is_top_level})
option(TFPREP_INSTALL "Add the install rules" ${is_top_level})
option(TFPREP_WERROR "Treat warnings as errors" OFF)
option(TFPREP_SANITIZE "Build with ASan and UBSan" OFF)

if(is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

include(cmake/Layers.cmake)

tfprep_layer(base)
add_subdirectory(proto)
tfprep_layer(graph base proto)
tfprep_layer(hlo base proto)
tfprep_layer(tf2xla graph hlo)
tfprep_layer(aot hlo)
file(GLOB_RECURSE runtime_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/aot/runtime/*.h)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedRuntime.cmake)
set(embedded ${PROJECT_BINARY_DIR}/runtime_files.c)
add_custom_command(OUTPUT ${embedded} VERBATIM
  DEPENDS ${embed} ${runtime_headers} aot/cpp/xla_compiled_cpu_function.h
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${embedded} -P ${embed})
target_sources(tfprep_aot PRIVATE ${embedded})
tfprep_layer(driver tf2xla aot)
tfprep_layer(api driver)
set_target_properties(tfprep_api PROPERTIES C_VISIBILITY_PRESET default)
# After a longjmp, a public function touches none of the variables that GCC warns of.
target_compile_options(tfprep_api PRIVATE $<$<C_COMPILER_ID:GNU>:-Wno-clobbered>)

# Every internal name is open to the program and the tests, which link this archive.
set(layers base proto graph hlo tf2xla aot driver api)
list(TRANSFORM layers PREPEND tfprep_)
add_library(tfprep_library STATIC)
set_target_properties(tfprep_library PROPERTIES OUTPUT_NAME tfprep)
target_link_libraries(tfprep_library PUBLIC ${layers})

tfprep_layer(cli driver)
add_executable(tfprep)
target_link_libraries(tfprep PRIVATE tfprep_cli tfprep_library)

include(cmake/Libraries.cmake)
if(TFPREP_INSTALL)
  include(cmake/Install.cmake)
endif()
if(TFPREP_INSTALL AND is_top_level)
  include(cmake/Packages.cmake)
endif()

if(TFPREP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# FOLDER/NAME_test.c is a cmocka program; each testdata/golden/**/*.t is a command-line case.

find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.c)
add_library(tfprep_test_support STATIC ${support_sources})
target_link_libraries(tfprep_test_support PUBLIC tfprep_library ${CMOCKA_LIBRARY})
target_compile_definitions(tfprep_test_support PUBLIC TESTDATA="${PROJECT_SOURCE_DIR}/testdata")

# How tests build generated code: for this processor where it has wider vectors, to cover those.
set(test_cc "${CMAKE_C_COMPILER} -O0")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  string(APPEND test_cc " -march=native")
endif()
if(TFPREP_SANITIZE)
  string(APPEND test_cc " -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all")
endif()
set_source_files_properties(support/compiled.c PROPERTIES COMPILE_DEFINITIONS "TEST_CC=\"${test_cc}\"")

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
foreach(source ${unit_tests})
  string(REGEX REPLACE "\\.c$" "" name ${source})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tfprep_test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# It puts broken rules in place of the real ones.
target_link_options(ops_coverage_test PRIVATE LINKER:--wrap=rule_find)

# A locale with a decimal comma, which the machine need not have installed.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
add_custom_command(OUTPUT ${locales}/de_DE/LC_NUMERIC VERBATIM
  COMMAND ${CMAKE_COMMAND} -E make_directory ${locales}
  COMMAND localedef -i de_DE -f ISO-8859-15 ${locales}/de_DE)
target_sources(base_number_test PRIVATE ${locales}/de_DE/LC_NUMERIC)
target_compile_definitions(base_number_test PRIVATE LOCALES="${locales}")

set(vector_paths PLAIN WIDE)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(APPEND vector_paths SSE2 AVX2 AVX512)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  list(APPEND vector_paths NEON)
endif()
foreach(path ${vector_paths})
  string(TOLOWER aot_vector_${path} name)
  add_executable(${name} aot/vector_check.c)
  target_link_libraries(${name} PRIVATE tfprep_settings)
  target_compile_definitions(${name} PRIVATE TFP_PATH=TFP_${path})
  target_compile_options(${name} PRIVATE -Wno-psabi)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# Tests and benchmarks build these as they run. They are here to be checked and linted.
add_library(tfprep_callers OBJECT aot/caller.c bench/race/repeat.c)
target_link_libraries(tfprep_callers PRIVATE tfprep_settings)

add_executable(bench_floats bench/floats.c)
target_link_libraries(bench_floats PRIVATE tfprep_library)

add_subdirectory(fuzz)

set(testdata ${PROJECT_SOURCE_DIR}/testdata)
file(GLOB_RECURSE golden_cases CONFIGURE_DEPENDS RELATIVE ${testdata} ${testdata}/golden/*.t)
foreach(case ${golden_cases})
  add_test(NAME ${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/golden ${testdata}/${case})
  set_tests_properties(${case} PROPERTIES ENVIRONMENT TFPREP_BUILD=${PROJECT_BINARY_DIR})
endforeach()

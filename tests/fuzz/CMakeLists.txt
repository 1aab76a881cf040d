# The fuzz targets, which fuzz_replay_test runs in every build, and the libFuzzer program.

option(TFPREP_FUZZ "Build the libFuzzer program, which needs clang" OFF)

set(schemas ${PROJECT_SOURCE_DIR}/proto/schema)
add_custom_command(OUTPUT inputs.pb-c.c inputs.pb-c.h DEPENDS inputs.proto VERBATIM
  COMMAND ${PROTOC_C} -I ${CMAKE_CURRENT_SOURCE_DIR} -I ${schemas} --c_out=.
          ${CMAKE_CURRENT_SOURCE_DIR}/inputs.proto)
set_source_files_properties(inputs.pb-c.c PROPERTIES COMPILE_OPTIONS -w)

add_library(tfprep_fuzz_targets STATIC
  inputs.pb-c.c evaluation.c graphs.c modules.c mutate.c saved.c seeds.c targets.c)
target_link_libraries(tfprep_fuzz_targets PUBLIC tfprep_test_support)
target_link_libraries(fuzz_replay_test PRIVATE tfprep_fuzz_targets)

# Every build compiles this, so that it cannot go stale.
add_library(tfprep_fuzz_entry OBJECT fuzzer.c)
target_link_libraries(tfprep_fuzz_entry PUBLIC tfprep_fuzz_targets)

if(TFPREP_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE tfprep_fuzz_entry -fsanitize=fuzzer)
endif()

# tfprep_add_library(NAME
#                    GRAPH file CONFIG file | SAVED_MODEL folder [CONFIG file]
#                    [BATCH_SIZES n...] [OPTIONS option...] [DEPENDS file-or-target...]
#                    [OUTPUT_DIRECTORY folder] [EXCLUDE_FROM_ALL])
#
# Adds the static library NAME, which has NAME.h on its include path, and sets NAME_SOURCE,
# NAME_HEADER and NAME_WEIGHTS. See build-rules.md in tfprep's documentation.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(tfprep_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg EXCLUDE_FROM_ALL
    "GRAPH;SAVED_MODEL;CONFIG;OUTPUT_DIRECTORY" "BATCH_SIZES;OPTIONS;DEPENDS")
  if(NOT DEFINED arg_OUTPUT_DIRECTORY) # Its users should see no other header there.
    set(arg_OUTPUT_DIRECTORY "${name}_generated")
  endif()
  _tfprep_read_model_arguments(tfprep_add_library)
  if(DEFINED arg_BATCH_SIZES)
    list(JOIN arg_BATCH_SIZES "," sizes)
    list(APPEND arguments --batch "${sizes}")
  endif()
  set(stem "${arg_OUTPUT_DIRECTORY}/${name}")
  set(stamp "${state}/run.stamp")
  file(RELATIVE_PATH depfile_target "${CMAKE_CURRENT_BINARY_DIR}" "${stamp}")
  # Only a run shows whether there is a file of weights, and a byproduct must exist: so an empty
  # one stands in. NAME.c changes whenever the weights do.
  add_custom_command(OUTPUT "${stamp}" DEPFILE "${stamp}.d" DEPENDS "${program}" ${inputs}
    BYPRODUCTS "${stem}.c" "${stem}.h" "${stem}.weights"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${arg_OUTPUT_DIRECTORY}" "${state}"
    COMMAND "${program}" compile ${arguments} -o "${stem}.c" --if-changed
      --depfile "${stamp}.d" --depfile-target "${depfile_target}" --depfile-for ${depfile_reader}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stem}.weights" "${stamp}"
    COMMENT "Generating ${name}.c" VERBATIM)
  add_custom_target(${name}_sources DEPENDS "${stamp}")
  if(CMAKE_GENERATOR MATCHES "Makefiles") # Unlike Ninja, Make does not miss a deleted byproduct.
    add_custom_target(${name}_outputs VERBATIM
      COMMAND test -e "${stem}.c" -a -e "${stem}.h" -a -e "${stem}.weights" || rm -f "${stamp}")
    add_dependencies(${name}_sources ${name}_outputs)
  endif()

  # A function cannot enable C for a project that has only C++, but a folder of its own can.
  set(exclusion "")
  if(arg_EXCLUDE_FROM_ALL)
    set(exclusion EXCLUDE_FROM_ALL)
  endif()
  set(caller_folder "${CMAKE_CURRENT_BINARY_DIR}")
  add_subdirectory("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library" "${state}/library" ${exclusion})

  set(${name}_SOURCE "${stem}.c" PARENT_SCOPE)
  set(${name}_HEADER "${stem}.h" PARENT_SCOPE)
  set(${name}_WEIGHTS "${stem}.weights" PARENT_SCOPE)
endfunction()

cmake_policy(POP)

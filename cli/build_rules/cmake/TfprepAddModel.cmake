# tfprep_add_model(NAME
#                  GRAPH file CONFIG file | SAVED_MODEL folder [CONFIG file]
#                  [BATCH_SIZES n...] [OPTIONS option...] [DEPENDS file-or-target...]
#                  [OUTPUT_DIRECTORY folder] [EXCLUDE_FROM_ALL])
#
# Adds the target NAME, and sets NAME_GRAPH, NAME_CONFIG, NAME_HLO and NAME_SIGNATURE to its files,
# one for each batch size. See build-rules.md in tfprep's documentation.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# The program that runs on the machine that builds, which in a cross build need not be the package's.
function(_tfprep_find_program result)
  set(program "$<TARGET_FILE:tfprep::cli>")
  set(status 0)
  if(CMAKE_CROSSCOMPILING)
    set(status 1)
    get_target_property(is_imported tfprep::cli IMPORTED)
    if(is_imported)
      get_target_property(program tfprep::cli LOCATION)
      execute_process(COMMAND "${program}" --version RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    endif()
  endif()
  if(NOT status EQUAL 0 AND NOT TFPREP_EXECUTABLE)
    find_program(TFPREP_EXECUTABLE tfprep PATHS ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
    if(NOT TFPREP_EXECUTABLE)
      message(FATAL_ERROR "A cross build needs a tfprep that runs here: set TFPREP_EXECUTABLE")
    endif()
  endif()
  if(TFPREP_EXECUTABLE)
    set(program "${TFPREP_EXECUTABLE}")
  endif()
  set(${result} "${program}" PARENT_SCOPE)
endfunction()

# CMake itself would split these, or expand them, before any command saw them.
function(_tfprep_check_path call path)
  string(REGEX REPLACE "\\[[^][]*\\]" "" unpaired "${path}")
  if(path MATCHES ";|\\$\\([A-Za-z0-9_]*\\)" OR unpaired MATCHES "[][]")
    message(FATAL_ERROR "${call} cannot pass the path \"${path}\" through CMake: "
      "it has a semicolon, a $(VARIABLE) or an unpaired square bracket")
  endif()
endfunction()

# One run of tfprep, for tfprep_add_model, whose variables it reads and whose lists it adds to.
# A stamp stands for the run, so that an output that comes out the same can keep its old time.
macro(_tfprep_add_run suffix)
  set(stem "${arg_OUTPUT_DIRECTORY}/${name}${suffix}")
  set(stamp "${state}/run${suffix}.stamp")
  # Relative, so that the depfile need not be able to hold the name of the build folder.
  file(RELATIVE_PATH depfile_target "${CMAKE_CURRENT_BINARY_DIR}" "${stamp}")
  add_custom_command(OUTPUT "${stamp}" DEPFILE "${stamp}.d" DEPENDS "${program}" ${inputs}
    BYPRODUCTS "${stem}.prepared.pb" "${stem}.prepared.config.pbtxt" "${stem}.hlo.pb"
      "${stem}.signature.json"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${arg_OUTPUT_DIRECTORY}" "${state}"
    COMMAND "${program}" lower ${arguments} ${ARGN} -o "${stem}.hlo.pb"
      --prepared-out "${stem}.prepared.pb" --config-out "${stem}.prepared.config.pbtxt"
      --signature-out "${stem}.signature.json"
      --if-changed --depfile "${stamp}.d" --depfile-target "${depfile_target}"
      --depfile-for ${depfile_reader}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    COMMENT "Lowering ${name}${suffix}" VERBATIM)
  list(APPEND stamps "${stamp}")
  list(APPEND stems "${stem}")
  list(APPEND checks COMMAND test -e "${stem}.prepared.pb" -a -e "${stem}.prepared.config.pbtxt"
    -a -e "${stem}.hlo.pb" -a -e "${stem}.signature.json" || rm -f "${stamp}")
endmacro()

# For a rule's function, after it has parsed its arguments. Sets `program`, the `arguments` that name
# the model, the `inputs` that they read, `depfile_reader`, and the folder `state`.
macro(_tfprep_read_model_arguments rule)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${rule}(${name}) does not take ${arg_UNPARSED_ARGUMENTS}")
  elseif((arg_GRAPH AND arg_SAVED_MODEL) OR NOT (arg_GRAPH OR arg_SAVED_MODEL))
    message(FATAL_ERROR "${rule}(${name}) needs either GRAPH or SAVED_MODEL")
  endif()
  foreach(argument GRAPH SAVED_MODEL CONFIG OUTPUT_DIRECTORY)
    _tfprep_check_path("${rule}(${name})" "${arg_${argument}}")
  endforeach()
  if(CMAKE_GENERATOR MATCHES "Ninja")
    set(depfile_reader cmake-ninja)
  else()
    set(depfile_reader cmake-make)
  endif()
  _tfprep_find_program(program)
  set(state "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.tfprep")
  get_filename_component(arg_OUTPUT_DIRECTORY "${arg_OUTPUT_DIRECTORY}" ABSOLUTE
    BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  get_filename_component(model "${arg_GRAPH}${arg_SAVED_MODEL}" ABSOLUTE)
  set(arguments "${model}" ${arg_OPTIONS})
  set(inputs ${arg_DEPENDS}) # The depfile adds the files of a SavedModel.
  if(arg_GRAPH)
    list(APPEND inputs "${model}")
  endif()
  if(arg_CONFIG)
    get_filename_component(config "${arg_CONFIG}" ABSOLUTE)
    list(APPEND arguments -c "${config}")
    list(APPEND inputs "${config}")
  endif()
endmacro()

function(tfprep_add_model name)
  cmake_parse_arguments(PARSE_ARGV 1 arg EXCLUDE_FROM_ALL
    "GRAPH;SAVED_MODEL;CONFIG;OUTPUT_DIRECTORY" "BATCH_SIZES;OPTIONS;DEPENDS")
  _tfprep_read_model_arguments(tfprep_add_model)
  foreach(list stamps stems checks)
    set(${list} "")
  endforeach()
  if(NOT DEFINED arg_BATCH_SIZES)
    _tfprep_add_run("")
  endif()
  foreach(size IN LISTS arg_BATCH_SIZES)
    _tfprep_add_run(_b${size} --batch ${size})
  endforeach()
  if(arg_EXCLUDE_FROM_ALL)
    add_custom_target(${name} DEPENDS ${stamps})
  else()
    add_custom_target(${name} ALL DEPENDS ${stamps})
  endif()
  if(CMAKE_GENERATOR MATCHES "Makefiles") # Unlike Ninja, Make does not miss a deleted byproduct.
    add_custom_target(${name}_outputs ${checks} VERBATIM)
    add_dependencies(${name} ${name}_outputs)
  endif()

  set(kinds GRAPH CONFIG HLO SIGNATURE)
  set(endings .prepared.pb .prepared.config.pbtxt .hlo.pb .signature.json)
  foreach(kind ending IN ZIP_LISTS kinds endings)
    list(TRANSFORM stems APPEND ${ending} OUTPUT_VARIABLE files)
    set(${name}_${kind} "${files}" PARENT_SCOPE)
  endforeach()
endfunction()

cmake_policy(POP)

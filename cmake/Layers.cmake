# The settings and libraries that all of tfprep is built with, and tfprep_layer().

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_path(PROTOBUF_C_INCLUDE_DIR protobuf-c/protobuf-c.h REQUIRED)
find_library(PROTOBUF_C_LIBRARY protobuf-c REQUIRED)
find_library(ZLIB_LIBRARY z REQUIRED)
find_path(UTHASH_INCLUDE_DIR uthash.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(tfprep_settings INTERFACE)
target_include_directories(tfprep_settings INTERFACE
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(tfprep_settings SYSTEM INTERFACE
  ${PROJECT_BINARY_DIR} ${PROTOBUF_C_INCLUDE_DIR} ${UTHASH_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(tfprep_settings INTERFACE
  _GNU_SOURCE TFPREP_VERSION="${PROJECT_VERSION}")
# No fused multiply-add: a folded constant must have the same bits on every machine.
target_compile_options(tfprep_settings INTERFACE
  -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
  -Wno-missing-field-initializers -ffp-contract=off $<$<BOOL:${TFPREP_WERROR}>:-Werror>)
target_link_libraries(tfprep_settings INTERFACE ${PROTOBUF_C_LIBRARY} ${ZLIB_LIBRARY} m pthread)

if(TFPREP_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_compile_options(tfprep_settings INTERFACE ${sanitizers})
  target_link_options(tfprep_settings INTERFACE ${sanitizers})
endif()

# tfprep_layer(FOLDER LOWER...) makes the target tfprep_FOLDER from the C files under FOLDER.
function(tfprep_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.c)
  if(NOT sources)
    add_library(tfprep_${folder} INTERFACE)
    return()
  endif()
  add_library(tfprep_${folder} OBJECT ${sources})
  # One set of objects serves the program and both libraries. Hidden symbols cannot be interposed,
  # so they are inlined and called as directly as in a program.
  set_target_properties(tfprep_${folder} PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  list(TRANSFORM ARGN PREPEND tfprep_)
  target_link_libraries(tfprep_${folder} PUBLIC tfprep_settings ${ARGN})
endfunction()

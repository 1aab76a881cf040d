# The shared and static libraries that users link, made in lib/ from the layers' objects. Internal
# names have no prefix, so neither library may show any but those that start with tfp_.

add_library(tfprep_shared SHARED)
target_link_libraries(tfprep_shared PRIVATE ${layers})
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(tfprep_shared PRIVATE "LINKER:--version-script=${exports}")
set_target_properties(tfprep_shared PROPERTIES EXPORT_NAME tfprep LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# An archive cannot hide a name that its members share, so they are first linked into one.
set(merged ${PROJECT_BINARY_DIR}/tfprep.o)
add_custom_command(OUTPUT ${merged} DEPENDS tfprep_library VERBATIM
  COMMAND ${CMAKE_LINKER} -r -o ${merged} --whole-archive $<TARGET_FILE:tfprep_library>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=tfp_* ${merged})
add_library(tfprep_static STATIC ${merged})
target_link_libraries(tfprep_static INTERFACE
  $<BUILD_INTERFACE:${PROTOBUF_C_LIBRARY}> $<INSTALL_INTERFACE:protobuf-c>
  $<BUILD_INTERFACE:${ZLIB_LIBRARY}> $<INSTALL_INTERFACE:z> m pthread)
set_target_properties(tfprep_static PROPERTIES EXPORT_NAME static LINKER_LANGUAGE C)

foreach(library tfprep_shared tfprep_static)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME tfprep
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endforeach()

# The names that find_package(tfprep) gives, for FetchContent and add_subdirectory.
add_library(tfprep::tfprep ALIAS tfprep_shared)
add_library(tfprep::static ALIAS tfprep_static)
add_executable(tfprep::cli ALIAS tfprep)
include(${PROJECT_SOURCE_DIR}/cli/build_rules/cmake/TfprepAddModel.cmake)
include(${PROJECT_SOURCE_DIR}/cli/build_rules/cmake/TfprepAddLibrary.cmake)

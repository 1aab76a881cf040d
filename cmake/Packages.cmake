# CPack makes a .deb, and a tarball whose program is linked statically. Build the targets
# tfprep_installed and tfprep_standalone first, as `./dev package` does.

find_library(PROTOBUF_C_ARCHIVE libprotobuf-c.a)
find_library(ZLIB_ARCHIVE libz.a)
if(PROTOBUF_C_ARCHIVE AND ZLIB_ARCHIVE)
  add_executable(tfprep_standalone EXCLUDE_FROM_ALL $<TARGET_OBJECTS:tfprep_cli>)
  add_dependencies(tfprep_standalone tfprep_library)
  target_link_libraries(tfprep_standalone PRIVATE
    -static $<TARGET_FILE:tfprep_library> ${PROTOBUF_C_ARCHIVE} ${ZLIB_ARCHIVE} m pthread)
  set_target_properties(tfprep_standalone PROPERTIES OUTPUT_NAME tfprep
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standalone)
  install(TARGETS tfprep_standalone RUNTIME COMPONENT standalone EXCLUDE_FROM_ALL)
  set(CPACK_GENERATOR DEB TGZ)
else()
  set(CPACK_GENERATOR DEB)
endif()

set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/PackageContents.cmake)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME tfprep-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The tfprep project")
set(CPACK_PACKAGE_DESCRIPTION "A program, a C library, and rules for CMake, Make and Bazel.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libprotobuf-c-dev, zlib1g-dev") # To link the static library.
include(CPack)

# Read by CPack once for each package: the tarball has the static program in place of the usual one.
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
  set(CPACK_INSTALL_CMAKE_PROJECTS "${build};tfprep;common;/;${build};tfprep;standalone;/")
endif()

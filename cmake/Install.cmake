# What `cmake --install` puts in place. The tree can be moved: no file in it holds its prefix.
# The program is a component of its own, so that the tarball can hold a static one instead.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME common)
set(staged ${PROJECT_BINARY_DIR}/staged)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tfprep)
set(rules_folder ${CMAKE_INSTALL_DATADIR}/tfprep)

add_custom_target(tfprep_installed ALL) # All that is installed, and no test.
add_dependencies(tfprep_installed tfprep tfprep_shared tfprep_static)

set_target_properties(tfprep PROPERTIES EXPORT_NAME cli)
install(TARGETS tfprep EXPORT tfprep COMPONENT program)
install(TARGETS tfprep_shared tfprep_static EXPORT tfprep
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tfprep TYPE INCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# A cross build for a target of any word size may find the package for the sake of its rules.
write_basic_package_version_file(${staged}/tfprep-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT tfprep NAMESPACE tfprep:: FILE tfprep-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/tfprep-config.cmake ${staged}/tfprep-config-version.cmake
  cli/build_rules/cmake/TfprepAddModel.cmake cli/build_rules/cmake/TfprepAddLibrary.cmake
  DESTINATION ${package_folder})
install(DIRECTORY cli/build_rules/cmake/library DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tfprep.pc.in ${staged}/tfprep.pc @ONLY)
install(FILES ${staged}/tfprep.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY cli/build_rules/make cli/build_rules/bazel DESTINATION ${rules_folder})
install(DIRECTORY cli/build_rules/cmake/example cli/build_rules/cmake/library_example
  DESTINATION ${rules_folder}/cmake)
foreach(system cmake make bazel)
  set(folder ${rules_folder}/${system})
  foreach(example example library_example)
    install(FILES testdata/demo/graph.pbtxt DESTINATION ${folder}/${example} RENAME classifier.pbtxt)
    install(FILES cli/build_rules/classifier.config.pbtxt DESTINATION ${folder}/${example})
  endforeach()
  install(FILES cli/build_rules/main.c.in DESTINATION ${folder}/library_example RENAME main.c)
endforeach()

# Bazel takes the program as a file of the rules' own module. The link dangles until it is installed.
file(RELATIVE_PATH program_from_bazel
  ${CMAKE_INSTALL_FULL_DATADIR}/tfprep/bazel ${CMAKE_INSTALL_FULL_BINDIR}/tfprep)
file(CREATE_LINK ${program_from_bazel} ${staged}/tfprep SYMBOLIC)
install(FILES ${staged}/tfprep DESTINATION ${rules_folder}/bazel)

# The folder that stands in for TensorFlow's Python package, as TENSORFLOW_AOT_PATH.
set(runtime_folder tensorflow/xla_aot_runtime_src)
file(RELATIVE_PATH program_from_runtime
  ${CMAKE_INSTALL_FULL_DATADIR}/tfprep/${runtime_folder} ${CMAKE_INSTALL_FULL_BINDIR}/tfprep)
configure_file(cli/build_rules/${runtime_folder}/CMakeLists.txt.in ${staged}/runtime/CMakeLists.txt @ONLY)
install(DIRECTORY cli/build_rules/tensorflow DESTINATION ${rules_folder} PATTERN *.in EXCLUDE)
install(FILES ${staged}/runtime/CMakeLists.txt DESTINATION ${rules_folder}/${runtime_folder})
install(FILES aot/cpp/xla_compiled_cpu_function.h
  DESTINATION ${rules_folder}/tensorflow/include/tensorflow/compiler/tf2xla)

# The program writes its own manual, so a cross build has one only if there is an emulator.
function(install_manual kind name folder)
  set(file ${staged}/${kind}/${name})
  file(MAKE_DIRECTORY ${staged}/${kind})
  add_custom_command(OUTPUT ${file} COMMAND tfprep manual ${kind} -o ${file} DEPENDS tfprep VERBATIM)
  target_sources(tfprep_installed PRIVATE ${file})
  install(FILES ${file} DESTINATION ${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  install_manual(man tfprep.1 ${CMAKE_INSTALL_MANDIR}/man1)
  install_manual(bash tfprep ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install_manual(zsh _tfprep ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()

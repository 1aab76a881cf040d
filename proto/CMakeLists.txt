# The proto layer, with the C that protobuf-c generates from our schemas.

find_program(PROTOC_C protoc-c REQUIRED)
file(GLOB schemas CONFIGURE_DEPENDS schema/*.proto)
set(generated_folder ${CMAKE_CURRENT_BINARY_DIR}/schema)

tfprep_layer(proto base)

if(schemas)
  foreach(schema ${schemas})
    get_filename_component(stem ${schema} NAME_WE)
    list(APPEND generated ${generated_folder}/${stem}.pb-c.c ${generated_folder}/${stem}.pb-c.h)
  endforeach()
  file(MAKE_DIRECTORY ${generated_folder})
  add_custom_command(OUTPUT ${generated} DEPENDS ${schemas} VERBATIM
    COMMAND ${PROTOC_C} -I ${CMAKE_CURRENT_SOURCE_DIR}/schema --c_out=${generated_folder} ${schemas})
  target_sources(tfprep_proto PRIVATE ${generated})
  target_include_directories(tfprep_proto SYSTEM PUBLIC ${generated_folder})
  set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS -w)
endif()

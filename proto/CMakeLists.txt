# The proto layer, with what is generated from our schemas: protobuf-c's C, and "proto/fields.h".

find_program(PROTOC_C protoc-c REQUIRED)
file(GLOB schemas CONFIGURE_DEPENDS schema/*.proto)
set(schema_folder ${CMAKE_CURRENT_SOURCE_DIR}/schema)
set(generated_folder ${CMAKE_CURRENT_BINARY_DIR}/schema)
set(fields_header ${CMAKE_CURRENT_BINARY_DIR}/fields.h)
set(fields_script ${CMAKE_CURRENT_SOURCE_DIR}/FieldNumbers.cmake)

foreach(schema ${schemas})
  get_filename_component(stem ${schema} NAME_WE)
  list(APPEND generated ${generated_folder}/${stem}.pb-c.c ${generated_folder}/${stem}.pb-c.h)
endforeach()
file(MAKE_DIRECTORY ${generated_folder})
add_custom_command(OUTPUT ${generated} DEPENDS ${schemas} VERBATIM
  COMMAND ${PROTOC_C} -I ${schema_folder} --c_out=${generated_folder} ${schemas})
add_custom_command(OUTPUT ${fields_header} DEPENDS ${schemas} ${fields_script} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSCHEMA_FOLDER=${schema_folder} -DOUTPUT=${fields_header}
          -P ${fields_script})

tfprep_layer(proto base)
target_sources(tfprep_proto PRIVATE ${generated} ${fields_header})
target_include_directories(tfprep_proto SYSTEM PUBLIC ${generated_folder})
set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS -w)

# Writes OUTPUT, a header with one constant for each field of the schemas in SCHEMA_FOLDER.
# A constant is spelt Message_field. Where two messages of one name share a field name, the nested
# one is spelt Outer_Message_field. The schemas keep one declaration on each line.

cmake_minimum_required(VERSION 3.20)

file(GLOB schemas ${SCHEMA_FOLDER}/*.proto)
foreach(schema ${schemas})
  file(READ ${schema} text)
  string(REGEX REPLACE "//[^\n]*|;|\\[[^\n]*" "" text "${text}")
  string(REPLACE "\n" ";" lines "${text}")
  foreach(line IN LISTS lines)
    if(line MATCHES "^ *(message|enum|oneof) ([A-Za-z0-9_]+) {$")
      list(APPEND blocks ${CMAKE_MATCH_1})
      if(CMAKE_MATCH_1 STREQUAL "message")
        list(APPEND messages ${CMAKE_MATCH_2})
      endif()
    elseif(line MATCHES "^ *}$")
      list(POP_BACK blocks closed)
      if(closed STREQUAL "message")
        list(POP_BACK messages)
      endif()
    elseif(line MATCHES "[a-zA-Z0-9>] ([a-z0-9_]+) = ([0-9]+) *$")
      list(GET messages -1 message)
      list(JOIN messages _ path)
      list(APPEND fields "${message}_${CMAKE_MATCH_1} ${path}_${CMAKE_MATCH_1} ${CMAKE_MATCH_2}")
      string(APPEND uses_${message}_${CMAKE_MATCH_1} x)
    endif()
  endforeach()
endforeach()

set(constants "  MapEntry_key = 1,\n  MapEntry_value = 2,\n")
foreach(field IN LISTS fields)
  separate_arguments(field)
  list(POP_FRONT field name long_name number)
  if(NOT uses_${name} STREQUAL "x")
    set(name ${long_name})
  endif()
  string(APPEND constants "  ${name} = ${number},\n")
endforeach()

file(WRITE ${OUTPUT} "// Field numbers, generated from proto/schema.
#ifndef TFPREP_PROTO_FIELDS_H
#define TFPREP_PROTO_FIELDS_H

enum {
${constants}};

#endif
")

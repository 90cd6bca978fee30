# embed_group(GROUP ROOT files...) adds the source of wf::embedded::GROUP() to `resource_sources`.
function(embed_group group root)
  set(output "${PROJECT_BINARY_DIR}/resources/${group}.cpp")
  list(TRANSFORM ARGN PREPEND "${root}/" OUTPUT_VARIABLE inputs)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DGROUP=${group}" "-DROOT=${root}" "-DFILES=${ARGN}" "-DOUTPUT=${output}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake"
    DEPENDS ${inputs} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake" COMMENT "Embedding ${group}" VERBATIM)
  set(resource_sources ${resource_sources} "${output}" PARENT_SCOPE)
endfunction()

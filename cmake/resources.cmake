# Embeds kernels/, shaders/, assets/ and the fonts, so that the program needs no file beside it.
set(resource_sources)

function(embed_group group root)
  set(output "${PROJECT_BINARY_DIR}/resources/${group}.cpp")
  list(TRANSFORM ARGN PREPEND "${root}/" OUTPUT_VARIABLE inputs)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DGROUP=${group}" "-DROOT=${root}" "-DFILES=${ARGN}" "-DOUTPUT=${output}"
            -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${inputs} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake" COMMENT "Embedding ${group}" VERBATIM)
  set(resource_sources ${resource_sources} "${output}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE project_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" kernels/* shaders/* assets/*)
embed_group(project_files "${PROJECT_SOURCE_DIR}" ${project_files})
embed_group(font_files "${WARPFIELD_FONT_DIR}/.."
  fonts/Ubuntu-R.ttf fonts/Ubuntu-M.ttf fonts/UbuntuMono-R.ttf fonts/DejaVuSans.ttf)

add_library(warpfield_resources STATIC ${resource_sources})
set_target_properties(warpfield_resources PROPERTIES UNITY_BUILD OFF)
target_include_directories(warpfield_resources PRIVATE src)

# Embeds kernels/, shaders/, assets/ and the fonts, so that the program needs no file beside it.
set(resource_sources)

include(cmake/embed_group.cmake)
file(GLOB_RECURSE project_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" kernels/* shaders/* assets/*)
embed_group(project_files "${PROJECT_SOURCE_DIR}" ${project_files})
embed_group(font_files "${WARPFIELD_FONT_DIR}/.."
  fonts/Ubuntu-R.ttf fonts/Ubuntu-M.ttf fonts/UbuntuMono-R.ttf fonts/DejaVuSans.ttf)

add_library(warpfield_resources STATIC ${resource_sources})
set_target_properties(warpfield_resources PROPERTIES UNITY_BUILD OFF)
target_include_directories(warpfield_resources PRIVATE src)

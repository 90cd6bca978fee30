# The player's WebAssembly module, from the program's own sources. `./run web` builds it with Emscripten.
cmake_minimum_required(VERSION 3.25)
project(WarpfieldPlayer LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)

include_directories("${root}/src")
# The libraries that it uses are headers only, and come from the program's own environment.
add_compile_options("SHELL:-idirafter $ENV{CONDA_PREFIX}/include" -msimd128 -fwasm-exceptions -ffp-contract=off
  "-ffile-prefix-map=${root}/=" "-ffile-prefix-map=$ENV{CONDA_PREFIX}/=" "-ffile-prefix-map=${EMSCRIPTEN_ROOT_PATH}/="
  -Wall -Wno-missing-braces $<$<BOOL:${WARPFIELD_WERROR}>:-Werror>)
# This libc++ counts stop tokens as experimental.
add_compile_definitions(NDEBUG _LIBCPP_ENABLE_EXPERIMENTAL HWY_COMPILE_ONLY_STATIC FMT_USE_LOCALE=0)

set(resource_sources)
include(../cmake/embed_group.cmake)
file(GLOB project_files CONFIGURE_DEPENDS RELATIVE "${root}" ../shaders/* ../assets/colormaps/* ../assets/cuda_names.txt)
embed_group(project_files "${root}" ${project_files})
# tools/web has cut them down to the letters and symbols that a diagram is likely to need.
embed_group(font_files "${PROJECT_BINARY_DIR}" fonts/Ubuntu-R.ttf fonts/Ubuntu-M.ttf fonts/UbuntuMono-R.ttf fonts/DejaVuSans.ttf)
add_executable(player ${resource_sources} fmt.cpp)
set_target_properties(player PROPERTIES UNITY_BUILD OFF)

# part(NAME OPTIMISATION FILES globs... [WITHOUT regex]) adds files of src/ as one unity file.
function(part name optimisation)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" WITHOUT FILES)
  list(TRANSFORM arg_FILES PREPEND "${root}/src/")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FILES})
  if(arg_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "/src/[a-z]+/(${arg_WITHOUT})")
  endif()
  add_library(${name} OBJECT ${sources})
  target_compile_options(${name} PRIVATE ${optimisation})
  target_link_libraries(player PRIVATE ${name})
endfunction()

# What is left out has no use in a page, or has a stand-in in src/browser.
part(inspect -Os FILES inspect/*.cpp WITHOUT "explain/|fixes/|flow/(flag|float|flow_probe|inputs)|screening/|probes/sightings|inspection")
part(browser -Os FILES browser/*.cpp WITHOUT patch)
part(sim_run -O2 FILES sim/run/*.cpp)
part(simd -O2 FILES sim/math/vector_simd.cpp)
part(sim -Os FILES sim/*.cpp WITHOUT "generate/|run/|math/")
part(sim_math -O2 FILES sim/math/*.cpp browser/patch.cpp WITHOUT math/vector_simd)
part(ptx -Oz FILES ptx/*.cpp WITHOUT "guard/[^p]|guard/pro|precompute|rounding|trace")
part(diagram -Os FILES diagram/*.cpp)
part(scene -Oz FILES scene/*.cpp)
part(play -Os FILES play/*.cpp)
part(render -Os FILES render/*.cpp WITHOUT "context|value_reader")
part(web -Oz FILES web/*.cpp WITHOUT "page_file|own_folders")
part(picture -Os FILES picture/*.cpp WITHOUT "image_file")
part(base -Os FILES core/*.cpp launch/*.cpp lexer/*.cpp WITHOUT "parallel|files")
part(studio -Os FILES studio/inspect/chosen_thread.cpp studio/inspect/grid_*.cpp studio/live/framing.cpp check/frame.cpp compile/debug_code.cpp)
part(editor -Oz FILES editor/syntax.cpp editor/text_model.cpp editor/known_names.cpp)

# A link at -O2 would need a newer Binaryen than Emscripten's package allows.
target_link_options(player PRIVATE -O1 -msimd128 -fwasm-exceptions --no-entry -Wl,--compress-relocations -sASSERTIONS=0 -sMODULARIZE
  -sENVIRONMENT=web,worker -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB -sDYNAMIC_EXECUTION=0
  -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_ENABLE_GET_PROC_ADDRESS=0 -sINCOMING_MODULE_JS_API=instantiateWasm
  -sEXPORTED_FUNCTIONS=_wf_request,_wf_call,_wf_reply_bytes,_wf_reply_size -sEXPORTED_RUNTIME_METHODS=GL,HEAPU8)

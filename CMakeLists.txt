cmake_minimum_required(VERSION 3.25)
project(Warpfield VERSION 0.1.0 LANGUAGES C CXX)

option(WARPFIELD_WERROR "Treat compiler warnings as errors" OFF)
option(WARPFIELD_TESTS "Define the test programs (target `tests`)" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

include(third_party/dependencies.cmake)
include(cmake/modules.cmake)
include(cmake/resources.cmake)

# One library per folder of src/, each after those that it needs. A module may include only the modules named on its own
# line, which `./run lint` checks.
warpfield_module(core USES fmt::fmt Threads::Threads PRIVATE warpfield_resources TBB::tbb)
warpfield_module(lexer USES core)
warpfield_module(picture USES core PRIVATE PNG::PNG libjpeg-turbo::turbojpeg exif SDL2)
warpfield_module(launch USES core picture)
warpfield_module(ptx USES core launch)
warpfield_module(nvrtc USES core lexer ptx PRIVATE CUDA::nvrtc ${CMAKE_DL_LIBS})
warpfield_module(gpu USES core launch ptx cuda_headers PRIVATE CUDA::nvJitLink ${CMAKE_DL_LIBS})
warpfield_module(sim USES core launch ptx PRIVATE hwy::hwy)
warpfield_module(recording USES core launch PRIVATE nlohmann_json::nlohmann_json)
warpfield_module(runtime USES core ptx sim recording PRIVATE cuda_headers ${CMAKE_DL_LIBS})
warpfield_module(scene USES core lexer picture launch)
warpfield_module(reader USES core lexer picture launch ptx nvrtc scene)
warpfield_module(trial USES scene PRIVATE sim)
warpfield_module(compile USES core lexer launch ptx nvrtc scene reader PRIVATE trial)
warpfield_module(play USES core picture launch ptx sim scene compile)
warpfield_module(inspect USES core lexer picture launch ptx sim)
warpfield_module(diagram USES core lexer picture launch inspect)
warpfield_module(check USES core lexer picture launch ptx sim scene reader compile play inspect
                 nlohmann_json::nlohmann_json)
warpfield_module(runner USES core lexer launch ptx nvrtc sim recording scene play inspect check PRIVATE reproc++ TBB::tbb)
warpfield_module(render USES core picture glad::glad glm::glm PRIVATE OpenGL::EGL)
warpfield_module(export USES core picture launch PRIVATE PNG::PNG reproc++ TBB::tbb hwy::hwy)
warpfield_module(lab USES core picture launch ptx nvrtc gpu sim scene compile play inspect check
  nlohmann_json::nlohmann_json PRIVATE TBB::tbb)
warpfield_module(web USES core picture scene compile play PRIVATE deflate)
warpfield_module(studio USES core lexer picture launch ptx gpu sim scene reader compile play inspect diagram check runner render export
  web)
warpfield_module(widgets USES core picture render imgui PRIVATE implot)
warpfield_module(editor USES core lexer widgets)
warpfield_module(ui USES core lexer picture launch gpu recording scene reader compile play inspect diagram check runner render export lab web
  studio widgets editor implot glfw)
warpfield_module(browser USES core picture ptx sim scene play diagram check render web studio editor
  nlohmann_json::nlohmann_json)
# Only web/CMakeLists.txt links it. It is here for the lint.
set_target_properties(browser PROPERTIES EXCLUDE_FROM_ALL ON)
warpfield_module(bench USES diagram core picture launch gpu sim reader compile play inspect check runner render export lab studio
  PRIVATE TBB::tbb reproc++ hwy::hwy)
warpfield_module(cli USES core picture launch nvrtc gpu sim scene reader play inspect check runner render export lab studio
  ui bench PRIVATE CLI11::CLI11)
target_compile_definitions(cli PRIVATE CLI11_COMPILE WARPFIELD_VERSION="${PROJECT_VERSION}")

add_executable(warpfield src/main.cpp)
target_link_libraries(warpfield PRIVATE cli warpfield_options)
include(cmake/runtime.cmake)
add_dependencies(warpfield warpfield_cudart)
include(cmake/install.cmake)

if(WARPFIELD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

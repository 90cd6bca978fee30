find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Tests are long and run once, so their compile time matters more than their speed.
add_compile_options(-Og)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

add_library(precompiled_tests OBJECT ../cmake/precompiled.cpp)
target_link_libraries(precompiled_tests PRIVATE warpfield_options fmt::fmt GTest::gmock)
target_include_directories(precompiled_tests SYSTEM PRIVATE ../cmake)
target_precompile_headers(precompiled_tests PRIVATE <precompiled.hpp> <gmock/gmock.h> <gtest/gtest.h>)

function(use_test_framework target)
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_include_directories(${target} SYSTEM PRIVATE ../cmake)
  target_link_libraries(${target} PUBLIC warpfield_options fmt::fmt GTest::gmock GTest::gtest ${ARGN})
  target_precompile_headers(${target} REUSE_FROM precompiled_tests)
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
import_library(X11::X11 X11 X11/Xlib.h)
use_test_framework(test_support core picture reproc++ X11::X11)

add_custom_target(tests DEPENDS warpfield)

# warpfield_tests(FOLDER libraries...) builds build/FOLDER_tests, which runs from the repository's root. The
# libraries are those that it includes from, beside test_support with its core and picture.
function(warpfield_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(NOT sources)
    message(FATAL_ERROR "tests/${folder} is missing, or has no .cpp file.")
  endif()
  add_executable(${folder}_tests EXCLUDE_FROM_ALL ${sources})
  use_test_framework(${folder}_tests test_support GTest::gtest_main ${ARGN})
  add_dependencies(tests ${folder}_tests)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" PROPERTIES TIMEOUT 300)
endfunction()

warpfield_tests(core launch)
warpfield_tests(launch launch)
warpfield_tests(reader scene reader)
warpfield_tests(ptx ptx nvrtc)
warpfield_tests(compile reader compile)
warpfield_tests(play gpu sim reader play)
warpfield_tests(gpu ptx nvrtc gpu sim play render)
warpfield_tests(sim nvrtc sim hwy::hwy)
warpfield_tests(conformance nvrtc gpu sim hwy::hwy)
warpfield_tests(inspect play inspect check)
warpfield_tests(grading play inspect check)
warpfield_tests(diagram play diagram export)
warpfield_tests(render render export)
warpfield_tests(export export)
warpfield_tests(web web)
warpfield_tests(lab ptx gpu sim play lab)
warpfield_tests(studio gpu sim reader play inspect render export studio)
warpfield_tests(editor widgets editor)
warpfield_tests(ui widgets editor ui)
warpfield_tests(bench bench nlohmann_json::nlohmann_json)
warpfield_tests(end_to_end reader export studio nlohmann_json::nlohmann_json)
warpfield_tests(release reader lab studio nlohmann_json::nlohmann_json)
warpfield_tests(programs nlohmann_json::nlohmann_json)
warpfield_tests(tools)

# These start the program itself.
foreach(folder bench end_to_end programs release)
  add_dependencies(${folder}_tests warpfield)
endforeach()

# These drive exported pages in Chromium.
file(GLOB page_tests CONFIGURE_DEPENDS pages/*.test.mjs)
foreach(file IN LISTS page_tests)
  cmake_path(GET file STEM name)
  add_test(NAME Pages.${name} COMMAND "${PROJECT_SOURCE_DIR}/tools/in_browser" "$<TARGET_FILE:warpfield>" "${file}")
  set_tests_properties(Pages.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endforeach()

find_package(GTest CONFIG REQUIRED)
import_library(rapidcheck rapidcheck rapidcheck.h)
include(GoogleTest)

# Tests are long and run once, so their compile time matters more than their speed.
add_compile_options(-Og)

add_library(precompiled_tests OBJECT ../cmake/precompiled.cpp)
target_link_libraries(precompiled_tests PRIVATE warpfield_options fmt::fmt GTest::gmock)
target_include_directories(precompiled_tests SYSTEM PRIVATE ../cmake)
target_precompile_headers(precompiled_tests PRIVATE <precompiled.hpp> <gmock/gmock.h> <gtest/gtest.h>)

function(use_test_framework target)
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_include_directories(${target} SYSTEM PRIVATE ../cmake)
  target_link_libraries(${target} PUBLIC core GTest::gmock GTest::gtest reproc++ ${ARGN})
  target_precompile_headers(${target} REUSE_FROM precompiled_tests)
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
use_test_framework(test_support)

add_custom_target(tests DEPENDS warpfield)

# warpfield_tests(FOLDER libraries...) builds build/FOLDER_tests, which runs from the repository's root.
function(warpfield_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_tests EXCLUDE_FROM_ALL ${sources})
  use_test_framework(${folder}_tests test_support GTest::gtest_main rapidcheck ${ARGN})
  add_dependencies(tests ${folder}_tests)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" PROPERTIES TIMEOUT 300)
endfunction()

warpfield_tests(core)
warpfield_tests(scene scene)
warpfield_tests(ptx compile)
warpfield_tests(compile compile)
warpfield_tests(play play sim gpu)
warpfield_tests(gpu gpu sim play render)
warpfield_tests(sim sim play)
warpfield_tests(conformance sim gpu compile)
warpfield_tests(inspect inspect)
warpfield_tests(render render export)
warpfield_tests(export export)
warpfield_tests(lab lab)
warpfield_tests(studio studio)
warpfield_tests(ui ui)
warpfield_tests(bench bench)
warpfield_tests(end_to_end nlohmann_json::nlohmann_json)

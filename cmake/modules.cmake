# The runtime library, which users' programs load, is made from the same modules as the program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(warpfield_options INTERFACE)
target_include_directories(warpfield_options INTERFACE "${PROJECT_SOURCE_DIR}/src")
# The simulator must round as the PTX says, so the compiler may not fuse a multiply with an add.
target_compile_options(warpfield_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off
  $<$<BOOL:${WARPFIELD_WERROR}>:-Werror>)
if(CMAKE_UNITY_BUILD)
  # In a unity file GCC takes every source for a header, whose file-local types other files could see.
  target_compile_options(warpfield_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()

# Little time is spent in these modules, so a short first build is worth more than their speed.
set(modules_at_Og recording runner ui cli lab web bench studio editor compile reader)
set(modules_at_O1 check diagram scene trial nvrtc render gpu)
# These files differ from the rest of their modules.
set(files_at_O2 "src/bench/(by_hand_simd|simulator_native)")
set(cold_inspect_files
  "inspection|report|flow/(controlling|float|flow_program|inputs)|memory/(element|held|selection|source_code|summary)")
set(files_at_O1 "src/(inspect/(explain|fixes|source|trace)/|inspect/(${cold_inspect_files})|ptx/(guard|debug)/|reader/(cuda|host)/|studio/(inspect/.*(grid|overlay)|.*thumbnail))")

# Parsing the standard library is most of the cost of a small file, so the modules at each level of optimisation share
# one precompiled header.
foreach(level 2 1 g)
  add_library(precompiled_O${level} OBJECT cmake/precompiled.cpp)
  target_link_libraries(precompiled_O${level} PRIVATE warpfield_options fmt::fmt)
  target_precompile_headers(precompiled_O${level} PRIVATE <precompiled.hpp>)
  target_include_directories(precompiled_O${level} SYSTEM PRIVATE cmake)
endforeach()
target_compile_options(precompiled_O1 PRIVATE -O1)
target_compile_options(precompiled_Og PRIVATE -Og)

function(optimise_at target level)
  target_include_directories(${target} SYSTEM PRIVATE cmake)
  if(NOT level STREQUAL "2")
    target_compile_options(${target} PRIVATE -O${level})
  endif()
  target_precompile_headers(${target} REUSE_FROM precompiled_O${level})
endfunction()

# warpfield_module(NAME USES public-dependencies... [PRIVATE dependencies...]) builds src/NAME.
function(warpfield_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "src/${name}/*.cpp")
  if(NOT sources)
    message(FATAL_ERROR "The module ${name} has no .cpp file in src/${name}.")
  endif()
  # Highway includes a file once for each instruction set, so such a file is compiled alone.
  set(simd_sources ${sources})
  list(FILTER simd_sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${simd_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  foreach(level 1 2)
    set(apart ${sources})
    list(FILTER apart INCLUDE REGEX "${files_at_O${level}}")
    if(apart)
      list(REMOVE_ITEM sources ${apart})
      add_library(${name}_O${level} OBJECT ${apart})
      target_link_libraries(${name}_O${level} PRIVATE warpfield_options ${arg_USES} ${arg_PRIVATE})
      optimise_at(${name}_O${level} ${level})
      list(APPEND sources $<TARGET_OBJECTS:${name}_O${level}>)
    endif()
  endforeach()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC warpfield_options ${arg_USES} PRIVATE ${arg_PRIVATE})
  if(name IN_LIST modules_at_Og)
    optimise_at(${name} g)
  elseif(name IN_LIST modules_at_O1)
    optimise_at(${name} 1)
  else()
    optimise_at(${name} 2)
  endif()
endfunction()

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

# Parsing the standard library is most of the cost of a small file, so every module shares one precompiled header.
add_library(precompiled OBJECT cmake/precompiled.cpp)
target_link_libraries(precompiled PRIVATE warpfield_options fmt::fmt)
target_precompile_headers(precompiled PRIVATE <precompiled.hpp>)
target_include_directories(precompiled SYSTEM PRIVATE cmake)

# warpfield_module(NAME USES public-dependencies... [PRIVATE dependencies...]) builds src/NAME.
function(warpfield_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "src/${name}/*.cpp")
  if(NOT sources)
    message(FATAL_ERROR "The module ${name} has no .cpp file in src/${name}.")
  endif()
  add_library(${name} STATIC ${sources})
  # Highway includes a file once for each instruction set, so such a file is compiled alone.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(${name} PUBLIC warpfield_options ${arg_USES} PRIVATE ${arg_PRIVATE})
  target_include_directories(${name} SYSTEM PRIVATE cmake)
  target_precompile_headers(${name} REUSE_FROM precompiled)
endfunction()

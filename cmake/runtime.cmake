# Builds libwarpfield_cudart, which whole programs load in place of CUDA's own runtime.

set(cuda_include "${nvrtc_INCLUDE_DIR}")
set(generated "${PROJECT_BINARY_DIR}/runtime")

# The names of the error codes.
file(STRINGS "${cuda_include}/driver_types.h" lines REGEX "^ +cuda(Success|Error[A-Za-z0-9]+) += +[0-9]+")
list(TRANSFORM lines REPLACE "^ +(cuda[A-Za-z0-9]+) .*" "WF_ERROR(\\1)")
list(JOIN lines "\n" errors)
file(CONFIGURE OUTPUT "${generated}/runtime_errors.inc" CONTENT "${errors}\n")

# Every function of the API gets a weak definition that reports it by name. So a program links whatever it mentions,
# and those that src/runtime defines take their place.
set(functions)
foreach(header cuda_runtime_api.h cuda_gl_interop.h)
  file(READ "${cuda_include}/${header}" text)
  string(REGEX MATCHALL "cudaError_t CUDARTAPI cuda[A-Za-z0-9_]+" found "${text}")
  list(APPEND functions ${found})
endforeach()
list(REMOVE_DUPLICATES functions)
list(TRANSFORM functions REPLACE ".* (.*)" "UNSUPPORTED(\\1)")
list(JOIN functions "\n" functions)
file(CONFIGURE OUTPUT "${generated}/unsupported.c" CONTENT "int warpfield_unsupported_call(const char* name);
#define UNSUPPORTED(name) __attribute__((weak)) int name(void) { return warpfield_unsupported_call(#name); }
${functions}
")

# Nothing else is exported, since a program may have its own versions of our libraries.
file(CONFIGURE OUTPUT "${generated}/exports.map" CONTENT
  "{ global: cuda*; __cuda*; __warpfield*; fread; fwrite; read; write; writev; srand*; local: *; };\n")

target_include_directories(runtime SYSTEM PRIVATE "${generated}")
add_library(warpfield_cudart SHARED "${generated}/unsupported.c")
target_link_libraries(warpfield_cudart PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,runtime>")
target_link_options(warpfield_cudart PRIVATE "LINKER:--version-script=${generated}/exports.map" LINKER:--no-undefined
  LINKER:--as-needed LINKER:-Bsymbolic-functions)
set_target_properties(warpfield_cudart PROPERTIES LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

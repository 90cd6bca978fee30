#include "reader/cuda/predefined.hpp"

#include <algorithm>
#include <array>

namespace wf::reader {
namespace {

constexpr auto valued_macros = std::to_array<std::string_view>({"__CUDACC__ 1",
                                                                "__CUDACC_RTC__ 1",
                                                                "__NVCC__ 1",
                                                                "__CUDA_ARCH__ 750",
                                                                "__cplusplus 202002L",
                                                                "__CUDACC_VER_MAJOR__ 13",
                                                                "CUDART_VERSION 13000",
                                                                "__CUDART_API_VERSION 13000",
                                                                "__LP64__ 1",
                                                                "__STDC__ 1",
                                                                "__STDC_HOSTED__ 1",
                                                                "__linux__ 1",
                                                                "__linux 1",
                                                                "__gnu_linux__ 1",
                                                                "__unix__ 1",
                                                                "__unix 1",
                                                                "__x86_64__ 1",
                                                                "__x86_64 1",
                                                                "__amd64__ 1",
                                                                "__amd64 1",
                                                                "__GNUC__ 15"});

constexpr auto flag_macros = std::to_array<std::string_view>({"__CUDA_RUNTIME_H__",
                                                              "__CUDA_RUNTIME_API_H__",
                                                              "__DRIVER_TYPES_H__",
                                                              "__DEVICE_TYPES_H__",
                                                              "__VECTOR_TYPES_H__",
                                                              "__VECTOR_FUNCTIONS_H__",
                                                              "__DEVICE_FUNCTIONS_H__",
                                                              "__DEVICE_LAUNCH_PARAMETERS_H__",
                                                              "__COMMON_FUNCTIONS_H__",
                                                              "__MATH_FUNCTIONS_H__",
                                                              "__HOST_CONFIG_H__",
                                                              "__HOST_DEFINES_H__",
                                                              "__LIBRARY_TYPES_H__",
                                                              "__TEXTURE_TYPES_H__",
                                                              "__SURFACE_TYPES_H__",
                                                              "__CUDACC_VER_MINOR__",
                                                              "__CUDACC_VER_BUILD__",
                                                              "__CUDA_ARCH_LIST__",
                                                              "__NVCC_DIAG_PRAGMA_SUPPORT__",
                                                              "__EXCEPTIONS",
                                                              "__host__",
                                                              "__device__",
                                                              "__global__",
                                                              "__shared__",
                                                              "__constant__",
                                                              "__managed__",
                                                              "__forceinline__",
                                                              "__align__",
                                                              "__launch_bounds__",
                                                              "CUDARTAPI",
                                                              "CUDART_CB",
                                                              "NULL",
                                                              "assert",
                                                              "__has_include"});

constexpr auto differing_macros = std::to_array<std::string_view>(
    {"__NVCC__", "__linux__", "__linux", "__gnu_linux__", "__unix__", "__unix", "__x86_64__", "__x86_64", "__amd64__",
     "__amd64", "__GNUC__", "CUDA_VERSION", "__has_include"});

}  // namespace

std::span<const std::string_view> predefined_macros() { return valued_macros; }
bool is_predefined_flag(std::string_view name) { return std::ranges::count(flag_macros, name) > 0; }
bool differs_in_nvrtc(std::string_view name) { return std::ranges::count(differing_macros, name) > 0; }

}  // namespace wf::reader

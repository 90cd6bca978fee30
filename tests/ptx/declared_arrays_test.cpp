#include "ptx/debug/declared_arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "nvrtc/nvrtc.hpp"
#include "nvrtc/type_markers.hpp"
#include "ptx/debug/names.hpp"

namespace wf::ptx {
namespace {

using testing::UnorderedElementsAre;

Module debug_module_of(std::string_view text) { return parse(nvrtc::compile_cuda(text, {.debug = true})); }

/// `tile[8, 8] 4: float x1 @0`: the name, the shape, the bytes of an element and its members.
std::string outline_of(const Array& array) {
    std::string text = fmt::format("{}{} {}:", array.name, array.shape, array.element.bytes);
    for (const Member& member : array.element.members)
        text += fmt::format(" {}{}{} x{} @{}", member.path, member.path.empty() ? "" : " ", to_string(member.scalar),
                            member.components, member.offset);
    return text;
}

std::vector<std::string> declared_in(std::string_view text) {
    std::vector<std::string> all;
    for (const auto& [symbol, array] : declared_arrays(debug_module_of(text))) all.push_back(outline_of(array));
    return all;
}

TEST(DeclaredArrays, AreKeyedByTheirNamesInThePtx) {
    const auto arrays = declared_arrays(debug_module_of(R"(
        __constant__ float gain;
        __global__ void sum(float* out) {
            { __shared__ short tile[4]; out[1] = tile[1]; }
            __shared__ float tile[2][1];
            out[0] = tile[1][0] * gain;
        })"));
    ASSERT_EQ(arrays.size(), 3);
    EXPECT_EQ(outline_of(arrays.at("gain")), "gain[] 4: float x1 @0");
    EXPECT_EQ(outline_of(arrays.at("_ZZ3sumPfE4tile")), "tile[4] 2: short x1 @0");
    EXPECT_EQ(outline_of(arrays.at("_ZZ3sumPfE4tile_0")), "tile[2, 1] 4: float x1 @0");
}

TEST(DeclaredArrays, HaveTheShapesAndTypesOfFileScope) {
    EXPECT_THAT(
        declared_in(R"(
        #include <cuda_fp16.h>
        typedef float Row[4];
        struct Base { char tag; };
        struct Ball : Base { float3 centre; int* next; short hits[2]; };
        struct Vec2 { float x, y; };
        enum class Cell : unsigned char { dead, alive = 200 };
        namespace filter { __constant__ Row weights[3]; }
        __device__ Ball balls[5];
        __device__ Vec2 own;
        __device__ Cell cells[2];
        __device__ __half level;
        __device__ __half2 pairs[3];
        __device__ uchar4 palette[16];
        __global__ void use(float* out) { *out = filter::weights[1][1]; })"),
        UnorderedElementsAre("weights[3, 4] 4: float x1 @0",
                             "balls[5] 32: .tag char x1 @0 .centre float x3 @4 .hits[0] short x1 @24 "
                             ".hits[1] short x1 @26",
                             "own[] 8: .x float x1 @0 .y float x1 @4", "cells[2] 1: unsigned char x1 @0",
                             "level[] 2: half x1 @0", "pairs[3] 4: half x2 @0", "palette[16] 4: unsigned char x4 @0"));
}

TEST(DeclaredArrays, AreFoundInEveryKindOfFunction) {
    EXPECT_THAT(declared_in(R"(
        #define TILE 8
        template <typename A, typename B> struct Pair { A a; B b; static const int size = 2; };
        template <typename T, int N> __device__ T first() { __shared__ T row[N]; return row[0]; }
        __device__ __forceinline__ int inlined() { __shared__ volatile int total; return total; }
        static __device__ float weight(int i) { static const float table[] = {1, 2, 1}; return table[i]; }
        extern "C" __global__ void product(float* out) {
            __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE + 1];  // Two at once.
        #if 0
            __shared__ float never[3];
        #endif
            extern __shared__ double rest[];
            __shared__ __align__(16) Pair<int, float> pairs[2];
            __shared__ struct { int n; } count;
            out[0] = tile_a[0][1] + tile_b[1][0] + rest[0] + pairs[1].b + count.n;
            out[1] = first<int, 2>() + first<double, 3>() + inlined() + weight(threadIdx.x);
        })"),
                testing::IsSupersetOf({"tile_a[8, 8] 4: float x1 @0", "tile_b[8, 9] 4: float x1 @0",
                                       "rest[0] 8: double x1 @0", "pairs[2] 8: .a int x1 @0 .b float x1 @4",
                                       "count[] 4: .n int x1 @0", "row[2] 4: int x1 @0", "row[3] 8: double x1 @0",
                                       "total[] 4: int x1 @0", "table[3] 4: float x1 @0"}));
}

TEST(DeclaredArrays, CodeThatCannotBeMarkedStillCompiles) {
    constexpr std::string_view text = R"(
        #define NAMED(name) name[4]
        __device__ int total;
        __global__ void sum() { __shared__ int NAMED(part); total = part[1]; })";
    ASSERT_NE(nvrtc::with_type_markers(text), text);
    EXPECT_THAT(declared_in(text), UnorderedElementsAre("total[] 4: int x1 @0"));
}

TEST(DeclaredArrays, ALocalArrayKeepsItsRows) {
    const std::vector<FunctionNames> names = read_debug_names(debug_module_of(
        "__global__ void pick(float* out) { float2 window[3][5] = {}; *out = window[threadIdx.x][1].y; }"));
    ASSERT_EQ(names.at(0).arrays.size(), 1);
    EXPECT_EQ(outline_of(names[0].arrays.begin()->second.array), "window[3, 5] 8: float x2 @0");
}

}  // namespace
}  // namespace wf::ptx

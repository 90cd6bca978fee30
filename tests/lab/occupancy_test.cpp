#include "lab/occupancy.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "gpu/code.hpp"
#include "support/backends.hpp"

namespace wf::lab {
namespace {

std::string hungry_ptx(int values, int shared_floats) {
    return nvrtc::compile_cuda(fmt::format(R"(
        extern "C" __global__ void other(float* p) {{ *p = 1; }}
        extern "C" __global__ void k(float* p) {{
            __shared__ float s[{1}];
            float v[{0}];
            for (int i = 0; i < {0}; ++i) v[i] = p[i * 32 + threadIdx.x];
            s[threadIdx.x] = v[0];
            __syncthreads();
            for (int i = 0; i < {0}; ++i) p[i * 32 + threadIdx.x] = v[{0} - 1 - i] + s[i];
        }})",
                                           values, shared_floats));
}

TEST(Occupancy, ReadsTheAssemblersFiguresForEveryCard) {
    const std::string ptx = hungry_ptx(40, 1000);
    for (const Card& card : known_cards()) {
        SCOPED_TRACE(card.name);
        const Resources resources = resources_of(ptx, "k", card.architecture);
        EXPECT_GT(resources.registers, 40);
        EXPECT_EQ(resources.shared_bytes, 4000U);
        EXPECT_EQ(resources.local_bytes, 0U);
        EXPECT_GT(occupancy(card, resources, {.block = {256}}).blocks, 0);
    }
    EXPECT_EQ(resources_of(ptx, "other", 90).shared_bytes, 0U);
}

TEST(Occupancy, CountsLocalArrays) {
    const std::string ptx = nvrtc::compile_cuda(
        R"(extern "C" __global__ void k(int* p) { int v[256] = {}; v[p[0]] = 1; p[1] = v[p[2]]; })");
    EXPECT_EQ(resources_of(ptx, "k", 86).local_bytes, 1024U);
}

TEST(Occupancy, NamesWhatLimitsIt) {
    const auto on = [](const char* card, Resources resources, LaunchShape shape) {
        const Occupancy found = occupancy(known_card(card), resources, shape);
        return fmt::format("{} of {}: {}", found.warps, found.max_warps, found.limited_by());
    };
    EXPECT_EQ(on("A100", {16}, {.block = {16, 16}}), "64 of 64: warp slots");
    EXPECT_EQ(on("A100", {16}, {.block = {32}}), "32 of 64: block slots");
    EXPECT_EQ(on("A100", {64}, {.block = {256}}), "32 of 64: registers");
    EXPECT_EQ(on("8.6", {16}, {.block = {1024}}), "32 of 48: warp slots");
    EXPECT_EQ(on("t4", {16, 20000}, {.block = {128}, .shared_bytes = 10000}), "8 of 32: shared memory");
    EXPECT_THAT([] { known_card("Voodoo"); }, testing::ThrowsMessage<Error>(testing::HasSubstr("RTX 30 (8.6)")));
}

TEST(Occupancy, KnowsACardByItsOwnNameAndByNoOthers) {
    EXPECT_EQ(known_card("RTX 3060 Ti").architecture, 86);
    EXPECT_EQ(known_card("RTX 2050").architecture, 86);
    EXPECT_EQ(known_card("RTX 2060").architecture, 75);
    EXPECT_EQ(known_card("gtx1660").architecture, 75);
    EXPECT_EQ(known_card("H200").architecture, 90);
    for (const char* other : {"A10", "RTX", "RTX 4000", "T400", ""}) EXPECT_THROW(known_card(other), Error) << other;
}

TEST(Occupancy, AgreesWithTheDriver) {
    WF_NEEDS_GPU();
    const gpu::Device& device = *test::gpu_device();
    for (const auto& [values, shared] : {std::pair(2, 64), std::pair(60, 1000), std::pair(8, 9000)}) {
        const std::string ptx = hungry_ptx(values, shared);
        const gpu::LoadedCode code(device, ptx);
        const Resources resources = resources_of(ptx, "k", device.info().architecture);
        for (const std::uint32_t threads : {32, 100, 256, 768}) {
            int blocks = 0;
            gpu::call(device, "calculate", &gpu::Driver::cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks,
                      code.kernel("k"), threads, 512);
            EXPECT_EQ(occupancy(card_of(device), resources, {.block = {threads}, .shared_bytes = 512}).blocks, blocks);
        }
    }
}

}  // namespace
}  // namespace wf::lab

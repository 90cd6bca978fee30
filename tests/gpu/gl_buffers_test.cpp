#include "gpu/gl_buffers.hpp"

#include <glad/glad.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>

#include "gpu/kernels.hpp"
#include "render/context.hpp"
#include "render/picture.hpp"
#include "support/backends.hpp"

namespace wf::gpu {
namespace {

void upload_to_gl(unsigned object, std::span<const std::byte> bytes) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, object);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
}

class SharedBuffers : public testing::TestWithParam<Path> {};
INSTANTIATE_TEST_SUITE_P(By, SharedBuffers, testing::Values(Path::interop, Path::copy));

TEST_P(SharedBuffers, ShowWhatKernelsWroteAndKeepItAtEverySize) {
    WF_NEEDS_GPU();
    const render::HeadlessContext context;
    const auto executor = make_executor(Device::open(Device::Choice::of_gl_context));
    const auto module = executor->load(nvrtc::compile_cuda(R"(
        extern "C" __global__ void k(int* picture, float* heights) {
            int i = blockIdx.y * gridDim.x + blockIdx.x;
            picture[i] += i;
            heights[i] += 0.5f;
        })"));
    for (const Size size : {Size{1, 1}, Size{257, 131}, Size{500, 500}}) {
        const render::Picture picture({.size = size, .has_heights = true});
        const std::array<GlBuffer, 2> buffers{{{"picture", picture.picture_buffer(), picture.layout().picture_bytes()},
                                               {"heights", picture.heights_buffer(), picture.layout().height_bytes()}}};
        const auto shared = share(*executor, buffers, upload_to_gl, GetParam());
        if (executor->device()->owns_gl_context()) {
            ASSERT_EQ(shared->path(), GetParam()) << shared->reason();
        }
        for (int frame = 1; frame <= 3; ++frame) {
            const auto mapped = shared->map();
            const Dim3 grid{static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
            module->launch("k", {.grid = grid}, std::array<Argument, 2>{mapped[0], mapped[1]});
            shared->unmap();
            const Frame seen = picture.download();
            std::size_t last = 0;
            std::memcpy(&last, &seen.picture[seen.picture.size() - 4], 4);
            EXPECT_EQ(last, frame * (size.area() - 1));
            EXPECT_THAT(seen.heights, testing::Each(0.5F * frame));
            EXPECT_TRUE(executor->finish().faults.empty());
        }
    }
}

TEST(SharedBuffersPath, MoveToAnotherExecutorZeroedAndOutliveTheFirst) {
    WF_NEEDS_GPU();
    const render::HeadlessContext context;
    const auto device = Device::open(Device::Choice::of_gl_context);
    auto first = make_executor(device);
    const auto second = make_executor(device);
    const render::Picture picture({.size = {2, 1}});
    const std::array<GlBuffer, 1> buffers{{{"picture", picture.picture_buffer(), 8}}};
    const auto shared = share(*first, buffers, upload_to_gl);
    if (shared->path() == Path::copy) GTEST_SKIP() << shared->reason();
    shared->map()[0]->fill(std::byte{9});
    shared->unmap();

    ASSERT_TRUE(shared->move_to(*second));
    first.reset();
    shared->map()[0]->write(std::array{std::byte{5}}, 4);
    shared->unmap();
    EXPECT_EQ(picture.read_pixel(0, 0).channels[0], 0);
    EXPECT_EQ(picture.read_pixel(1, 0).channels[0], 5);
}

TEST(SharedBuffersPath, FollowsTheEnvironment) {
    WF_NEEDS_GPU();
    const render::HeadlessContext context;
    const auto executor = make_executor(test::gpu_device());
    setenv("WARPFIELD_INTEROP", "0", 1);
    const auto shared = share(*executor, {}, upload_to_gl);
    unsetenv("WARPFIELD_INTEROP");
    EXPECT_EQ(shared->path(), Path::copy);
    EXPECT_EQ(shared->reason(), "WARPFIELD_INTEROP=0 is set.");
}

TEST(SharedBuffersPath, CopiesWhereTheDriverRefuses) {
    WF_NEEDS_GPU();
    const render::HeadlessContext context;
    const auto executor = make_executor(test::gpu_device());
    const std::array<GlBuffer, 1> unknown{{{"picture", 12345, 16}}};
    const auto shared = share(*executor, unknown, upload_to_gl);
    EXPECT_EQ(shared->path(), Path::copy);
    EXPECT_FALSE(shared->reason().empty());
}

}  // namespace
}  // namespace wf::gpu

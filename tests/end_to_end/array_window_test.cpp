#include <gmock/gmock.h>

#include <array>
#include <cstring>

#include "core/files.hpp"
#include "support/window.hpp"

namespace wf {
namespace {

constexpr const char* sum_of_thousand = R"(// @launch block=256 grid=4
// @buffer a[1000] init=index
// @buffer b[1000] init=index
// @buffer c[1000] output
// @set n=1000
__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
})";

constexpr const char* quarters_of_table = R"(// @launch block=3x2 grid=1
// @buffer a[2][3] init={3, 1, 4, 1, 5, 9}
// @buffer c[2][3] output
__global__ void quarter(const int* a, float* c) {
    int i = threadIdx.y * 3 + threadIdx.x;
    c[i] = a[i] / 4.0f;
})";

constexpr const char* hello_from_threads = R"(// @launch block=2 grid=1
__global__ void hello() { printf("Hello from thread %d\n", threadIdx.x); })";

void save_under_offered_name(test::Window& window, const std::string& name) {
    window.wait_for("dialog/name", name);
    window.key("Return");
}

TEST(ArraysInTheWindow, TheChooserAndItsKeyChangeBothViews) {
    WF_NEEDS_WINDOW();
    const test::Scratch scratch;
    test::Window window({scratch.write("quarter.cu", quarters_of_table).string()});
    window.wait_for("array", "c");
    EXPECT_EQ(window.value("array/a"), "a  int[2][3]");
    EXPECT_EQ(window.value("array/c"), "c  float[2][3]  output");
    window.wait_for("cell values", "0.750 to 2.250 in 6 cells");
    window.hover_pixel(1, 1);
    window.wait_for("pixel", "c[1][1] = 1.25");
    for (const char* absent : {"Size", "Format", "Play", "formula"}) EXPECT_FALSE(window.has(absent)) << absent;

    window.click("array/a");
    window.wait_for("cell values", "3 to 9 in 6 cells");
    window.wait_for("colour bar", "0..10");
    window.key("2");
    window.hover("3D view");
    window.wait_for("pixel", "a[");
    window.key("F5 a");
    window.wait_for("slide");
    window.wait_for("array", "c");
    window.hover("3D view");
    window.wait_for("pixel", "c[");
}

TEST(ArraysInTheWindow, AWrappedArrayEndsAtItsLastElement) {
    WF_NEEDS_WINDOW();
    const test::Scratch scratch;
    test::Window window({scratch.write("add.cu", sum_of_thousand).string()});
    window.wait_for("picture", "32x32");
    window.hover_pixel(7, 31);
    window.wait_for("pixel", "c[999] = 1998");
    window.hover_pixel(8, 31);
    window.wait_gone("pixel");

    window.enter("Grid", "3");
    window.wait_for("launch", "3 blocks of 256 threads");
    window.hover_pixel(7, 31);
    window.wait_for("pixel", "c[999] = 0");
    window.hover_pixel(16, 16);
    window.wheel(8);
    const std::string visible = window.value("cell values");
    EXPECT_LT(std::stoi(visible.substr(visible.find(" in ") + 4)), 200) << visible;
}

TEST(ArraysInTheWindow, TheShownArrayIsExportedForNumPy) {
    WF_NEEDS_WINDOW();
    const test::Scratch scratch;
    test::Window window({scratch.write("quarter.cu", quarters_of_table).string()});
    window.click("array/a");
    window.wait_for("array", "a");
    window.click("tab/Export");
    window.click("Data");
    window.click("Start export");
    save_under_offered_name(window, "quarter-a.npy");
    window.wait_for("Export outcome", "quarter-a.npy");
    const std::string file = read_file(window.folder() / "quarter-a.npy", 1000);
    EXPECT_THAT(file, ::testing::HasSubstr("'<i4', 'fortran_order': False, 'shape': (2, 3)"));
    std::array<int, 6> elements{};
    std::memcpy(elements.data(), &file.at(file.size() - sizeof elements), sizeof elements);
    EXPECT_THAT(elements, ::testing::ElementsAre(3, 1, 4, 1, 5, 9));
}

TEST(ArraysInTheWindow, HelloWorldShowsWhatItPrints) {
    WF_NEEDS_WINDOW();
    const test::Scratch scratch;
    test::Window window({scratch.write("hello.cu", hello_from_threads).string()});
    window.wait_for("printed page", "Hello from thread 0 Hello from thread 1");
    for (const char* absent : {"no picture", "array", "2D", "Size", "Format", "Play", "Reset view"}) {
        EXPECT_FALSE(window.has(absent)) << absent;
    }
    window.enter("Block", "3");
    window.wait_for("printed page", "Hello from thread 2");
    window.wait_for("launch", "1 block of 3 threads");
    window.click("tab/Lab");
    window.click("Occupancy");
    window.wait_for("Registers");
    EXPECT_FALSE(window.has("Sweep"));
    window.click("tab/Export");
    window.click("Save printed text");
    save_under_offered_name(window, "hello.txt");
    window.wait_for("toast", "Saved hello.txt");
    EXPECT_EQ(read_file(window.folder() / "hello.txt", 1000),
              "Hello from thread 0\nHello from thread 1\nHello from thread 2\n");
}

}  // namespace
}  // namespace wf

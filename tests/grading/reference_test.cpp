#include "grading/submissions.hpp"
#include "support/scratch.hpp"

// What is known about the reference holds for the work, however it became known.
namespace wf::test {
namespace {

constexpr const char* in_rows_of_pixels = "out[y * width + x] = make_uchar4(4 * x, 4 * y, 9, 255);";

std::string gradient(std::string_view pointer, std::string_view store) {
    return edited(painter(fmt::format("if (x < width && y < height) {{ {} }}", store), "size=48x32").text,
                  "uchar4* out", pointer);
}

std::string without_launch(const std::string& kernel) { return edited(kernel, "// @launch size=48x32", ""); }

TEST(Reference, PassesOnWhatATrialRunObserved) {
    const std::string columns =
        without_launch(gradient("int* out", "out[x * height + y] = 4 * x | 4 * y << 8 | 9 << 16 | 255 << 24;"));
    const std::string task = edited(edited(columns, "width", "a"), "height", "b") + R"(int main() {
    int* p;
    cudaMalloc(&p, 48 * 32 * 4);
    paint<<<dim3(3, 2), dim3(16, 16)>>>(p, 48, 32);
})";
    const std::string pixels = without_launch(gradient("uchar4* out", in_rows_of_pixels));
    EXPECT_TRUE(gets("pass", held_to(task, columns)));
    EXPECT_TRUE(gets("pass", held_to(task, edited(pixels, "y * width + x", "x * height + y"))));
    EXPECT_TRUE(gets("fail", held_to(task, pixels)));
}

TEST(Reference, IsNotOverruledByATrialRunOfTheWork) {
    const std::string task = gradient("uchar4* out", in_rows_of_pixels);
    const std::string unnamed = edited(edited(task, "width", "a"), "height", "b");
    EXPECT_TRUE(gets("pass", held_to(task, unnamed)));
    EXPECT_TRUE(gets("fail", held_to(task, edited(unnamed, "int a, int b", "int b, int a"))));
}

TEST(Reference, SaysWhatAWordOfThePictureHolds) {
    const std::string task = gradient("uchar4* out", in_rows_of_pixels);
    const std::string packed = gradient("int* out", "out[y * width + x] = 4 * x | 4 * y << 8 | 9 << 16;");
    EXPECT_TRUE(gets("pass", held_to(task, packed)));
    EXPECT_TRUE(
        gets("fail", held_to(task, edited(packed, "4 * x | 4 * y << 8 | 9 << 16", "9 | 4 * y << 8 | x << 18"))));
    const std::string blue_first = edited(task, "size=", "format=bgra8 size=");
    EXPECT_TRUE(gets("pass", held_to(blue_first, packed)));
    EXPECT_TRUE(gets("pass", held_to(blue_first, edited(edited(task, "uchar4* out", "unsigned char* out"), "out[",
                                                        "((uchar4*)out)["))));
    EXPECT_TRUE(gets("fail", held_to(blue_first, gradient("unsigned char* out", "out[y * width + x] = x;"))));
}

TEST(Reference, KeepsItsValuesWhereTheWorkUsesTheirNamesForOthers) {
    const std::string task = edited(gradient("uchar4* out", edited(in_rows_of_pixels, "9", "gain * (20 + 30 * t)")),
                                    "int height", "int height, float t, float gain");
    const std::string crossed = edited(edited(task, "float t, float gain", "float gain, float t"),
                                       "gain * (20 + 30 * t)", "t * (20 + 30 * gain)");
    EXPECT_TRUE(gets("pass", held_to(task, crossed)));
    EXPECT_TRUE(gets("pass", held_to(task, crossed, {}, {.values = {{"t", "2"}, {"gain", "3"}}})));
    EXPECT_TRUE(gets("pass", held_to(task, edited(task, "width", "across"), {}, {.values = {{"width", "20"}}})));
}

TEST(Reference, GivesItsPhotoAtItsOwnSize) {
    const Scratch folder;
    const auto filter = [](std::string_view more, std::string_view launch) {
        return painter("if (x < width && y < height) out[y * width + x] = input[y * width + width - 1 - x];", launch,
                       fmt::format(", const uchar4* input{}", more))
            .text;
    };
    folder.write("photo.pgm", "P5 3 2 255\nAZaz09");
    const auto graded = [&](std::string_view launch, const std::string& work) {
        const auto reference = scene::read_source(folder.write("solution.cu", filter("", launch)));
        return check::check_scene(scene::read_source(folder.write("work.cu", work)), {}, {.reference = reference});
    };
    // With one more parameter, the work is read by itself.
    for (const char* more : {"", ", int unused"}) {
        const inspect::Report report = graded("image=photo.pgm", filter(more, "block=8x8"));
        EXPECT_TRUE(gets("pass", report));
        EXPECT_EQ(report.launch.value().size, (Size{3, 2}));
    }
    EXPECT_TRUE(gets("pass", graded("size=8x8", filter("", "image=photo.pgm"))));
    EXPECT_TRUE(gets("ungraded", graded("size=8x8", filter(", int unused", "image=photo.pgm")), "of its own"));
}

TEST(Reference, FailsNobodyByAGuessAboutItsFormat) {
    const std::string task = gradient("void* out", "((uchar4*)out)[y * width + x] = make_uchar4(x, 1, 2, 255);");
    const std::string unknown = edited(task, "{ ((", "{ if (x == 40 && y == 30) ((");
    const std::string field = "__device__ float field(float x, float y, float t) { return x; }";
    EXPECT_TRUE(gets("fail", held_to(task, field)));
    EXPECT_TRUE(gets("ungraded", held_to(unknown, field), "--format"));
    EXPECT_TRUE(gets("pass", held_to(task, task, {}, {.format = parse_pixel_format("bgra8")})));
}

}  // namespace
}  // namespace wf::test

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "release/released.hpp"

namespace wf::test {
namespace {

/// The values of a .npy file, whose header must give that type and shape.
template <typename Value>
std::vector<Value> npy_values(const std::filesystem::path& path, const std::string& type, const std::string& shape) {
    const std::string bytes = read(path);
    EXPECT_THAT(bytes, ::testing::StartsWith(std::string("\x93NUMPY\x01\x00", 8)));
    const std::size_t start = bytes.find('\n', 10) + 1;
    EXPECT_THAT(bytes.substr(0, start),
                ::testing::HasSubstr(fmt::format("'descr': '{}', 'fortran_order': False, 'shape': {}", type, shape)));
    std::vector<Value> values((bytes.size() - start) / sizeof(Value));
    std::memcpy(values.data(), &bytes[start], values.size() * sizeof(Value));
    return values;
}

/// Stores 51, 102, 153 and so on, in the first `count` elements; a float gets them over 255.
std::string counting_kernel(const std::string& type, int count) {
    return fmt::format(
        "// @launch size=1x1 block={} grid=1\n"
        "__global__ void count({}* out) {{ out[threadIdx.x] = 51 * (threadIdx.x + 1) / {}; }}\n",
        count, type, type == "float" ? "255.0f" : "1");
}

TEST_P(ReleaseOn, PixelFormatsKeepTheirNamesAndLayouts) {
    struct Family {
        std::string type;
        std::string range;
        std::vector<std::string> names;  ///< One channel; three, and with blue first; four, and with blue first.
    };
    const std::vector<Family> families{{"unsigned char", "0..255", {"gray8", "rgb8", "bgr8", "rgba8", "bgra8"}},
                                       {"float", "0..1", {"float", "float3", "float3-bgr", "float4", "float4-bgr"}},
                                       {"int", "0..255", {"int", "int3", "int3-bgr", "int4", "int4-bgr"}}};
    const std::vector<std::pair<int, Rgba>> layouts{
        {1, {51, 51, 51}}, {3, {51, 102, 153}}, {3, {153, 102, 51}}, {4, {51, 102, 153}}, {4, {153, 102, 51}}};
    for (const auto& [type, range, names] : families) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            folder.write("count.cu", counting_kernel(type, layouts[i].first));
            const Image picture =
                render(on_backend("count.cu --colormap gray --range " + range + " --format " + names[i]));
            EXPECT_EQ(picture.at(0, 0), layouts[i].second) << names[i];
        }
    }
}

TEST_P(ReleaseOn, NpyFilesKeepTheirTypesShapesAndValues) {
    const auto save = [&](const std::string& arguments) {
        output_of(on_backend("render -o out.npy " + arguments));
        return folder / "out.npy";
    };
    EXPECT_THAT(npy_values<float>(save("--formula x+10*y --size 2x2"), "<f4", "(2, 2)"),
                ::testing::ElementsAre(4.5, 5.5, -5.5, -4.5));
    EXPECT_THAT(npy_values<float>(save("--formula t --size 2x1 --duration 1 --fps 2"), "<f4", "(2, 1, 2)"),
                ::testing::ElementsAre(0, 0, 0.5, 0.5));
    EXPECT_THAT(npy_values<std::uint8_t>(save("homework.cu --size 2x1"), "|u1", "(1, 2, 4)"),
                ::testing::ElementsAre(200, 10, 20, 255, 200, 10, 20, 255));
    folder.write("count.cu", counting_kernel("int", 3));
    EXPECT_THAT(npy_values<std::int32_t>(save("count.cu --format int3"), "<i4", "(1, 1, 3)"),
                ::testing::ElementsAre(51, 102, 153));
}

TEST_F(Release, ColourMapsKeepTheirNamesAndColours) {
    for (const std::string name : {"viridis", "gray", "magma", "inferno", "plasma", "cividis", "ocean", "balance"}) {
        EXPECT_TRUE(same_picture(render("--formula x/256 --size 256x1 --colormap " + name),
                                 read_image(released("pictures/colormap_" + name + ".png")), 1))
            << name;
    }
}

TEST_F(Release, OverlaysKeepTheirNamesAndEachDrawsItsOwnPicture) {
    folder.write("gaps.cu",
                 "// @launch size=64x32 block=16x16\n"
                 "__global__ void paint(uchar4* out, int width) {\n"
                 "    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
                 "    if (x < 60) out[y * width + x] = make_uchar4(x, y, 0, 255);\n"
                 "}\n");
    std::vector<Image> earlier;
    for (const std::string name :
         {"none", "blocks", "warps", "threads", "instructions", "divergence", "sectors", "banks", "findings"}) {
        const Image picture = render("gaps.cu --output-size 512x256 --overlay " + name);
        EXPECT_EQ(std::ranges::count(earlier, picture), 0) << name;
        earlier.push_back(picture);
    }
    EXPECT_FALSE(render("gaps.cu --output-size 512x256 --overlay findings --no-legend") == earlier.back());
}

TEST_F(Release, TheGalleryKeepsItsScenesAndTheirControls) {
    const std::map<std::string, std::string> gallery{
        {"chladni", "m=2 n=5 spread=0.2"},
        {"gaussian", "sigma=1"},
        {"greyscale", "weights=1,0,0 split=0.2"},
        {"heat", "conduction=0.1 cooling=0.01 flame=3"},
        {"interference", "separation=1 wavelength=0.3 frequency=1 second_source=false"},
        {"julia", "speed=0.5 margin=1.1 iterations=20"},
        {"laplacian", "gain=2"},
        {"life", "ticks_per_generation=2"},
        {"mandelbrot", "centre=0,0 depth=1 iterations=20"},
        {"plasma", "scale=2 speed=1 base=0.5,0.5,0.5 contrast=0.2,0.2,0.2"},
        {"ray_march", "paint=0,1,0 thickness=0.1 melt=0.2"},
        {"ripple", "amplitude=0.5 wavelength=0.5 frequency=1 damping=2"},
        {"ripple_kernel", "wavelength=10 reach=50"},
        {"warped_noise", "scale=1 warp=2 octaves=2"},
        {"water", "calm=0.01 rain_gap=5"},
        {"waves", "across=2 up=3 frequency=1 lifetime=2 strike=5"}};
    const std::string list = "\n" + output_of("list");
    for (const auto& [name, controls] : gallery) {
        EXPECT_THAT(list, ::testing::HasSubstr("\n" + name + " "));
        // A name that the scene lacks, or a value of another shape, is refused.
        std::string line = "render -o out.png --size 32x18 " + name;
        for (const std::string_view control : split(controls, " ")) line += fmt::format(" --set {}", control);
        const Outcome outcome = attempt(line);
        EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
    }
}

TEST_P(ReleaseOn, EveryFunctionOfTheDeviceHeaderGivesItsKnownValue) {
    const Outcome outcome = attempt(on_backend("render device_header.cu -o out.png"));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "109 right\n");
}

}  // namespace
}  // namespace wf::test

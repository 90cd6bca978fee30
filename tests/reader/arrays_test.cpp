#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <limits>
#include <set>

#include "reader/data_files.hpp"
#include "reader/edit.hpp"
#include "reader/read_scene.hpp"
#include "scene/plan.hpp"
#include "support/scratch.hpp"

namespace wf::reader {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Lt;
using ::testing::StartsWith;
using Extents = std::vector<std::size_t>;

std::string copy_kernel(std::string_view type = "float") {
    return fmt::format(
        "{1}\n__global__ void k(const {0}* a, {0}* c, int n) {{ if (threadIdx.x < n) c[threadIdx.x] = *a; }}", type,
        type == "half" ? "\n#include <cuda_fp16.h>" : "");
}

/// The numbers that an array starts with, one for each component and member.
std::vector<ExactNumber> first_numbers(const Scene& scene, std::size_t index = 0) {
    const Array array = make_plan(scene, {}).arrays.at(index);
    std::vector<std::byte> bytes = first_bytes(scene.buffers[index].contents, array);
    bytes.resize(array.bytes());
    std::vector<ExactNumber> numbers;
    for (std::size_t element = 0; element < array.count(); ++element) {
        for (const NumberSlot& slot : number_slots(array.element))
            numbers.push_back(load_exactly(slot.scalar, &bytes[array.offset_of(element) + slot.offset]));
    }
    return numbers;
}

template <typename Number>
std::string raw(std::initializer_list<Number> numbers, std::endian order = std::endian::little) {
    std::string bytes;
    for (const Number& number : numbers) {
        std::string one(reinterpret_cast<const char*>(&number), sizeof number);
        if (order == std::endian::big) std::ranges::reverse(one);
        bytes += one;
    }
    return bytes;
}

std::string npy(std::string_view dtype, std::string_view shape, std::string_view data, char version = 1,
                std::string_view fortran = "False") {
    const std::string header =
        fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", dtype, fortran, shape);
    const std::string length = raw({static_cast<std::uint32_t>(header.size())}).substr(0, version == 1 ? 2 : 4);
    return fmt::format("\x93NUMPY{}{}{}{}{}", version, '\0', length, header, data);
}

class ArrayReading : public ::testing::Test {
  protected:
    Scene read(std::string text, const Settings& settings = {}) const {
        return read_scene({.name = "a.cu", .path = folder / "a.cu", .text = std::move(text)}, settings);
    }

    /// `LINE: MESSAGE`.
    std::string error_in(const std::string& text, const Settings& settings = {}) const {
        try {
            make_plan(read(text, settings), settings);
        } catch (const SceneError& error) {
            return fmt::format("{}: {}", error.diagnostics()[0].line, error.diagnostics()[0].message);
        }
        return "no error";
    }

    std::vector<ExactNumber> filled(std::string_view type, std::string_view directive) const {
        return first_numbers(read(fmt::format("// @buffer a{}\nstruct P {{ char on; float2 at; double m; }};{}",
                                              directive, copy_kernel(type))));
    }

    std::vector<ExactNumber> loaded(std::string_view type, const std::string& file, std::string_view shape = "") const {
        folder.write("größe 1.npy", file);
        return filled(type, fmt::format("{} init=größe 1.npy", shape));
    }

    test::Scratch folder;
};

TEST_F(ArrayReading, ShapesAndLaunchesFollowTheSetNames) {
    const Scene scene = read(
        "#define HALF (TILE / 2)\nconstexpr int TILE = 8;\n"
        "// @launch block=HALF grid=(n + block.x - 1) / block.x shared=depth * 4\n"
        "// @buffer a [depth] [n + 1][TILE]\n// @buffer c[n] output  // the result\n// @set n=10 depth=2" +
        copy_kernel());
    EXPECT_FALSE(scene.has_picture);
    const Plan plan = make_plan(scene, {});
    EXPECT_EQ(plan.arrays[0].shape, (Extents{2, 11, 8}));
    EXPECT_EQ(plan.arrays[1],
              (Array{.name = "c", .element = ElementType::of(Scalar::f32), .shape = {10}, .output = true}));
    EXPECT_EQ(plan.main_launch().shape, (LaunchShape{{3}, {4}, 8}));
    EXPECT_TRUE(scene.notes.empty());

    const Settings more{.values = {{"n", "100000"}, {"depth", "3"}}};
    EXPECT_NO_THROW(check_settings(scene, more));
    EXPECT_EQ(make_plan(scene, more).arrays[0].shape, (Extents{3, 100001, 8}));
    EXPECT_EQ(make_plan(scene, more).main_launch().shape, (LaunchShape{{25000}, {4}, 12}));
    EXPECT_EQ(make_plan(scene, {.grid = "n / 5"}).main_launch().shape.grid, Dim3{2});
    for (const Control& control : scene.controls) EXPECT_EQ(control.range.low, 1) << control.name;
}

TEST_F(ArrayReading, WhatIsLeftOpenFollowsTheFirstOutputAndIsAGuess) {
    const Scene scene = read(
        "// @buffer c[20][28] output\n__global__ void k(const int* a, int* c, int rows, int cols, int n) {\n"
        "    c[threadIdx.y * cols + threadIdx.x] = a[rows] + n; }");
    const Plan plan = make_plan(scene, {.size = Size{64, 64}});
    EXPECT_EQ(plan.arrays[0].shape, (Extents{20, 28}));
    EXPECT_EQ(plan.arrays[0].shape_origin, Origin::guessed);
    EXPECT_EQ(plan.arrays[1].shape_origin, Origin::stated);
    const Launch& launch = plan.main_launch();
    EXPECT_EQ(launch.shape, (LaunchShape{{2, 2}, {16, 16}}));
    EXPECT_EQ(launch.grid_origin, Origin::guessed);
    std::vector<double> lengths;
    for (const Binding& argument : std::span(launch.arguments).subspan(2)) {
        lengths.push_back(argument_value(argument, plan, launch.shape));
        EXPECT_EQ(argument.origin, Origin::guessed);
    }
    EXPECT_THAT(lengths, ElementsAre(20, 28, 560));

    std::vector<Note::About> guesses;
    for (const Note& note : standing_notes(scene, {.block = Dim3{8, 8}, .values = {{"n", "3"}}}))
        guesses.push_back(note.about);
    EXPECT_THAT(guesses, ElementsAre(Note::About::buffer, Note::About::grid, Note::About::value, Note::About::value));
}

TEST_F(ArrayReading, TheDefaultLaunchSuitsTheKernel) {
    const auto launch = [&](std::string_view directives, std::string_view parameters, std::string_view body) {
        const Scene scene = read(fmt::format("// {}\n__global__ void k({}) {{ {} }}", directives, parameters, body));
        EXPECT_FALSE(scene.has_picture);
        return make_plan(scene, {}).main_launch().shape;
    };
    EXPECT_EQ(launch("@buffer c[30][20] output", "int* c", "c[threadIdx.x] = 1;"), (LaunchShape{{3}, {256}}));
    EXPECT_EQ(launch("@buffer c[9][8][17] output", "int* c", "c[threadIdx.z] = 1;"),
              (LaunchShape{{3, 1, 3}, {8, 8, 4}}));
    EXPECT_EQ(launch("@buffer c[500] output", "int* c", "*c = 1;"), (LaunchShape{{1}, {1}}));
    EXPECT_EQ(launch("@buffer c count=300", "int* c", "c[threadIdx.x] = 1;"), (LaunchShape{{2}, {256}}));
    EXPECT_EQ(launch("", "", "printf(\"%d\", threadIdx.x);"), (LaunchShape{{1}, {8}}));
    EXPECT_EQ(launch("@launch size=40x20", "float2* c, int w, int h", "c[threadIdx.y].x = 1;"),
              (LaunchShape{{3, 2}, {16, 16}}));
}

TEST_F(ArrayReading, AProgramWithNoPictureKeepsItsOwnLaunchesAndValues) {
    const Scene scene = read(
        "__global__ void hello() {}\n__global__ void k(float2* points, int n) { points[threadIdx.x].x = n; }\n"
        "int main() { float2* d; cudaMalloc(&d, 50 * sizeof(float2)); hello<<<2, 3>>>(); k<<<1, 64>>>(d, 49); }");
    const Plan plan = make_plan(scene, {});
    ASSERT_EQ(plan.launches.size(), 2);
    EXPECT_EQ(plan.launches[0].shape, (LaunchShape{{2}, {3}}));
    EXPECT_EQ(plan.launches[0].block_origin, Origin::read);
    EXPECT_EQ(plan.arrays.at(0).name, "points");
    EXPECT_EQ(plan.arrays[0].shape, Extents{50});
    EXPECT_EQ(plan.arrays[0].shape_origin, Origin::read);
    EXPECT_EQ(scene.controls.at(0).initial, Value{49});
    EXPECT_EQ(plan.main_launch().arguments[1].origin, Origin::read);
}

TEST_F(ArrayReading, ListsAreLaidOutAsInC) {
    EXPECT_THAT(filled("int", "[5] init={2, -7, 0x10,}"), ElementsAre(2, -7, 16, 0, 0));
    EXPECT_THAT(filled("float", "[2][3] init={{1.5f}, {1 / 4.0, 2e3}}"), ElementsAre(1.5, 0, 0, 0.25, 2000, 0));
    EXPECT_THAT(filled("int", "[2][2] init={1, 2, {3}}"), ElementsAre(1, 2, 3, 0));
    EXPECT_THAT(filled("int2", "[2] init={{1}, {2, 3}}"), ElementsAre(1, 0, 2, 3));
    EXPECT_THAT(filled("P", "[2] init={{'a', {2, 3}, 4}, 1}"), ElementsAre(97, 2, 3, 4, 1, 0, 0, 0));
    EXPECT_THAT(filled("int", " init={{1}, {2, 3}}"), ElementsAre(1, 0, 2, 3));
    EXPECT_THAT(filled("int", "[][2] init={1, 2, 3}"), ElementsAre(1, 2, 3, 0));
    EXPECT_THAT(filled("long long", "[] init={-9007199254740993}"), ElementsAre(-9007199254740993.0L));
}

TEST_F(ArrayReading, IndexCountsElements) {
    EXPECT_THAT(filled("float2", "[1][3] init=index"), ElementsAre(0, 0, 1, 1, 2, 2));
    EXPECT_EQ(filled("unsigned char", "[300] init=index").back(), 299 - 256);
}

TEST_F(ArrayReading, ARangeGivesEachOfItsWholeNumbersAndNoOther) {
    for (const char* type : {"int", "float", "half", "long long"}) {
        const auto numbers = filled(type, "[200] init=random(-1..2)");
        EXPECT_THAT(std::set(numbers.begin(), numbers.end()), ElementsAre(-1, 0, 1, 2)) << type;
    }
    EXPECT_THAT(filled("int", "[2] init=random(7 .. 7)"), ElementsAre(7, 7));
    EXPECT_THAT(filled("int", "[99] init=random(-2147483648..2147483647)"), ::testing::Contains(Lt(-1e9)));
}

TEST_F(ArrayReading, ARangeThatIsMalformedOrDoesNotFitIsRefused) {
    for (const std::string range : {"(6..1)", "(0.5..2)", "(3)", "(1..2..3)", "(1..6", "(", "()", "(0..9999999999)"}) {
        EXPECT_THAT([&] { filled("int", "[2] init=random" + range); },
                    ::testing::ThrowsMessage<Error>(HasSubstr("as in init=random(1..6)")))
            << range;
    }
    EXPECT_THAT([&] { filled("unsigned char", "[2] init=random(0..256)"); },
                ::testing::ThrowsMessage<Error>(HasSubstr("from 0 to 256 do not all fit")));
}

TEST_F(ArrayReading, RandomNumbersDependOnThePlaceAndNotOnTheName) {
    const auto scene = [&](std::string_view first) {
        return read(
            fmt::format("// @buffer b[4] init=random\n// @buffer {0}[4] init=random\n"
                        "__global__ void k(const float* {0}, const float* b) {{}}",
                        first));
    };
    EXPECT_EQ(first_numbers(scene("a")), first_numbers(scene("left")));
    EXPECT_NE(first_numbers(scene("a")), first_numbers(scene("a"), 1));
    // The top 24 bits of SplitMix64, worked out apart from the program.
    EXPECT_THAT(first_numbers(scene("a")), ElementsAre(0xA706DDp-24, 0x2A98F5p-24, 0x82876Ep-24, 0xF9BF11p-24));

    EXPECT_EQ(filled("double", "[9] init=random"), filled("float", "[9] init=random"));
    for (const auto& [type, end] : {std::pair("half", 1), {"int", 100}, {"unsigned char", 256}, {"long long", 100}}) {
        const auto numbers = filled(type, "[4000] init=random");
        EXPECT_THAT(numbers, Each(AllOf(Ge(0), Lt(end)))) << type;
        EXPECT_GT(std::ranges::max(numbers), 0.98 * end) << type;
    }
    EXPECT_THAT(filled("P", "[1] init=random"), ElementsAre(Lt(100), Lt(1), Lt(1), AllOf(Ge(1e-6), Lt(1))));
}

TEST_F(ArrayReading, EveryKindOfNumpyFileIsRead) {
    const auto one_two = ElementsAre(1, 2);
    EXPECT_THAT(loaded("float", npy("<f8", "2,", raw({1.0, 2.0}))), one_two);
    EXPECT_THAT(loaded("int", npy(">f4", "2,", raw({1.F, 2.F}, std::endian::big), 2)), one_two);
    EXPECT_THAT(loaded("double", npy("<f2", "2,", raw<std::uint16_t>({0x3C00, 0x4000}), 3)), one_two);
    EXPECT_THAT(loaded("half", npy("|u1", "2L,", "\1\2")), one_two);
    EXPECT_THAT(loaded("float2", npy(">c8", "1,", raw({1.F, 2.F}, std::endian::big))), one_two);
    EXPECT_THAT(loaded("short", npy(">i2", "", raw<std::int16_t>({-300}, std::endian::big))), ElementsAre(-300));
    EXPECT_THAT(loaded("int", npy("|b1", "2,", raw({true, false}))), ElementsAre(1, 0));
    EXPECT_THAT(loaded("unsigned long long", npy("<u8", "1,", raw({UINT64_MAX}))),
                ElementsAre(18446744073709551615.0L));
    EXPECT_TRUE(std::isinf(loaded("half", npy("<f4", "1,", raw({std::numeric_limits<float>::infinity()})))[0]));

    const auto counting = ElementsAre(1, 2, 3, 4, 5, 6);
    const std::string by_columns = npy("<i4", "2, 3", raw({1, 4, 2, 5, 3, 6}), 1, "True");
    EXPECT_THAT(loaded("int", by_columns, "[2][3]"), counting);
    EXPECT_THAT(loaded("int", by_columns, "[6]"), counting);
    EXPECT_THAT(loaded("float3", by_columns, "[2]"), counting);
    const Scene scene = read("// @buffer a init=größe 1.npy" + copy_kernel());
    EXPECT_EQ(make_plan(scene, {}).arrays[0].shape, (Extents{2, 3}));
    EXPECT_THAT(data_files(scene), ElementsAre(folder / "größe 1.npy"));
    EXPECT_EQ(named_data_files(scene.source), data_files(scene));
}

TEST_F(ArrayReading, ABadFileIsNamedWithItsCause) {
    const std::string good = npy("<i4", "2, 3", raw({1, 2, 3, 4, 5, 6}));
    const std::pair<std::string, const char*> files[] = {
        {"1,2,3\n", "not a .npy file"},
        {good.substr(0, good.size() - 1), "needs 24 bytes, and it has 23"},
        {npy("|O", "2, 3", ""), "Python objects"},
        {npy("<U3", "2, 3", ""), "<U3, is not a kind of number"},
        {npy("<i4", "2, 3", "", 4), "version 4"},
        {npy("<i4", "2, -3", ""), "header is damaged"},
        {npy("<i4", "0, 3", ""), "no elements"},
        {npy("<i4", "4294967296, 4294967296", ""), "too large"},
        {npy("|u1", "3, 2", "123456"), "shape [3][2], which does not fit a[2][3]"},
        {npy("<f4", "6,", raw({1.F, 2.5F, 0.F, 0.F, 0.F, 0.F})), "2.5 does not fit the type int. It is in element 1"},
        {npy("<u4", "1,", raw({UINT32_MAX})), "4294967295 does not fit"}};
    const std::string text = "\n// @buffer a[2][3] init=data.npy" + copy_kernel("int");
    EXPECT_THAT(error_in(text), AllOf(StartsWith("2: "), HasSubstr("data.npy"), HasSubstr("No such file")));
    for (const auto& [bytes, cause] : files) {
        folder.write("data.npy", bytes);
        EXPECT_THAT(error_in(text), AllOf(StartsWith("2: "), HasSubstr("data.npy"), HasSubstr(cause)));
    }
    for (std::size_t length = 6; length < good.size(); ++length) {
        folder.write("data.npy", good.substr(0, length));
        EXPECT_THAT(error_in(text), HasSubstr("cut short")) << length;
    }
}

TEST_F(ArrayReading, ABadDirectiveIsNamedWithItsLineAndCause) {
    const std::pair<const char*, const char*> lines[] = {
        {"@buffer a[m]", "Nothing gives 'm' a value"},
        {"@buffer a[n]", "Nothing gives 'n' a value"},
        {"@launch grid=m / 4", "Nothing gives 'm' a value"},
        {"@buffer a[0]", "at least 1"},
        {"@buffer a[-3]", "at least 1"},
        {"@buffer a[2.5]", "whole number"},
        {"@buffer a[m - 4]\n// @set m=4", "[m - 4] is 0"},
        {"@buffer a[2][2][2][2]", "4 dimensions"},
        {"@buffer a[2, 2]", "own brackets"},
        {"@buffer a[2][]", "not an extent"},
        {"@buffer a[2", "never closed"},
        {"@buffer [2]", "parameter's name"},
        {"@buffer a[100000][100000]", "4 GiB"},
        {"@buffer b[4]", "has a pointer called b"},
        {"@buffer n output", "has a pointer called n"},
        {"@buffer a[4] output", "pointer to const"},
        {"@buffer a[4] count=4", "not both"},
        {"@buffer a[4] outptu", "the word output, not 'outptu'"},
        {"@buffer a[4] fill=1", "no setting 'fill='"},
        {"@buffer a[4] init=ones", "no init=ones"},
        {"@buffer a[2] init={1, 2, 3}", "a[2] has room for 2 numbers"},
        {"@buffer a[2][2] init={{1, 2, 3}}", "a row of a[2][2] has room for 2"},
        {"@buffer a[2] init={1, 2", "braces do not match"},
        {"@buffer a[2] init={1, two}", "'two' in the list"},
        {"@buffer a[2] init={1e99}", "does not fit the type float"},
        {"@buffer a init={}", "at least one element"},
        {"@set n=many\n// @buffer c[n] output", "'many' is not a value for n"},
        {"@goal loads <= 4", "no statistic 'loads'"},
        {"@goal global_loads < 4", "STATISTIC <= NUMBER"},
        {"@goal barriers 4", "STATISTIC <= NUMBER"}};
    for (const auto& [line, cause] : lines) {
        EXPECT_THAT(error_in(fmt::format("\n// {}{}", line, copy_kernel())), AllOf(StartsWith("2: "), HasSubstr(cause)))
            << line;
    }
    EXPECT_THAT(error_in("// @buffer a init={1}\n__global__ void k(void* a) {}"), StartsWith("1: init= cannot fill a"));
    EXPECT_THAT(error_in("// @buffer a[2]\n// @buffer a init=index" + copy_kernel()), StartsWith("2: a already has"));
}

TEST_F(ArrayReading, ProseAndStrayCountsAreLeftAlone) {
    const Scene scene = read(
        "// @buffer gone count=4\n// @goal draw a circle\n/** Copies.\n * @buffer the output\n * @goal speed\n */" +
        copy_kernel());
    EXPECT_TRUE(scene.has_picture);
    EXPECT_TRUE(scene.goals.empty());
}

TEST_F(ArrayReading, DirectivesMayStandInABlockComment) {
    const Scene scene =
        read("/*\r\n * @buffer a[3]\r\n * @buffer c[4][2]\toutput\r\n * @goal barriers >= 1\r\n */" + copy_kernel());
    EXPECT_EQ(make_plan(scene, {}).arrays[0].shape, Extents{3});
    EXPECT_TRUE(scene.buffers[1].output);
    ASSERT_EQ(scene.goals.size(), 1);
    EXPECT_EQ(scene.goals[0].line, 4);
    EXPECT_EQ(scene.goals[0].statistic, "barriers");
    EXPECT_FALSE(scene.goals[0].at_most);
}

TEST_F(ArrayReading, SavingKeepsTheDirectivesWhole) {
    const auto text = [](int n, std::string_view block) {
        return fmt::format(
            "// @launch block={} grid=(n+3)/4\n// @buffer a[n] init={{2, 7, 1}}\n// @buffer c[n] output\n"
            "// @set n={}\n// @goal barriers <= 0{}",
            block, n, copy_kernel());
    };
    const Scene scene = read(text(10, "4"));
    EXPECT_EQ(saved_text(scene, {}, {}), scene.text);
    EXPECT_EQ(saved_text(scene, {.size = Size{9, 9}, .block = Dim3{8, 2}, .values = {{"n", "12"}}}, {}),
              text(12, "8x2"));

    const Scene open = read("// @buffer c[4][8] output" + copy_kernel());
    const Plan saved = make_plan(read(saved_text(open, {.values = {{"n", "width * 2"}}}, {})), {});
    EXPECT_EQ(argument_value(saved.main_launch().arguments[2], saved, {}), 16);
}

TEST_F(ArrayReading, ASnapshotNeedsNoFileBesideIt) {
    const auto snapshot = [&](float last) {
        folder.write("data.npy", npy("<f4", "2, 2", raw({0.1F, -3e38F, 1e-40F, last})));
        const Scene scene = read("// @buffer a init=data.npy\n// @buffer c output" + copy_kernel());
        const Scene moved = read_scene({.text = saved_text(scene, {}, {}, Saving::snapshot)});
        EXPECT_EQ(first_numbers(moved), first_numbers(scene));
        EXPECT_EQ(make_plan(moved, {}), make_plan(scene, {}));
        return data_files(moved).size();
    };
    EXPECT_EQ(snapshot(std::numeric_limits<float>::max()), 0);
    EXPECT_EQ(snapshot(std::numeric_limits<float>::infinity()), 1);
}

TEST_F(ArrayReading, APointerToDoublesIsThePictureOnlyIfNoUsualOneIs) {
    EXPECT_EQ(picture_name(read("__global__ void k(double* work, uchar4* out) { *work = 1; *out = {}; }")), "out");
    EXPECT_EQ(picture_name(read("__global__ void k(float2* work, double* out) { *work = {}; *out = 1; }")), "out");
}

TEST_F(ArrayReading, APicturesSizeAndFormatSayWhereTheyCameFrom) {
    const std::string kernel = "\n__global__ void k(unsigned char* p) { p[threadIdx.y] = 1; }";
    EXPECT_EQ(read(kernel).size_origin, Origin::guessed);
    EXPECT_EQ(make_plan(read(kernel), {.size = Size{8, 8}}).size_origin, Origin::stated);
    EXPECT_EQ(read("// @launch size=8x8" + kernel).size_origin, Origin::stated);
    EXPECT_EQ(read("__global__ void k(uchar4* p, int width, int height) {}").size_origin, Origin::stated);
    EXPECT_EQ(read(kernel + "int main() { k<<<dim3(2, 2), dim3(8, 8)>>>(p); }").size_origin, Origin::guessed);
    const Scene allocated = read(kernel + "int main() { cudaMalloc(&p, 50 * 30 * 3); k<<<g, t>>>(p); }");
    EXPECT_EQ(allocated.size_origin, Origin::read);
    EXPECT_EQ(allocated.format_origin, Origin::read);
}

}  // namespace
}  // namespace wf::reader

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "core/geometry.hpp"
#include "core/time.hpp"
#include "launch/executor.hpp"
#include "picture/view.hpp"

namespace wf {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Geometry, ReadsSizesShapesAndRanges) {
    EXPECT_EQ(parse_size("257X131"), (Size{257, 131}));
    EXPECT_EQ(parse_size("16384×1"), (Size{16384, 1}));
    EXPECT_EQ(parse_dim3("64"), (Dim3{64, 1, 1}));
    EXPECT_EQ(parse_dim3("8x4x2"), (Dim3{8, 4, 2}));
    EXPECT_EQ(parse_range("-0.5..2e1"), (Range{-0.5, 20}));
}

TEST(Geometry, RefusesBadInputByName) {
    EXPECT_THAT([] { parse_size("16385x2"); }, ThrowsMessage<Error>(HasSubstr("1 to 16384")));
    EXPECT_THAT([] { parse_size("0x2"); }, ThrowsMessage<Error>(HasSubstr("1 to 16384")));
    EXPECT_THAT([] { parse_size("big"); }, ThrowsMessage<Error>(HasSubstr("WIDTHxHEIGHT")));
    EXPECT_THAT([] { parse_dim3("1x2x3x4"); }, ThrowsMessage<Error>(HasSubstr("XxYxZ")));
    EXPECT_THAT([] { parse_range("1..1"); }, ThrowsMessage<Error>(HasSubstr("empty")));
    EXPECT_THAT([] { parse_range("nan..1"); }, ThrowsMessage<Error>(HasSubstr("LOW..HIGH")));
}

TEST(Time, FramesFallOnExactTicks) {
    for (const int rate : {24, 25, 30, 60, 144}) {
        for (int frame = 0; frame < 1000; ++frame) {
            ASSERT_EQ((parse_time("0.1") + Time(frame, rate)).ticks(), 6 + frame * 60 / rate);
        }
    }
    EXPECT_EQ(Time(-1, 120).ticks(), -1);
}

TEST(Time, ReadsBackWhatItWrites) {
    for (const Time time : {Time(), Time(1, 3), Time(4101, 100), Time(1, 1'000'000), Time::from_seconds(0.1234567)}) {
        EXPECT_EQ(parse_time(to_string(time)), time);
    }
    for (const char* bad : {"-1", "1/0", "soon", "1e9"}) EXPECT_THROW(parse_time(bad), Error) << bad;
}

TEST(View, DifferencesRestoreTheView) {
    const View view{ViewMode::both, "magma", Range{0, 2.5},       {-10, 80, 2}, Overlay::warps,
                    true,           0.5F,    HeightChannel::blue, true,         false};
    View restored;
    for (const ViewOption& option : differences(view)) apply(restored, option);
    EXPECT_EQ(restored, view);
    EXPECT_TRUE(differences(View{}).empty());
    EXPECT_THAT([&] { apply(restored, {"colormap", "jet"}); }, ThrowsMessage<Error>(HasSubstr("viridis")));
}

TEST(Launch, NamesTheBrokenLimit) {
    const auto refusal = [](const char* text) { return ThrowsMessage<SceneError>(HasSubstr(text)); };
    EXPECT_NO_THROW(check_launch({{65536, 65535}, {32, 32}, 49152}));
    EXPECT_THAT([] { check_launch({{}, {64, 48}}); }, refusal("3072 threads"));
    EXPECT_THAT([] { check_launch({{}, {1, 1, 65}}); }, refusal("blockDim.z is 65, and CUDA's limit is 64"));
    EXPECT_THAT([] { check_launch({{1, 65536}, {}}); }, refusal("gridDim.y is 65536"));
    EXPECT_THAT([] { check_launch({{0}, {}}); }, refusal("gridDim.x is 0"));
    EXPECT_THAT([] { check_launch({{}, {}, 49153}); }, refusal("shared memory"));
}

}  // namespace
}  // namespace wf

#include <gmock/gmock.h>

#include <cstring>

#include "play/offscreen_player.hpp"
#include "ptx/layer.hpp"
#include "ptx/precompute.hpp"
#include "support/backends.hpp"

namespace wf::ptx {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// What the GPU's executor does to all that it loads, for the simulator.
class Precomputing final : public Layer {
  public:
    using Layer::Layer;

    std::unique_ptr<wf::Module> load(std::string_view text) override {
        return load_precomputing(text, [&](std::string_view rewritten) { return below().load(loaded = rewritten); });
    }

    std::string loaded;
};

std::string as_loaded(const scene::Source& source) {
    const auto simulator = sim::make_executor();
    Precomputing executor(*simulator);
    executor.load(compile::build(source)->ptx);
    return executor.loaded;
}

TEST(Precomputation, TakesTheRipplesDivisionsOffTheCard) {
    const std::string text = as_loaded(scene::built_in_source("ripple"));
    EXPECT_THAT(text, Not(HasSubstr("div.rn")));
    EXPECT_THAT(text, Not(HasSubstr("rcp.rn")));
    EXPECT_THAT(text, HasSubstr("sqrt.rn"));
}

TEST(Precomputation, LeavesAUsersKernelAsItIs) {
    const scene::Source source = scene::built_in_source("ripple_kernel");
    EXPECT_EQ(as_loaded(source), compile::build(source)->ptx);
}

class PrecomputedValues : public test::OnBackends {};
WF_ON_BACKENDS(PrecomputedValues);

/// Each column is one operation. Row 0 has the sliders themselves, and row 1 copies that only a thread can make.
constexpr const char* each_operation = R"(__constant__ float a = 3, b = 7;
__device__ float operation(int which, float a, float b, float t) {
    float all[] = {a + b, a - t, a * b, a / b, 1 / a, sqrtf(a), floorf(a), fmaf(a, b, t), -a, fabsf(a), a / b / t};
    float chosen = 0;
#pragma unroll
    for (int i = 0; i < 11; ++i) chosen = i == which ? all[i] : chosen;
    return chosen;
}
__device__ float field(float x, float y, float t, int px, int py) {
    const auto own = [&](float value) { return __int_as_float(__float_as_int(value) + py - 1); };
    float shared = operation(px, a, b, t), per_thread = operation(px, own(a), own(b), own(t));
    return py == 0 ? shared : per_thread;
})";

TEST_P(PrecomputedValues, AreThoseThatAThreadWorksOutBitForBit) {
    const auto plain = make_executor();
    Precomputing simulated(*plain);
    const auto program = compile::build({.name = "field.cu", .text = each_operation}, {}, {.fmad = false});
    play::OffscreenPlayer offscreen(GetParam() == Backend::gpu ? *plain : simulated, program, play::Heights::keep);
    const std::pair<const char*, const char*> sliders[] = {{"3", "7"},         {"-2.7", "0"},    {"0", "0"},
                                                           {"1e-39", "0.3"},   {"3e38", "3e38"}, {"0.1", "-1e-44"},
                                                           {"16777217", "0.7"}};
    for (int frame = 1; const auto& [a, b] : sliders) {
        offscreen.configure({.size = Size{11, 2}, .values = {{"a", a}, {"b", b}}}, {});
        const std::vector<float>& values = offscreen.paint({Time(frame++, 3)}).heights;
        for (std::size_t which = 0; which < 11; ++which) {
            if (std::isnan(values[which]) && std::isnan(values[11 + which])) continue;
            EXPECT_EQ(std::bit_cast<std::uint32_t>(values[which]), std::bit_cast<std::uint32_t>(values[11 + which]))
                << "operation " << which << " of " << a << " and " << b;
        }
        if (frame == 2) {
            EXPECT_EQ(values[3], 3.0F / 7);
        }
    }
    if (GetParam() == Backend::sim) {
        EXPECT_THAT(simulated.loaded, HasSubstr("[__wf_precomputed+40]"));
    }
}

}  // namespace
}  // namespace wf::ptx

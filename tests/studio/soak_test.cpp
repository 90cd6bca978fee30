#include <fmt/format.h>
#include <malloc.h>

#include <chrono>
#include <cstdlib>
#include <random>
#include <thread>

#include "core/text.hpp"
#include "gpu/driver.hpp"
#include "render/context.hpp"
#include "studio/studio.hpp"
#include "support/backends.hpp"

namespace wf::studio {
namespace {

struct MemoryInUse {
    double host_megabytes = 0;
    double card_megabytes = 0;
};

MemoryInUse memory_in_use(const RunTarget& target) {
    render::finish_gl();
    const auto heap = mallinfo2();
    std::size_t free = 0;
    std::size_t total = 0;
    if (target.device) target.device->enter().cuMemGetInfo(&free, &total);
    return {static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6, static_cast<double>(total - free) / 1e6};
}

void finish_work(Studio& studio) {
    do {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        studio.update(0);
    } while (!studio.live.settled());
}

/// Edits (a third of them broken), resizes and scene switches. Some are cut short by the next.
void disturb(Studio& studio, int changes, std::mt19937& random) {
    constexpr std::array names{"ripple", "heat", "ripple_kernel", "gaussian"};
    const auto any_size = [&] {
        return Size{static_cast<int>(random() % 400 + 200), static_cast<int>(random() % 200 + 200)};
    };
    Document& document = studio.document;
    std::string original = document.source().text;
    for (int change = 0; change < changes; ++change) {
        switch (change % 4) {
        case 0:
            document.open(
                {.source = scene::built_in_source(names[change / 4 % names.size()]), .settings = {.size = any_size()}});
            original = document.source().text;
            break;
        case 2: document.settings.size = any_size(); break;
        default:
            document.set_text(
                fmt::format("{}\n__constant__ float extra = {}{}\n", original, change, random() % 3 ? ";" : "+"));
        }
        random() % 5 == 0 ? studio.update(0) : finish_work(studio);
    }
    document.open({.source = scene::built_in_source("ripple"), .settings = {.size = Size{64, 64}}});
    finish_work(studio);
}

class Soak : public test::OnBackends {};
WF_ON_BACKENDS(Soak);

// WARPFIELD_SOAK=1000 makes it a real soak.
TEST_P(Soak, MemoryStaysFlatThroughEditsResizesAndSwitches) {
    const char* asked = std::getenv("WARPFIELD_SOAK");
    const int changes = to_number<int>(asked ? asked : "").value_or(16);
    const render::HeadlessContext context;
    Studio studio(GetParam(), {});
    studio.clock.set_playing(false);
    std::mt19937 random(7);

    disturb(studio, 16, random);  // Fills the caches of the compiler and the drivers.
    const MemoryInUse before = memory_in_use(studio.backend_choice.target());
    disturb(studio, changes, random);
    const MemoryInUse after = memory_in_use(studio.backend_choice.target());

    fmt::print("{} changes: heap {:.1f} to {:.1f} MB, card {:.1f} to {:.1f} MB\n", changes, before.host_megabytes,
               after.host_megabytes, before.card_megabytes, after.card_megabytes);
    EXPECT_EQ(studio.live.failure(), nullptr);
    EXPECT_EQ(studio.live.shown().backend, GetParam());
    EXPECT_LT(after.host_megabytes - before.host_megabytes, 4 + 0.02 * changes);
    // Other programs share the card's count, so only a long run on a quiet card says anything.
    if (asked) {
        EXPECT_LT(after.card_megabytes - before.card_megabytes, 32);
    }
}

}  // namespace
}  // namespace wf::studio

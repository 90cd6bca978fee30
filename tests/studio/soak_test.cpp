#include <fmt/format.h>
#include <fmt/ranges.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "gpu/driver.hpp"
#include "render/context.hpp"
#include "studio/studio.hpp"
#include "support/backends.hpp"
#include "support/soak.hpp"
#include "support/waiting.hpp"

namespace wf::studio {
namespace {

struct MemoryInUse {
    double heap_kilobytes = 0;
    double card_megabytes = 0;
};

MemoryInUse memory_in_use(const RunTarget& target) {
    render::finish_gl();
    const auto heap = mallinfo2();
    std::size_t free = 0;
    std::size_t total = 0;
    if (target.device) target.device->enter().cuMemGetInfo(&free, &total);
    return {static_cast<double>(heap.uordblks + heap.hblkhd) / 1e3, static_cast<double>(total - free) / 1e6};
}

void finish_work(Studio& studio) {
    test::wait_until("the scene to be built and painted", [&] {
        studio.update(0);
        return studio.live.settled();
    });
}

constexpr int changes_a_round = 16;

/// Edits (a third of them broken), resizes and scene switches. Some are cut short by the next. Every round ends on the
/// same scene, so the memory in use can be compared.
void make_round_of_changes(Studio& studio, std::mt19937& random) {
    constexpr std::array names{"ripple", "heat", "ripple_kernel", "gaussian"};
    const auto any_size = [&] {
        return Size{static_cast<int>(random() % 400 + 200), static_cast<int>(random() % 200 + 200)};
    };
    Document& document = studio.document;
    std::string original = document.source().text;
    for (int change = 0; change < changes_a_round; ++change) {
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
    const int rounds = test::long_soak_changes().value_or(5 * changes_a_round) / changes_a_round;
    const render::HeadlessContext context;
    Studio studio(GetParam(), {});
    studio.clock.set_playing(false);
    std::mt19937 random(7);

    make_round_of_changes(studio, random);  // Fills the caches of the compiler and the drivers.
    const MemoryInUse first = memory_in_use(studio.backend_choice.target());
    MemoryInUse last = first;
    std::vector<double> growth;
    for (int round = 0; round < rounds; ++round) {
        make_round_of_changes(studio, random);
        const MemoryInUse now = memory_in_use(studio.backend_choice.target());
        growth.push_back((now.heap_kilobytes - last.heap_kilobytes) / changes_a_round);
        last = now;
    }
    fmt::print("The heap's growth in each round, in KB a change: {:.1f}\n", fmt::join(growth, " "));
    EXPECT_EQ(studio.live.failure(), nullptr);
    EXPECT_EQ(studio.live.shown().backend, GetParam());

    // A leak shows in every round. A cache that fills late shows in one, so the middle round is held to the tight
    // bound.
    constexpr double most_kilobytes_a_change = 4;
    std::ranges::sort(growth);
    EXPECT_LT(growth[growth.size() / 2], most_kilobytes_a_change);
    EXPECT_LT(last.heap_kilobytes - first.heap_kilobytes, 1000 + most_kilobytes_a_change * changes_a_round * rounds);
    // Other programs share the card's count, so only a long run on a quiet card says anything.
    if (test::long_soak_changes()) {
        EXPECT_LT(last.card_megabytes - first.card_megabytes, 32);
    }
}

}  // namespace
}  // namespace wf::studio

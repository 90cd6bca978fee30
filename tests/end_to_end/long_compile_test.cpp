#include <gmock/gmock.h>

#include <csignal>

#include "support/compilers.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"
#include "support/waiting.hpp"

namespace wf {
namespace {

TEST(LongCompile, NoProcessOutlivesCtrlCOrAKill) {
    for (const int signal : {SIGINT, SIGKILL}) {
        const test::Scratch folder;
        folder.write("huge.cu", test::endless_compile);
        reproc::process render;
        test::start_logged(render, {test::warpfield_path(), "render", "huge.cu", "--backend", "sim", "-o", "a.png"},
                           folder / "log");
        const int id = render.pid().first;
        test::wait_for_busy_compiler(id);
        const std::vector<int> compilers = test::compilers_of(id);
        ::kill(id, signal);
        EXPECT_EQ(render.wait(reproc::infinite).first, signal == SIGINT ? 1 : 128 + SIGKILL);
        EXPECT_EQ(test::read(folder / "log"), signal == SIGINT ? "warpfield: Cancelled.\n" : "");
        EXPECT_TRUE(test::eventually([&] { return std::ranges::none_of(compilers, test::is_running); }));
    }
}

}  // namespace
}  // namespace wf

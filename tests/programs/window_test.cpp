#include "support/window.hpp"

#include "programs/programs.hpp"

namespace wf::test {
namespace {

class ProgramWindow : public ProgramTest {
  protected:
    void SetUp() override { WF_NEEDS_WINDOW(); }
};

TEST_F(ProgramWindow, RunsOnlyWhenAskedAndOpensAnyLaunchWithItsRealData) {
    std::string text = counting_program;
    text.replace(text.find("int *sums"), 0,
                 "FILE* f = fopen(\"out.pgm\", \"w\"); fputs(\"P2 2 1 255 0 255\\n\", f); fclose(f);");
    Window window({folder.write("program.cu", text), "--backend", "sim"}, environment());
    window.click("tab/Run");
    window.settle();
    EXPECT_FALSE(exists(folder / "out.pgm"));

    window.enter("run/Arguments", "4");
    window.wait_for("run/console", "sum 10");
    window.wait_for("run state", "status 0");
    window.wait_for("run/picture", "out.pgm");
    window.wait_for("opened launch", "4");

    window.click("run/Timeline");
    window.click("launch/2");
    window.wait_for("opened launch", "2");
    window.settle();
    window.click("picture");
    window.wait_for("traced pixel", "sums[");
    window.click("Kernel alone");
    window.wait_gone("opened launch");
    EXPECT_EQ(window.quit(), 0);
    EXPECT_EQ(read(folder / "program.cu"), text);
}

TEST_F(ProgramWindow, AProgramGetsTypedInputAndKeepsItsFindingsWhenStopped) {
    const std::string file = folder.write("program.cu", R"(#include <cstdio>
#include <unistd.h>
int main() {
    cudaSetDevice(7);
    int n = 0;
    scanf("%d", &n);
    printf("twice is %d\n", 2 * n);
    sleep(100);
})");
    Window window({file, "--run"}, environment());
    window.enter("run/input", "21");
    window.wait_for("run/console", "twice is 42");
    window.click("run/stop");
    window.wait_for("run state", "Stopped");
    window.wait_for("finding/api", "cudaSetDevice");
}

}  // namespace
}  // namespace wf::test

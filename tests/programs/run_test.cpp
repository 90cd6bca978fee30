#include <csignal>
#include <fstream>

#include "picture/image.hpp"
#include "programs/programs.hpp"
#include "support/display.hpp"
#include "support/waiting.hpp"

namespace wf::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class Run : public ProgramTest {};

TEST_F(Run, AShuffleShowsARaceInTheProgramsOwnOutput) {
    folder.write("reverse.cu", R"(#include <cstdio>
__global__ void reverse(int* out) {
    __shared__ int tile[128];
    tile[threadIdx.x] = threadIdx.x + 1;
    out[threadIdx.x] = tile[127 - threadIdx.x];
}
int main() {
    int* out;
    cudaMallocManaged(&out, 128 * sizeof(int));
    reverse<<<1, 128>>>(out);
    cudaDeviceSynchronize();
    int zeros = 0;
    for (int i = 0; i < 128; ++i) zeros += out[i] == 0;
    printf("%d zeros\n", zeros);
})");
    EXPECT_EQ(run_file("reverse.cu", {}).out, "0 zeros\n");
    const auto in_order = report.at("findings");
    EXPECT_EQ(run_file("reverse.cu", {"--shuffle", "2"}).out, "64 zeros\n");
    EXPECT_EQ(report.at("findings"), in_order);
}

TEST_F(Run, TheReportListsLaunchesAndArraysAndAnUnchangedProgramIsNotBuiltAgain) {
    folder.write("é x/step.h", "#define EXTRA 0\n#warning being built\n");
    const std::string file = "é x/my program.cu";
    std::string text = std::string("\xEF\xBB\xBF#include \"step.h\" // größe\r\n") + counting_program;
    folder.write(file, text.replace(text.find("result[0]"), 0, "EXTRA + "));
    const Outcome first = run_file(file, {"--", "4"});
    EXPECT_EQ(first.out, "sum 10\n");
    EXPECT_EQ(first.status, 0) << first.err;
    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_EQ(report.at("exit_status"), 0);
    ASSERT_EQ(report.at("launches").size(), 4);
    EXPECT_EQ(report["launches"][3].at("kernel"), "add");
    EXPECT_EQ(report["launches"][3].at("line"), 9);
    EXPECT_EQ(report["launches"][3].at("block"), nlohmann::json({8, 4, 1}));
    EXPECT_EQ(report.at("arrays").at(0).at("name"), "sums");

    EXPECT_THAT(first.err, HasSubstr("being built"));
    const Outcome again = run_file(file);
    EXPECT_EQ(again.out, "sum 6\n");
    EXPECT_THAT(again.err, Not(HasSubstr("being built")));
    folder.write("é x/step.h", "#define EXTRA 100\n");
    EXPECT_EQ(run_file(file).out, "sum 106\n");
}

TEST_F(Run, AMistakeInALoopIsToldOnceAndACrashKeepsIt) {
    const Outcome outcome = run_text(R"(#include <cstdio>
int main() {
    for (int i = 0; i < 50; ++i) cudaSetDevice(7);
    puts("before");
    fflush(stdout);
    *(volatile int*)8 = 1;
})");
    EXPECT_EQ(outcome.out, "before\n");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(findings(), ::testing::UnorderedElementsAre("api:3", "crash:6"));
    EXPECT_EQ(report.at("exit_status"), 128 + SIGSEGV);
}

TEST_F(Run, AnUnsetValueIsFollowedThroughSharedMemoryToItsArray) {
    const Outcome outcome = run_text(R"(__global__ void mirror(const float* in, float* out) {
    __shared__ float tile[64];
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = 2 * tile[63 - threadIdx.x];
}
int main() {
    float *in, *out, result[64];
    cudaMalloc(&in, sizeof result);
    cudaMalloc(&out, sizeof result);
    mirror<<<1, 64>>>(in, out);
    cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
})");
    EXPECT_THAT(findings(), ElementsAre("uninitialised:5"));
    EXPECT_THAT(outcome.err, HasSubstr("uses in[32], which nothing has written"));
    EXPECT_EQ(report.at("findings").at(0).at("fix_line"), 9);
}

TEST_F(Run, ACopyThatLacksItsSizeofIsNamedThoughKernelsReadTheResultsToo) {
    std::string text = counting_program;
    run_text(text.replace(text.find("sums, sizeof result, cudaM"), 19, "sums, 32"));
    EXPECT_THAT(findings(), ElementsAre("unread:9"));
}

TEST_F(Run, TheHostsUseOfDeviceMemoryIsNamed) {
    run_text("int main() {\n int* d;\n cudaMalloc(&d, 64);\n d[3] = 1;\n}");
    EXPECT_THAT(findings(), ElementsAre("host-pointer:4"));
}

TEST_F(Run, TheCardsAttributesAreItsProperties) {
    const Outcome outcome = run_text(R"(#include <cstdio>
int main() {
    cudaDeviceProp is;
    cudaGetDeviceProperties(&is, 0);
    const int pairs[][2] = {{cudaDevAttrMaxSurface2DHeight, is.maxSurface2D[1]},
                            {cudaDevAttrMaxTexture2DLayeredLayers, is.maxTexture2DLayered[2]},
                            {cudaDevAttrMaxTextureCubemapWidth, is.maxTextureCubemap},
                            {cudaDevAttrManagedMemory, is.managedMemory},
                            {cudaDevAttrEccEnabled, is.ECCEnabled}};
    for (const auto& pair : pairs) {
        int value = -1;
        cudaDeviceGetAttribute(&value, cudaDeviceAttr(pair[0]), 0);
        printf("%d ", value == pair[1] ? value : -1);
    }
})");
    EXPECT_EQ(outcome.out, "65536 2048 32768 1 0 ");
}

TEST_F(Run, ACallThatIsNotSimulatedIsNamedAndFails) {
    const Outcome outcome = run_text(
        "#include <cstdio>\nint main() {\n cudaGraph_t graph;\n"
        " printf(\"%d\", cudaGraphCreate(&graph, 0) != cudaSuccess);\n}");
    EXPECT_EQ(outcome.out, "1");
    EXPECT_THAT(findings(), ElementsAre("unsupported:4"));
    EXPECT_THAT(outcome.err, HasSubstr("cudaGraphCreate"));
}

TEST_F(Run, WithNoCheckItEndsAsTheProgramDoes) {
    folder.write("program.cu", "int main() { cudaSetDevice(7); return CODE; }");
    const Outcome outcome = command({"run", "--no-check", "-DCODE=42", "program.cu"});
    EXPECT_EQ(outcome.status, 42);
    EXPECT_EQ(outcome.err, "");
}

TEST_F(Run, NvccBuildsSeveralSourcesThatShareDeviceCode) {
    folder.write("twice.cu", "__device__ int twice(int x) { return 2 * x; }\n");
    folder.write("kernel.cu", R"(__device__ int twice(int);
namespace { __global__ void fill(int* out) { out[threadIdx.x] = twice(*new int(threadIdx.x)); } }
int last_of(int threads) {
    int* out;
    cudaMallocManaged(&out, 8 * sizeof(int));
    fill<<<1, threads>>>(out);
    cudaDeviceSynchronize();
    return out[7];
})");
    folder.write("main.cpp",
                 "#include <cstdio>\nint last_of(int);\n"
                 "int main(int argc, char**) { printf(\"%d\", last_of(7 + argc)); }");
    for (const std::vector<std::string>& line :
         std::vector<std::vector<std::string>>{{"nvcc", "-arch=sm_86", "-dc", "twice.cu", "kernel.cu"},
                                               {"nvcc", "-O2", "main.cpp", "twice.o", "kernel.o", "-o", "app"}}) {
        const Outcome built = command(line);
        ASSERT_EQ(built.status, 0) << built.err;
    }
    EXPECT_EQ(run({folder / "app"}).out, "14");
    EXPECT_THAT(run_file("app", {"--", "one more"}).err, HasSubstr("kernel.cu:2"));
    EXPECT_THAT(findings(), ElementsAre("out-of-bounds:2"));
}

TEST_F(Run, HostCodeRunsOnlyWhenAsked) {
    std::string text = counting_program;
    folder.write("program.cu", text.replace(text.find("int *sums"), 0, "fclose(fopen(\"ran\", \"w\"));"));
    command({"check", "program.cu"});
    command({"render", "program.cu", "--backend", "sim", "-o", "still.png"});
    EXPECT_FALSE(exists(folder / "ran"));
    const Outcome checked = command({"check", "--run", "--json", "program.cu"});
    EXPECT_TRUE(exists(folder / "ran"));
    EXPECT_EQ(nlohmann::json::parse(checked.out).at("launch_count"), 3);
}

TEST_F(Run, RenderFilmsAnArrayWithAFrameForEachLaunch) {
    folder.write("program.cu", counting_program);
    const auto last_number = [&](const std::vector<std::string>& more) {
        std::vector<std::string> line{"render", "--run", "program.cu", "-o", "sums.npy"};
        line.insert(line.end(), more.begin(), more.end());
        const Outcome outcome = command(line);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        const std::string bytes = read(folder / "sums.npy");
        return static_cast<int>(bytes.at(bytes.size() - 4));
    };
    EXPECT_EQ(last_number({"--", "5"}), 15);
    EXPECT_EQ(last_number({"--launch", "2", "--", "5"}), 3);

    const Outcome filmed = command({"render", "--run", "program.cu", "-o", "sums.y4m", "--", "5"});
    EXPECT_THAT(filmed.err, HasSubstr("5 frames"));
    EXPECT_THAT(command({"render", "--run", "program.cu", "--launch", "9", "-o", "none.png"}).err,
                HasSubstr("the program made 3"));
}

TEST_F(Run, TheMemoryViewIsOfTheLastLaunchInTheShapesThatAreStated) {
    const std::string program = R"(
__global__ void row_sums(const int* table, int* sums, int columns) {
    for (int x = 0; x < columns; ++x) sums[threadIdx.x] += table[threadIdx.x * columns + x];
}
int main() {
    int *table, *sums;
    cudaMallocManaged(&table, 12 * sizeof(int));
    cudaMallocManaged(&sums, 3 * sizeof(int));
    for (int i = 0; i < 12; ++i) table[i] = sums[i / 4] = 1;
    for (int round = 0; round < 2; ++round) row_sums<<<1, 3>>>(table, sums, 4);
    cudaDeviceSynchronize();
    return sums[2] != 9;
})";
    const auto picture = [&](const std::string& directive, std::vector<std::string> line) {
        folder.write("program.cu", directive + program);
        line.insert(line.begin(), {"render", "--run", "program.cu", "--select", "sums[2]", "-o", "memory.png"});
        return command(line).status == 0 ? read(folder / "memory.png") : "";
    };
    const std::string last = picture("// @buffer table[3][columns]", {});
    EXPECT_FALSE(last.empty());
    EXPECT_TRUE(last == picture("// @buffer table[3][columns]", {"--launch", "2"}));
    EXPECT_FALSE(last == picture("// @buffer table[3][columns]", {"--launch", "1"}));
    EXPECT_FALSE(picture("// @buffer table[3][columns]", {"--select", "table[2][3]"}).empty());
    EXPECT_TRUE(picture("// @buffer table[3][5]", {"--select", "table[2][3]"}).empty());
}

TEST_F(Run, CtrlCLeavesNoProcessBehind) {
    folder.write("program.cu", R"(#include <csignal>
#include <cstdio>
#include <unistd.h>
int main() {
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    if (fork() == 0) { setsid(); FILE* f = fopen("child", "w"); fprintf(f, "%d\n", getpid()); fclose(f); }
    sleep(100);
})");
    reproc::process process;
    start_logged(process, {"env", "XDG_CACHE_HOME=" + cache.path().string(), warpfield_path(), "run", "program.cu"},
                 folder / "log");
    wait_until("the program's child",
               [&] { return exists(folder / "child") && read(folder / "child").ends_with('\n'); });
    const int child = std::stoi(read(folder / "child"));
    ::kill(process.pid().first, SIGINT);
    EXPECT_EQ(process.wait(reproc::milliseconds(60'000)).first, 130);
    EXPECT_TRUE(eventually([&] { return ::kill(child, 0) != 0; }));
}

TEST_F(Run, GlInteropPaintsBuffersAndImagesInTheProgramsOwnWindow) {
    if (!VirtualDisplay::available()) GTEST_SKIP() << "Xvfb is missing.";
    const VirtualDisplay display;
    Environment on_display = environment();
    on_display["DISPLAY"] = display.name();
    const Outcome outcome = warpfield({"run", known_program("windows/interop.cu")}, on_display, folder.path());
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "buffer: 5 9 1\nimage: 9 5 2\n");
    EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
}

}  // namespace
}  // namespace wf::test

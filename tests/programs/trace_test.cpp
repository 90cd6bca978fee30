#include "programs/programs.hpp"

namespace wf::test {
namespace {

class TraceOfRun : public ProgramTest {
  protected:
    nlohmann::json trace(const std::string& selection, std::vector<std::string> more = {}) const {
        more.insert(more.begin(), {"trace", "program.cu", selection, "--run", "--json"});
        const Outcome outcome = command(more);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return nlohmann::json::parse(outcome.out);
    }
};

TEST_F(TraceOfRun, TakesTheLastLaunchToWriteTheArrayOrTheOneThatIsNamed) {
    folder.write("program.cu", counting_program);
    const nlohmann::json last = trace("sums[2][5]");
    EXPECT_EQ(last.at("launch"), 3);
    EXPECT_EQ(last.at("value"), 6);
    EXPECT_EQ(last.at("thread").dump(), "[5,2,0]");
    EXPECT_EQ(last.at("sources").dump(), R"({"sums":[[2,5]]})");
    EXPECT_EQ(trace("sums[21]", {"--launch", "2"}).at("value"), 3);
    EXPECT_EQ(trace("launch(1).sums[21]").at("value"), 1);
}

TEST_F(TraceOfRun, FollowsATextureOverPitchedMemoryAndAPointerInAStruct) {
    folder.write("program.cu", R"(struct Table { int length; float* entries; };
__global__ void fill(float* rows, size_t pitch) { rows[threadIdx.y * pitch / 4 + threadIdx.x] = 10 * threadIdx.y; }
__global__ void copy(float* entries) { entries[threadIdx.x] = threadIdx.x; }
__global__ void blend(cudaTextureObject_t texels, Table table, float* out) {
    out[threadIdx.x] = tex2D<float>(texels, threadIdx.x + 0.5f, 2.0f) + table.entries[threadIdx.x + 1];
}
int main() {
    float *rows, *entries, *out, result[4];
    size_t pitch;
    cudaMallocPitch(&rows, &pitch, 5 * sizeof(float), 4);
    cudaMalloc(&entries, 8 * sizeof(float));
    cudaMalloc(&out, sizeof result);
    fill<<<1, dim3(5, 4)>>>(rows, pitch);
    copy<<<1, 5>>>(entries);
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {rows, cudaCreateChannelDesc<float>(), 5, 4, pitch};
    cudaTextureDesc reading{};
    reading.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t texels;
    cudaCreateTextureObject(&texels, &resource, &reading, nullptr);
    blend<<<1, 4>>>(texels, {5, entries}, out);
    cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
})");
    const nlohmann::json blended = trace("out[3]");
    EXPECT_EQ(blended.at("value"), 19);
    EXPECT_EQ(blended.at("sources").dump(), R"({"entries":[[4]],"texels":[[1,3],[2,3]]})");
    EXPECT_EQ(trace("entries[7]").at("value"), nullptr);
}

TEST_F(TraceOfRun, SaysWhereAnOffsetPointerStartsAndRenderPicksTheSameLaunch) {
    folder.write("program.cu", R"(__global__ void fill(int* out) { out[threadIdx.x] = 1; }
__global__ void other(int* rest) { rest[threadIdx.x] = 2; }
int main() {
    int* all;
    cudaMallocManaged(&all, 16 * sizeof(int));
    fill<<<1, 4>>>(all + 4);
    other<<<1, 4>>>(all);
    cudaDeviceSynchronize();
    return all[4] - 1;
})");
    const nlohmann::json traced = trace("out[5]");
    EXPECT_EQ(traced.at("thread").dump(), "[1,0,0]");
    EXPECT_EQ(traced.at("pointer_offsets").dump(), R"({"out":4})");
    for (const char* selection : {"out[5]", "launch(1).out[5]"}) {
        const Outcome drawn = command({"render", "program.cu", "--run", "--select", selection, "-o", "x.png"});
        EXPECT_EQ(drawn.status, 0) << drawn.err;
    }
}

}  // namespace
}  // namespace wf::test

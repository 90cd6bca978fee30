#include <gmock/gmock.h>

#include "core/error.hpp"
#include "sim/trial.hpp"

namespace wf::sim {
namespace {

using testing::HasSubstr;

int first_int(const Buffer& buffer) {
    int value = 0;
    std::memcpy(&value, host_bytes(buffer).data(), sizeof value);
    return value;
}

TEST(Memory, BuffersStartZeroedAndRefuseWhatDoesNotFit) {
    const auto executor = make_executor();
    const auto buffer = executor->allocate("small", 6);
    EXPECT_THAT(host_bytes(*buffer), testing::Each(std::byte{0}));
    EXPECT_EQ(buffer->address() % 256, 0U);
    const std::array<std::byte, 4> word{};
    EXPECT_THROW(buffer->write(word, 3), Error);
    EXPECT_THAT([&] { executor->allocate("huge", std::size_t{1} << 50); },
                testing::ThrowsMessage<Error>(HasSubstr("`huge`")));
}

TEST(Memory, EachModuleKeepsItsOwnVariablesBetweenLaunches) {
    const std::string ptx =
        trial_ptx("__constant__ int step = 1; __device__ int total = 100; KERNEL { *out = total += step; }");
    const auto executor = make_executor();
    const auto buffer = executor->allocate("out", 4);
    const auto run_once = [&](Module& module) {
        module.launch("k", {}, std::array<Argument, 1>{buffer.get()});
        return first_int(*buffer);
    };
    const auto module = executor->load(ptx);
    EXPECT_EQ(run_once(*module), 101);
    const int step = 20;
    module->write_variable("step", std::as_bytes(std::span(&step, 1)));
    EXPECT_EQ(run_once(*module), 121);
    EXPECT_EQ(run_once(*executor->load(ptx)), 101);
    EXPECT_THROW(module->write_variable("missing", {}), Error);
}

TEST(Memory, APointerToAFreedBufferFaults) {
    const auto executor = make_executor();
    const auto module = executor->load(trial_ptx("KERNEL { *out = 1; }"));
    const std::uint64_t stale = executor->allocate("gone", 4)->address();
    module->launch("k", {}, std::array<Argument, 1>{std::as_bytes(std::span(&stale, 1))});
    const RunReport report = executor->finish();
    ASSERT_EQ(report.faults.size(), 1U);
    EXPECT_THAT(report.faults[0].message, HasSubstr("outside every buffer and array"));
    EXPECT_TRUE(executor->finish().faults.empty());
}

TEST(Memory, ConstantsCannotBeWritten) {
    const TrialResult result =
        run_cuda("__constant__ int c = 5; KERNEL { int* volatile p = &c; *p = 6; out[TID] = *p; }", {.debug = true});
    ASSERT_EQ(result.report.faults.size(), 1U);
    EXPECT_THAT(result.report.faults[0].message, HasSubstr("'c', which is read-only"));
    EXPECT_THAT(result.out, testing::Each(5));
}

TEST(Memory, AtomicsLoseNothingBetweenCores) {
    EXPECT_EQ(run_cuda("KERNEL { atomicAdd(out, 1); atomicAdd(out + 1 + TID % 2, 2); atomicMax(out + 3, TID); }",
                       {.shape = {{100000}, {1}}, .words = 4, .options = {.threads = 4}})
                  .out,
              (std::vector{100000, 100000, 100000, 99999}));
}

}  // namespace
}  // namespace wf::sim

#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "gpu/executor.hpp"
#include "launch/executor.hpp"
#include "sim/executor.hpp"

namespace wf::test {

/// Null where there is no GPU. It stays open, because making a context takes a large part of a second.
inline std::shared_ptr<gpu::Device> gpu_device() {
    static const auto device = []() -> std::shared_ptr<gpu::Device> {
        try {
            return gpu::Device::open();
        } catch (const gpu::Unavailable&) {
            return nullptr;
        }
    }();
    return device;
}

/// Runs one test body on both back ends, and skips the GPU's turn where there is none:
///
///     class Ripple : public test::OnBackends {};
///     WF_ON_BACKENDS(Ripple);
///     TEST_P(Ripple, IsRound) { executor().load(...); }
class OnBackends : public ::testing::TestWithParam<Backend> {
  protected:
    void SetUp() override {
        if (GetParam() == Backend::gpu && !gpu_device()) GTEST_SKIP() << "There is no GPU.";
    }

    /// `guards` matters only on the GPU.
    std::unique_ptr<Executor> make_executor(bool guards = true) const {
        if (GetParam() == Backend::gpu) return gpu::make_executor(gpu_device(), {.guards = guards});
        return sim::make_executor();
    }

    /// With guards. It lasts as long as the test.
    Executor& executor() {
        if (!executor_) executor_ = make_executor();
        return *executor_;
    }

  private:
    std::unique_ptr<Executor> executor_;
};

inline std::string backend_name(const ::testing::TestParamInfo<Backend>& info) {
    return info.param == Backend::gpu ? "gpu" : "sim";
}

}  // namespace wf::test

#define WF_ON_BACKENDS(Suite)                                                                      \
    INSTANTIATE_TEST_SUITE_P(On, Suite, ::testing::Values(::wf::Backend::sim, ::wf::Backend::gpu), \
                             ::wf::test::backend_name)

/// Starts a test that only a GPU can run.
#define WF_NEEDS_GPU() \
    if (!::wf::test::gpu_device()) GTEST_SKIP() << "There is no GPU."

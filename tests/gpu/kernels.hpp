#pragma once

#include <fmt/format.h>

#include <array>
#include <memory>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include "launch/executor.hpp"
#include "nvrtc/nvrtc.hpp"

namespace wf::test {

/// Runs `k(int* out, const int* in, int n)`, where each buffer has 64 ints and `in[i]` is `100 + i`.
class IntKernel {
  public:
    static constexpr std::size_t count = 64;

    IntKernel(Executor& executor, std::string_view ptx)
        : executor_(executor),
          module_(executor.load(ptx)),
          out_(executor.allocate("out", count * sizeof(int))),
          in_(executor.allocate("in", count * sizeof(int))) {
        std::vector<int> values(count);
        std::iota(values.begin(), values.end(), 100);
        in_->write(std::as_bytes(std::span(values)));
    }

    void launch(int n, const LaunchShape& shape) {
        const std::array<Argument, 3> arguments{out_.get(), in_.get(), std::as_bytes(std::span(&n, 1))};
        module_->launch("k", shape, arguments);
    }

    RunReport run(int n, const LaunchShape& shape = {.grid = {2}, .block = {32}}) {
        out_->fill(std::byte{0xff});
        launch(n, shape);
        return executor_.finish();
    }

    std::vector<int> out() const {
        std::vector<int> values(count);
        out_->read(std::as_writable_bytes(std::span(values)));
        return values;
    }

    Module& module() { return *module_; }

  private:
    Executor& executor_;
    std::unique_ptr<Module> module_;
    std::unique_ptr<Buffer> out_;
    std::unique_ptr<Buffer> in_;
};

/// The PTX of an IntKernel, in which `i` is the thread's number. `before` is line 1, and `body` starts on line 3.
inline std::string int_kernel_ptx(std::string_view body, std::string_view before = {}, bool debug = false) {
    return nvrtc::compile_cuda(fmt::format("{}\nextern \"C\" __global__ void k(int* out, const int* in, int n) {{ "
                                           "int i = blockIdx.x * blockDim.x + threadIdx.x;\n{}\n}}\n",
                                           before, body),
                               {.debug = debug});
}

}  // namespace wf::test

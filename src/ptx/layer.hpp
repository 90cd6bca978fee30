#pragma once

#include "launch/executor.hpp"

namespace wf::ptx {

/// An executor that rewrites PTX, and leaves the running of it to another, which must outlive it.
class Layer : public Executor {
  public:
    explicit Layer(Executor& below) : below_(below) {}

    Backend backend() const override { return below_.backend(); }
    std::string description() const override { return below_.description(); }
    int ptx_architecture() const override { return below_.ptx_architecture(); }
    std::unique_ptr<Buffer> allocate_as(std::string_view name, std::size_t bytes,
                                        const BufferPlace& placement) override {
        return below_.allocate_as(name, bytes, placement);
    }
    RunReport finish() override { return below_.finish(); }

  protected:
    Executor& below() const { return below_; }

  private:
    Executor& below_;
};

}  // namespace wf::ptx

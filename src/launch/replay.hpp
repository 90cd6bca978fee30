#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "launch/sequence.hpp"

namespace wf {

/// One run of a launch sequence, with buffers of its own. The executor and the sequence must outlive it.
class Replay {
  public:
    enum class Code { optimised, debug };
    /// Whether the arrays that have `InitialArray::numbers_behind` are there.
    enum class Numbers { skip, keep };

    /// Throws SceneError.
    Replay(Executor& executor, const LaunchSequence& sequence, Code code = Code::optimised,
           Numbers numbers = Numbers::skip);

    /// Makes every launch, and waits for them. Call it once. Throws SceneError and Cancelled.
    RunReport run(const std::stop_token& stop = {});

    /// Starts only that launch, on memory as it is now.
    void launch(std::size_t index, const std::stop_token& stop = {});

    Module& module() { return *module_; }
    /// In the order of the sequence's arrays. Null for one that was skipped.
    std::span<const std::unique_ptr<Buffer>> buffers() const { return buffers_; }
    std::vector<std::byte> read(std::size_t array) const;
    std::vector<std::unique_ptr<Buffer>> take_buffers() { return std::move(buffers_); }

  private:
    std::string own_name(const std::string& symbol) const;

    Executor& executor_;
    const LaunchSequence& sequence_;
    const DebugCode* debug_ = nullptr;
    std::unique_ptr<Module> module_;
    std::vector<std::unique_ptr<Buffer>> buffers_;
};

}  // namespace wf

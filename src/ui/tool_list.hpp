#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <utility>
#include "ui/tool.hpp"

namespace wf::ui {

/// The tools that plug into the window.
class ToolList {
  public:
    explicit ToolList(std::vector<std::unique_ptr<Tool>> tools) : tools_(std::move(tools)) {}

    std::span<const std::unique_ptr<Tool>> all() const { return tools_; }
    /// Calls a hook of every tool. One that fails shows a toast, and leaves the window usable.
    void each(const std::function<void(Tool&)>& hook) const;
    bool busy() const;
    /// Asks the tools in turn, as far as the first that has a question for the user.
    bool may_close();
    /// That question was answered with `ContinueClosing`: asks the tools after it.
    bool may_continue_closing();

  private:
    std::vector<std::unique_ptr<Tool>> tools_;
    std::size_t asked_ = 0;  ///< How many of them know that the window is to close.
};

}  // namespace wf::ui

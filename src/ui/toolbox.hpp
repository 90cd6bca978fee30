#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "ui/tool.hpp"

namespace wf::ui {

/// The tools that plug into the window.
class Toolbox {
  public:
    Toolbox(studio::Studio& studio, Desk& desk);

    std::span<const std::unique_ptr<Tool>> all() const { return tools_; }
    /// Calls a hook of every tool. One that fails shows a toast, and leaves the window usable.
    void each(const std::function<void(Tool&)>& hook) const;
    bool busy() const;
    bool may_close() const;

  private:
    std::vector<std::unique_ptr<Tool>> tools_;
};

}  // namespace wf::ui

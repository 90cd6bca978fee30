#pragma once

#include <functional>
#include <string>
#include <vector>
#include "core/error.hpp"

namespace wf::ui {

/// Shows a message over the picture for a few seconds.
void toast(std::string message, Severity severity = Severity::note);
/// Runs what the user asked for, and shows its failure as a toast. Returns whether it worked.
bool attempt(const std::function<void()>& action);

/// The toasts that are still to be read.
class Toasts {
  public:
    void add(std::string message, Severity severity);
    /// Stacks them upwards from that point of the screen.
    void draw(float centre_x, float bottom);
    bool empty() const { return toasts_.empty(); }

  private:
    struct Toast {
        std::string message;
        Severity severity;
        double until;
    };

    std::vector<Toast> toasts_;
};

}  // namespace wf::ui

#pragma once

#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "compile/program.hpp"
#include "picture/image.hpp"
#include "studio/arguments/argument_list.hpp"

namespace wf::studio {

/// One way of taking an argument.
struct ArgumentReading {
    std::string label;
    scene::Settings settings;  ///< All of them, with this reading stated.
    bool is_current = false;
};

/// At most eight, the likeliest for its type first. The way that it is taken now is among them.
std::vector<ArgumentReading> likely_readings(const scene::Settings& settings, std::span<const KernelArgument> all,
                                             const KernelArgument& argument);

struct ReadingPreview {
    Image image;          ///< Empty if the scene cannot run so.
    std::string trouble;  ///< Why not, or the first fault of its frame.
};

/// One frame under those settings, fitted into `size`. It always runs in the simulator, since most readings are wrong
/// ones. Throws Cancelled.
ReadingPreview preview_reading(const std::shared_ptr<const compile::Program>& program, const scene::Settings& settings,
                               View view, Size size, const std::stop_token& stop = {});

}  // namespace wf::studio

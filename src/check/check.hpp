#pragma once

#include <functional>
#include <stop_token>
#include <variant>
#include <vector>

#include "inspect/report.hpp"
#include "picture/image.hpp"
#include "picture/view.hpp"
#include "play/player.hpp"
#include "scene/settings.hpp"
#include "scene/source.hpp"
#include "sim/executor.hpp"

namespace wf::check {

/// The right result. Pictures are compared at three times, and at awkward sizes too if both kernels are told theirs.
using Reference = std::variant<std::monostate, scene::Source, Image>;

struct CheckOptions {
    play::Moment moment;           ///< The frame that is observed.
    std::vector<ViewOption> view;  ///< Over each scene's own `@view`, for the colours that are compared.
    Reference reference;
    std::stop_token stop;
    std::uint64_t instruction_limit = sim::Options().instruction_limit;
    /// Called once the scene has compiled, with the settings that it runs under. What it throws reaches the caller.
    std::function<void(const scene::Scene&, const scene::Settings&)> on_read;
};

/// Compiles a scene and watches it run in the simulator. Whatever is wrong with the scene becomes a finding.
/// Thread-safe. Throws Cancelled, and an Error if the reference itself does not work.
inspect::Report check_scene(const scene::Source& source, const scene::Settings& settings = {},
                            const CheckOptions& options = {});

/// Checks the reference scene before any other is held to it, and throws an Error if it has one. The report may still
/// have `unwritten`, which is taken to be meant.
inspect::Report check_reference(const scene::Settings& settings, const CheckOptions& options);

}  // namespace wf::check

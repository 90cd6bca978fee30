#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <variant>
#include <vector>

#include "check/grading/tolerance.hpp"
#include "inspect/report.hpp"
#include "picture/image.hpp"
#include "picture/view.hpp"
#include "play/player.hpp"
#include "scene/settings.hpp"
#include "scene/source.hpp"
#include "sim/executor.hpp"

namespace wf::check {

class Solution;

/// The right result. For many scenes, make it a `Solution` once.
using Reference = std::variant<std::monostate, scene::Source, Image, std::shared_ptr<const Solution>>;

/// What a scene that is held to a reference is given.
enum class Binding {
    as_reference,
    own,  ///< Just what it gets in the window, where a lesson's learner sees it.
};

struct CheckOptions {
    play::Moment moment;           ///< The frame that is observed.
    std::vector<ViewOption> view;  ///< Over each scene's own `@view`, for the colours that are compared.
    Reference reference;
    Binding binding = Binding::as_reference;
    std::optional<Tolerance> tolerance;
    std::vector<std::filesystem::path> others;  ///< Other students' files and folders, as canonical paths.
    std::filesystem::path
        own_folder;  ///< Likewise, if all in it is known to be this student's. It may hold the caller.
    std::stop_token stop;
    std::optional<std::chrono::milliseconds> time_limit;  ///< A scene that takes longer is `unsupported`.
    /// As in `inspect::InspectionOptions`. `check_scene` sets it, from the time limit.
    std::optional<std::chrono::steady_clock::time_point> watch_until;
    std::uint64_t instruction_limit = sim::usual_instruction_limit;
    /// Called once the scene has compiled, with the settings that it runs under. What it throws reaches the caller.
    std::function<void(const scene::Scene&, const scene::Settings&)> on_read;
};

/// Compiles a scene and watches it run in the simulator. Whatever is wrong with the scene becomes a finding.
/// Thread-safe. Throws Cancelled, and an Error if the reference itself does not work.
inspect::Report check_scene(const scene::Source& source, const scene::Settings& settings = {},
                            const CheckOptions& options = {});

}  // namespace wf::check

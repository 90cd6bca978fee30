#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/time.hpp"
#include "launch/executor.hpp"
#include "picture/view.hpp"
#include "scene/scene.hpp"
#include "scene/settings.hpp"
#include "scene/source.hpp"
#include "studio/document.hpp"

namespace wf::cli {

/// What the commands that take a scene have in common.
struct SceneOptions {
    std::vector<std::string> scenes;
    std::optional<std::string> formula;
    scene::Settings settings;
    std::vector<ViewOption> view;
    std::optional<Time> time;
    std::optional<Backend> backend;  ///< Unset for `auto`.

    /// The one scene or formula named, else `fallback`, with the command line's options over the time and the pointer
    /// that a PNG brings along. Throws UsageError if there is no fallback, and Error.
    studio::Opening opening(std::string_view fallback = {}) const;
    /// The scene's own view with the command line's options over it.
    View view_over(View base) const;
    /// The simulator for a shuffled scene, and else `backend`. Throws UsageError if that is the GPU by name.
    std::optional<Backend> backend_for(const studio::Opening& opened) const;
};

/// Lines that say what had to be guessed, which may be why a picture with no finding is blank.
std::string assumptions_text(const scene::Scene& scene, const scene::Settings& settings);

enum class Scenes { one, two, several, one_or_slides };

/// `options` must outlive the parse.
void declare_scene_options(CLI::App& command, SceneOptions& options, Scenes count = Scenes::one);

void declare_shuffle_option(CLI::App& command, const std::function<void(Shuffle)>& take);

enum class Draws { no, yes };

/// The 3D view and the overlays. A command that draws neither takes them too, so that one set of options serves every
/// command, but leaves them out of its help.
void declare_drawing_options(CLI::App& command, SceneOptions& options, Draws draws = Draws::yes);

/// While it lives, `--help` lists the options that are declared under that heading.
class HelpGroup {
  public:
    HelpGroup(CLI::App& command, const std::string& heading);
    HelpGroup(const HelpGroup&) = delete;
    HelpGroup& operator=(const HelpGroup&) = delete;
    ~HelpGroup();

  private:
    CLI::App& command_;
    std::string before_;
};

/// An option whose text is read by one of our own parsers. What that throws becomes a usage error naming the option.
CLI::Option* declare_option(CLI::App& command, const std::string& name, const std::string& form,
                            const std::string& help, const std::function<void(const std::string&)>& read);

}  // namespace wf::cli

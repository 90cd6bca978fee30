#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/geometry.hpp"
#include "launch/shuffle.hpp"
#include "picture/frame.hpp"
#include "scene/stated_argument.hpp"

namespace wf::scene {

inline constexpr Size default_size{1280, 720};
inline constexpr Dim3 default_block{16, 16, 1};
inline constexpr int max_pixels_per_thread = 64;

/// What names such as `n` stand for in an expression.
using NamedNumbers = std::map<std::string, double, std::less<>>;

struct Scene;
struct Recorded;

/// How a slider plays: up to the end of its range, and then to and fro.
struct Play {
    static constexpr double least_seconds = 0.05;

    double seconds = 4;  ///< From one end to the other.
    double start = 0;    ///< The scene's time at which it stands at its value.

    bool operator==(const Play&) const = default;
};

/// What the user asks for, over what the file says. What is unset or empty is left to the file.
struct Settings {
    std::optional<Size> size;
    std::optional<Dim3> block;  ///< With several launches, `block` and `grid` apply to the adjustable ones.
    std::string grid;           ///< `XxY`, or expressions of `width`, `height` and `block.x`: `(width/16, height/16)`.
    std::optional<int> pixels_per_thread;  ///< For formulas and fields.
    std::optional<bool> fast_math;
    std::string kernel;
    std::string alone;  ///< The definition of a formula sheet that is drawn in place of its value, if it has that one.
    std::optional<PixelFormat> format;
    std::filesystem::path image;
    /// Controls by name, as `0.5`, `true` or `1,0.5,0`. Names that the scene lacks are ignored, so that values can
    /// outlive an edit.
    std::map<std::string, std::string> values;
    /// Compile-time constants that the file lacks, or whose `#define` or `const` value is to be replaced.
    std::map<std::string, std::string> constants;
    /// By the name of a kernel's parameter, or of a member as in `view.size`. Names that the scene lacks are ignored.
    std::map<std::string, StatedArgument> arguments;
    /// In grading: the solution. The source's kernels are chosen and bound as its are, whatever their names.
    std::shared_ptr<const Scene> reference;
    /// If it is set, this is the scene, and the source is not read.
    std::shared_ptr<const Recorded> recorded;
    /// Whether the other sources in the file's folder may be read for its caller. In a class they are other students'.
    bool search_folder = true;
    std::map<std::string, Play> plays;  ///< By the control's name. See `scene/playing.hpp`.
    std::optional<Shuffle> shuffle;     ///< One with no seed turns the file's `@shuffle` off.

    bool operator==(const Settings&) const = default;
};

/// The launch that paints a formula or a field soonest on a GPU, among those that were measured.
struct FastestLaunch {
    static constexpr Dim3 block{8, 16, 1};
    static constexpr int pixels_per_thread = 16;
};

/// Sets that launch with fast maths, or else the default launch with precise maths.
void set_fastest(Settings& settings, bool fastest);

/// Takes `--set NAME=VALUE`, which may mean a control or a constant. Throws UsageError.
void assign(Settings& settings, std::string_view assignment);

}  // namespace wf::scene

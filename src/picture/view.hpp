#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"
#include "core/time.hpp"

namespace wf {

enum class ViewMode { flat, surface, both, memory };  ///< Written `2d`, `3d`, `both` and `memory`.

constexpr bool shows_surface(ViewMode mode) { return mode == ViewMode::surface || mode == ViewMode::both; }

/// What a kernel scene's 3D view takes its height from. `automatic` is the channel that varies most.
enum class HeightChannel { automatic, red, green, blue, luma };

/// What is drawn over the picture, from an observed run.
enum class Overlay { none, blocks, warps, threads, instructions, divergence, sectors, banks, findings };

/// Orbits the centre of the height field, whose longer side spans -1..1. Written `YAW,PITCH[,DISTANCE]`.
struct Camera {
    float yaw = 30;    ///< Degrees about the vertical; at 0 the picture's bottom edge is nearest.
    float pitch = 35;  ///< Degrees above the plane.
    float distance = 3.4F;

    bool operator==(const Camera&) const = default;
};

/// The line of a cross-section. Its ends are fractions of the kernel's width and height, so that it stays in place when
/// the picture is painted at another size. Written `X0,Y0,X1,Y1`.
struct Section {
    Point from{0.03F, 0.5F};  ///< Short of the picture's edge, where a handle would be hard to catch.
    Point to{0.97F, 0.5F};

    bool operator==(const Section&) const = default;
};

/// How far one array of the memory view is enlarged. Written `NAME:SCALE:X:Y`.
struct Zoom {
    std::string name;  ///< The array's; `gridDim` for the grid of blocks, and `blockDim` for the block's threads.
    double scale = 1;
    /// What lies in the middle, in fractions of its width and height.
    double x = 0.5;
    double y = 0.5;

    bool operator==(const Zoom&) const = default;
};

/// The settings of the memory view.
struct MemoryView {
    std::string select;               ///< As `inspect::parse_selection` reads it.
    std::optional<std::size_t> step;  ///< The barrier that the selected block has reached. Unset: the launch has ended.
    int line = 0;                     ///< The source line whose lanes are drawn against memory; 0 for none.
    bool source = true;
    bool grid = true;
    std::vector<Zoom> zooms;  ///< Only of what is enlarged.

    bool operator==(const MemoryView&) const = default;
};

/// How a picture is shown: the `@view` directive.
struct View {
    ViewMode mode = ViewMode::flat;
    std::string colormap = "viridis";
    std::optional<Range> range;  ///< Unset: the picture's own default, `Layout::range`.
    Camera camera;
    Overlay overlay = Overlay::none;
    bool flip = false;  ///< Row 0 at the bottom, as OpenGL course code expects.
    float height = 1;   ///< Scales the 3D view's heights.
    HeightChannel channel = HeightChannel::automatic;
    bool wireframe = false;
    bool axes = true;
    std::string buffer;  ///< The array that is shown. Empty: the picture, or else the first output.
    bool contours = false;
    std::optional<double> contour_step;  ///< Unset: a round number near a tenth of the colours' range.
    std::optional<Section> section;
    std::optional<Point> watch;  ///< The pixel whose value is plotted over time, in fractions as for a Section.
    MemoryView memory;
    std::optional<Time> time;  ///< The scene opens paused at this time.

    bool operator==(const View&) const = default;
};

inline bool has_plots(const View& view) { return view.section || view.watch; }
/// Whether a field's values are needed, and not just its colours.
bool needs_heights(const View& view);
/// Only what the 2D view depends on.
View flat_settings(const View& view);

struct ViewOption {
    std::string key;
    std::string value;

    bool operator==(const ViewOption&) const = default;
};

/// Sets one `key=value` of `@view`, or the command-line option of the same meaning. Throws Error.
void apply(View& view, const ViewOption& option);
std::vector<ViewOption> options_of(const View& view);
/// The options that turn `base` into `view`.
std::vector<ViewOption> differences(const View& view, const View& base = {});

std::string_view to_string(ViewMode mode);
std::string_view to_string(HeightChannel channel);
std::string_view to_string(Overlay overlay);
/// Reads true, false, on, off, yes, no, 1 or 0. Throws Error.
bool parse_switch(std::string_view text);

}  // namespace wf

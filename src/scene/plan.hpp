#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "launch/executor.hpp"
#include "scene/scene.hpp"

namespace wf::scene {

struct Launch {
    std::string kernel;
    LaunchShape shape;
    int line = 0;                 ///< Of its `@launch` or `<<<>>>`, or else of the kernel.
    std::string grid_expression;  ///< What gave the grid; empty for the default, which is rounded up.
    bool paints = false;          ///< It is given the picture.
    std::vector<Binding> arguments;

    bool operator==(const Launch& other) const { return kernel == other.kernel && shape == other.shape; }
};

/// A scene at one size: what a frame launches. `launches` and `buffer_counts` are in the order of the scene's own.
struct Plan {
    Size size;
    std::vector<Launch> launches;
    std::vector<std::size_t> buffer_counts;  ///< Elements.

    /// The last launch that is given the picture.
    const Launch& painter() const;
    /// What that launch's kernel calls the picture, and so what a fault should call its buffer.
    const std::string& picture_name() const;
    bool operator==(const Plan&) const = default;
};

/// Whether `make_plan` refuses a launch that CUDA would.
enum class Limits { enforced, ignored };

/// Cheap. Throws a SceneError of kind `launch`.
Plan make_plan(const Scene& scene, const Settings& settings, Limits limits = Limits::enforced);

/// The value of a `Binding::Role::expression` argument.
double argument_value(const Binding& binding, Size size, const LaunchShape& shape);

}  // namespace wf::scene

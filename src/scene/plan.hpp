#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "launch/array.hpp"
#include "launch/executor.hpp"
#include "scene/scene.hpp"

namespace wf::scene {

struct Launch {
    std::string kernel;
    LaunchShape shape;
    Origin block_origin = Origin::guessed;
    Origin grid_origin = Origin::guessed;
    int line = 0;                 ///< Of its `@launch` or `<<<>>>`, or else of the kernel.
    std::string grid_expression;  ///< What gave the grid; empty for the default, which is rounded up.
    bool paints = false;          ///< It is given the picture.
    std::vector<Binding> arguments;

    bool operator==(const Launch& other) const { return kernel == other.kernel && shape == other.shape; }
};

/// A scene with its sizes settled: what a frame launches. `launches` and `arrays` are in the order of
/// `Scene::launches` and `Scene::buffers`.
struct Plan {
    /// What `width` and `height` are: the picture's sides or, where there is none, usually the first output's.
    Size size;
    Origin size_origin = Origin::stated;
    std::vector<Launch> launches;
    std::vector<Array> arrays;  ///< All but the picture.
    NamedNumbers numbers;       ///< What the other names in its expressions stand for.
    std::size_t main_index = 0;
    Shuffle shuffle;

    /// The last launch that is given the picture, else the last that is given an output, else the last.
    const Launch& main_launch() const { return launches.at(main_index); }
    bool operator==(const Plan& other) const {
        return size == other.size && launches == other.launches && arrays == other.arrays && shuffle == other.shuffle;
    }
};

/// Whether `make_plan` refuses a launch that CUDA would.
enum class Limits { enforced, ignored };

/// Cheap. Throws a SceneError of kind `launch`.
Plan make_plan(const Scene& scene, const Settings& settings, Limits limits = Limits::enforced);

/// The value of a `Binding::Role::expression` argument.
double argument_value(const Binding& binding, const Plan& plan, const LaunchShape& shape);

}  // namespace wf::scene

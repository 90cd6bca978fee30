#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "launch/array.hpp"
#include "scene/scene.hpp"

namespace wf::studio {

/// A kernel's parameter, or a member of one, and what it is taken to be.
struct KernelArgument {
    std::string name;      ///< `out`, or `view.zoom`.
    std::string declared;  ///< Its type, as the source spells it.
    ElementType type;      ///< For a pointer, of what it points to.
    bool writable = false;
    scene::ArgumentRole role = scene::ArgumentRole::value;
    Origin origin = Origin::stated;  ///< The least trusted of its role's, value's, type's and shape's.
    std::string value;               ///< Of a number that has no other role.
    std::string value_name;          ///< Under which `Settings::values` sets that.
    std::optional<Array> array;      ///< What a pointer points to, once a frame has run.
    std::string shape;               ///< Of an array, as `@buffer` writes it.
    std::string contents;            ///< Of an array, as `init=` writes them; empty for a list or a table.

    bool is_pointer() const { return scene::is_for_pointers(role); }
    /// The roles that its type allows.
    std::vector<scene::ArgumentRole> possible_roles() const;
    /// How its elements are read, if that has a name.
    std::optional<PixelFormat> format() const;
};

/// Those of the scene's own kernels, each name once. `arrays` are a player's, and may be empty.
std::vector<KernelArgument> list_arguments(const scene::Scene& scene, const scene::Settings& settings,
                                           std::span<const Array> arrays);

/// `the picture, rgba8` or `0.5`: what it gets, in a few words.
std::string summary_of(const KernelArgument& argument);
/// A sentence.
std::string_view meaning_of(scene::ArgumentRole role);

}  // namespace wf::studio

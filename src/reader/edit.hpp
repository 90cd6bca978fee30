#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "picture/view.hpp"
#include "reader/model.hpp"
#include "scene/scene.hpp"

namespace wf::reader {

/// A snapshot, such as the scene within a PNG, must give the same picture even where that overrides the file's own
/// `<<<>>>`. A file that its author goes on editing never does.
enum class Saving { file, snapshot };

/// The CUDA file that opens as the scene now looks: its text with the controls' values, the settings and the view
/// written in, and every other byte as it was. A bare formula becomes a field file that opens as a formula again.
std::string saved_text(const Scene& scene, const Settings& settings, const View& view, Saving saving = Saving::file);

/// `Scene::text` with another range for one of its sliders.
std::string with_range(const Scene& scene, const Control& control, Range range);

/// "Edit as kernel": a formula or a field as a standalone kernel scene with the same picture.
std::string as_kernel(const Scene& scene, const Settings& settings, const View& view);

/// A number in a source's code. `begin` and `end` are byte offsets, and take in a minus sign that negates it.
struct NumberLiteral {
    std::size_t begin = 0;
    std::size_t end = 0;
    double value = 0;
    bool integer = false;
    std::string suffix;  ///< Such as `f` or `u`.
};

/// The decimal number at or just before that byte, unless it is in a comment, a string or a name.
std::optional<NumberLiteral> number_at(const Source& source, std::size_t offset);

struct NewSlider {
    std::string text;  ///< The whole new source.
    std::string name;
};

/// Replaces the literal with a new control. Throws an Error where a variable cannot stand, as in an array's size.
NewSlider make_slider(const Source& source, const NumberLiteral& literal);

}  // namespace wf::reader

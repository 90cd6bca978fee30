#pragma once

#include <string>
#include <string_view>

#include "picture/view.hpp"
#include "scene/settings.hpp"
#include "scene/source.hpp"

namespace wf::studio {

/// A document as it stood, kept outside its own file.
struct Draft {
    scene::Source source;
    std::string saved_text;  ///< What the text was when it was last opened or saved.
    scene::Settings settings;
    std::vector<ViewOption> view;  ///< Empty until the scene has been read.
    bool modified = false;         ///< Its text or its settings were not saved.

    /// Whether it holds code that someone wrote, rather than a formula or the positions of sliders.
    bool has_code() const { return !source.is_formula && source.text != saved_text; }
    bool operator==(const Draft&) const = default;
};

/// One line of JSON, and then the text and the saved text byte for byte, since they need not be UTF-8.
std::string encode_draft(const Draft& draft);
/// Throws Error if the bytes are damaged, or of a later version.
Draft decode_draft(std::string_view bytes);

}  // namespace wf::studio

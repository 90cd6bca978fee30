#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scene/source.hpp"

namespace wf::reader {

struct IncludedFile {
    std::filesystem::path path;  ///< Canonical.
    int line = 0;                ///< Of the source's own `#include` that leads to it.
    bool has_kernel = false;
};

/// What a source is made of. It is known even where the source is no scene, or does not compile.
struct Survey {
    std::vector<IncludedFile> includes;
    bool has_kernel = false;  ///< Or a field, in its own text.
    bool launches = false;    ///< Its own text has a `<<<`.
    bool has_code = false;
    /// The line of an `#include NAME`, whose file only the compiler would find; 0 if there is none.
    int include_by_macro = 0;
};

/// Nothing if it cannot be preprocessed.
std::optional<Survey> survey(const scene::Source& source);

/// The pointers whose `@buffer` line has an `init=`. Throws SceneError.
std::vector<std::string> initialised_buffers(const scene::Source& source);

}  // namespace wf::reader

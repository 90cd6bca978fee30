#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "reader/context.hpp"
#include "scene/directives.hpp"

namespace wf::reader {

/// Reads a line such as `@buffer a[20][12] init=random`. Throws Error.
void read_buffer_directive(const Directive& directive, const Source& source, StatedDirectives& directives);

/// A `@buffer` line's `init=FILE.npy`. Its views point into the source.
struct FileOption {
    std::string_view buffer;
    bool has_shape = false;  ///< The line has brackets or a count.
    DirectiveOption option;
    std::filesystem::path path;
};

/// The file that the directive names, if it is a well-formed `@buffer` that names one.
std::optional<FileOption> file_option(const Directive& directive, const Source& source);

}  // namespace wf::reader

#pragma once

#include <filesystem>
#include <vector>

#include "reader/context.hpp"
#include "scene/directives.hpp"

namespace wf::reader {

/// Reads a line such as `@buffer a[20][12] init=random`. Throws Error.
void read_buffer_directive(const Directive& directive, const Source& source, StatedDirectives& directives);

/// A `@buffer` line's `init=FILE.npy`.
struct FileOption {
    std::string buffer;
    DirectiveOption option;
    std::filesystem::path path;
};

/// The file that the directive names, if it is a well-formed `@buffer` that names one.
std::optional<FileOption> file_option(const Directive& directive, const Source& source);

}  // namespace wf::reader

#pragma once

#include <string>
#include <string_view>

namespace wf::reader {

/// A generated statement or function head, broken after operators and commas so that it fits the code pane.
std::string wrapped_statement(std::string_view statement);

/// A sheet's comment as a `//` comment that holds no directive. Empty for an empty one.
std::string copied_comment(std::string_view comment);

}  // namespace wf::reader

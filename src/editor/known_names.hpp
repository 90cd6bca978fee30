#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "editor/syntax.hpp"

// The names that an editor completes and explains.
namespace wf::ui {

struct KnownName {
    std::string name;                       ///< With its member, as in `threadIdx.x`.
    std::optional<std::string> parameters;  ///< Of a function, as in `a, b`.
    std::string help;                       ///< One line.

    /// `atan2(y, x)`, or just the name.
    std::string signature() const { return parameters ? name + "(" + *parameters + ")" : name; }
};

using KnownNames = std::span<const KnownName>;

/// CUDA's built-ins, from `assets/cuda_names.txt`.
KnownNames cuda_names();

/// The name that holds that byte, with the dots and members in it. It is empty in a comment, a string or a number.
TextSpan name_at(const TextModel& model, Highlighter& highlighter, std::size_t offset);
/// Null if there is none.
const KnownName* find_name(KnownNames names, std::string_view name);

/// The names that start as `typed` does, in any case and with or without their leading underscores. The one that is
/// typed out comes first, then those that start exactly so.
std::vector<KnownName> completions(KnownNames names, std::string_view typed);
/// Replaces `typed` with the name. A function gets its opening bracket, and both if it takes nothing.
void complete(TextModel& model, TextSpan typed, const KnownName& name);

struct NameHelp {
    const KnownName* name = nullptr;
    std::optional<std::size_t> argument;  ///< The one that the caret is in, counted from 0.
};

/// For the known name that the caret touches, or else for the innermost known call that is open at the caret.
std::optional<NameHelp> help_at_caret(const TextModel& model, Highlighter& highlighter, KnownNames names);

}  // namespace wf::ui

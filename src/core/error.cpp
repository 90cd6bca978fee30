#include "core/error.hpp"

#include <fmt/format.h>

#include <utility>

namespace wf {
namespace {

std::string list(const std::vector<Diagnostic>& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) text += (text.empty() ? "" : "\n") + to_string(diagnostic);
    return text;
}

}  // namespace

SceneError::SceneError(Kind kind, std::vector<Diagnostic> diagnostics)
    : Error(list(diagnostics)), kind_(kind), diagnostics_(std::move(diagnostics)) {}

const char* to_string(Severity severity) {
    if (severity == Severity::note) return "note";
    return severity == Severity::warning ? "warning" : "error";
}

std::string to_string(const Diagnostic& diagnostic) {
    std::string place = diagnostic.file.empty() ? "" : diagnostic.file + ":";
    if (diagnostic.line > 0) place += fmt::format("{}:", diagnostic.line);
    if (diagnostic.line > 0 && diagnostic.column > 0) place += fmt::format("{}:", diagnostic.column);
    if (!place.empty()) place += ' ';
    const std::string fix = diagnostic.fix.empty() ? "" : "\n  fix: " + diagnostic.fix;
    return fmt::format("{}{}: {}{}", place, to_string(diagnostic.severity), diagnostic.message, fix);
}

}  // namespace wf

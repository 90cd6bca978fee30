#include "nvrtc/log.hpp"

#include <optional>
#include <string>

#include "core/text.hpp"

namespace wf::nvrtc {
namespace {

/// NVRTC numbers its warnings, but has no option that numbers its errors. So this is the one place that knows their
/// wording. `kind` is such as `warning #549-D`.
void find_cause(std::string_view kind, Diagnostic& diagnostic) {
    using Cause = Diagnostic::Cause;
    const std::string& message = diagnostic.message;
    const auto parts = split(message, "\"");
    if (parts.size() == 3 && kind.ends_with("#549-D")) diagnostic.cause = Cause::used_before_set;
    if (parts.size() == 3 && parts[0].ends_with("identifier ") && parts[2] == " is undefined")
        diagnostic.cause = Cause::undefined_name;
    if (diagnostic.cause != Cause::other) diagnostic.subject = parts[1];
    if (parts.size() == 5 && parts[0] == "namespace " && parts[2] == " has no member ") {
        diagnostic.cause = Cause::undefined_name;
        diagnostic.subject.append(parts[1]).append("::").append(parts[3]);
    }
    if (message == "name followed by \"::\" must be a class or namespace name" ||
        message == "qualified name is not allowed")
        diagnostic.cause = Cause::undefined_name;
    if (message == "expected a \";\"") diagnostic.cause = Cause::missing_semicolon;
    if (message == "type name is not allowed") diagnostic.cause = Cause::misplaced_type;
    if (message == "unrecognized token") diagnostic.cause = Cause::stray_character;
}

/// Reads `file(line): error: message`, in which the kind may be `catastrophic error` or `warning #177-D`.
std::optional<Diagnostic> parse_heading(std::string_view line) {
    if (line.empty() || line.front() == ' ') return std::nullopt;
    Diagnostic diagnostic;
    if (const auto close = line.find("): "); close != std::string_view::npos) {
        const auto open = line.rfind('(', close);
        const auto number = open < close ? to_number<int>(line.substr(open + 1, close - open - 1)) : std::nullopt;
        if (number) {
            diagnostic.file = line.substr(0, open);
            diagnostic.line = *number;
            line.remove_prefix(close + 3);
        }
    }
    const auto error = line.find("error");
    const auto kind = std::min(error, line.find("warning"));
    const auto colon = line.find(": ", kind);
    if (colon == std::string_view::npos) return std::nullopt;
    diagnostic.severity = kind == error ? Severity::error : Severity::warning;
    diagnostic.message = trim(line.substr(colon + 2));
    find_cause(line.substr(kind, colon - kind), diagnostic);
    return diagnostic;
}

/// Reads `instantiation of "..." at line 7 of file`.
std::optional<Diagnostic> parse_use(std::string_view line) {
    const auto start = line.find("instantiation of ");
    const auto at = line.rfind(" at line ");
    if (start == std::string_view::npos || at == std::string_view::npos || at < start) return std::nullopt;
    const auto place = split(line.substr(at + 9), " of ");
    return Diagnostic{.severity = Severity::note,
                      .file = std::string(place.size() > 1 ? trim(place[1]) : ""),
                      .line = to_number<int>(place[0]).value_or(0),
                      .message = "in the " + std::string(line.substr(start, at - start))};
}

}  // namespace

std::vector<Diagnostic> parse_log(std::string_view log) {
    constexpr std::size_t quote_indent = 2;
    std::vector<Diagnostic> diagnostics;
    for (const std::string_view line : split(log, "\n")) {
        if (auto heading = parse_heading(line)) {
            diagnostics.push_back(std::move(*heading));
        } else if (diagnostics.empty()) {
            continue;
        } else if (trim(line) == "^" && diagnostics.back().column == 0 && line.find('^') >= quote_indent) {
            diagnostics.back().column = static_cast<int>(line.find('^') - quote_indent) + 1;
        } else if (auto use = parse_use(line)) {
            diagnostics.push_back(std::move(*use));
        } else if (trim(line).starts_with("argument types are:") || trim(line).starts_with("operand types are:")) {
            diagnostics.back().message += "; " + std::string(trim(line));
        }
    }
    return diagnostics;
}

}  // namespace wf::nvrtc

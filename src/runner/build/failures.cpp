#include "runner/build/failures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "nvrtc/log.hpp"

namespace wf::runner {
namespace {

using inspect::Finding;
using inspect::Kind;

constexpr std::size_t most_failures = 20;

/// Whether a header or a function is of one of NVIDIA's libraries that work only with a card.
bool needs_card(std::string_view name) {
    const bool of_driver = name.size() > 2 && name.starts_with("cu") && name[2] >= 'A' && name[2] <= 'Z';
    return of_driver || std::ranges::any_of(std::array{"cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn",
                                                       "npp", "nccl", "nvrtc", "nvml", "nvjpeg", "cuda", "__cuda"},
                                            [&](std::string_view prefix) { return name.starts_with(prefix); });
}

void make_unsupported(Finding& finding, std::string_view name) {
    finding.kind = Kind::unsupported;
    finding.message = fmt::format("The simulator does not support {}, which is of a library that needs a card.", name);
    finding.fix = "This need not be a mistake, but only a GPU can run it.";
}

std::string fix_for(std::string_view message) {
    if (!message.starts_with("calling a __host__ function")) return {};
    return "If that function is your own, put __device__ before it, or __host__ __device__ if the host calls it too.";
}

/// Reads `path:line:` and `path:line:column:`, the last of them if a program's name comes first.
void read_place(std::string_view text, Finding& finding) {
    if (const std::size_t after_name = text.rfind(": "); after_name != std::string_view::npos)
        text.remove_prefix(after_name + 2);
    const std::vector<std::string_view> parts = split(text, ":");
    if (parts.size() < 2 || !to_number<int>(parts[1])) return;
    finding.file = parts[0];
    finding.line = *to_number<int>(parts[1]);
    if (parts.size() > 2) finding.column = to_number<int>(parts[2]).value_or(0);
}

std::optional<Finding> host_failure(std::string_view line) {
    Finding finding;
    constexpr std::string_view undefined = ": undefined reference to `";
    if (const std::size_t at = line.find(undefined); at != std::string_view::npos) {
        const std::string_view name = line.substr(at + undefined.size(), line.size() - at - undefined.size() - 1);
        read_place(line.substr(0, at), finding);
        finding.message = fmt::format("Nothing defines {}.", name);
        finding.fix = name == "main" ? "A whole program needs a main(). For a kernel alone, use `warpfield check`."
                                     : "Name the source that defines it too, or its library with -l.";
        if (needs_card(name)) make_unsupported(finding, name);
        return finding;
    }
    for (const std::string_view heading : {": fatal error: ", ": error: "}) {
        const std::size_t at = line.find(heading);
        if (at == std::string_view::npos) continue;
        read_place(line.substr(0, at), finding);
        if (finding.line == 0) return std::nullopt;
        finding.message = line.substr(at + heading.size());
        if (!finding.message.ends_with(": No such file or directory")) return finding;
        const std::string header = finding.message.substr(0, finding.message.find(':'));
        finding.fix = "Name the folder that holds it with -I.";
        if (needs_card(header) && !header.starts_with("cuda")) make_unsupported(finding, header);
        return finding;
    }
    return std::nullopt;
}

}  // namespace

std::vector<Finding> failures_in(std::string_view log, const Toolchain& tools) {
    std::vector<Finding> findings;
    const auto add = [&](const Finding& finding) {
        const auto same = [&](const Finding& other) {
            return other.message == finding.message && (other.line == finding.line || other.kind == Kind::unsupported);
        };
        if (findings.size() < most_failures && std::ranges::none_of(findings, same)) findings.push_back(finding);
    };
    bool in_error = false;
    for (const Diagnostic& diagnostic : nvrtc::parse_log(log)) {
        if (diagnostic.severity != Severity::note)
            in_error = diagnostic.severity == Severity::error && diagnostic.line > 0;
        if (!in_error) continue;
        if (diagnostic.severity == Severity::error) {
            add({.line = diagnostic.line,
                 .message = diagnostic.message,
                 .fix = fix_for(diagnostic.message),
                 .column = diagnostic.column,
                 .file = diagnostic.file});
        } else if (Finding& last = findings.back(); !tools.is_users(last.file) && tools.is_users(diagnostic.file)) {
            // An error in a library's template is put down to the line that used it.
            std::tie(last.file, last.line, last.column) = std::tuple(diagnostic.file, diagnostic.line, 0);
        }
    }
    for (const std::string_view line : split(log, "\n"))
        if (const std::optional<Finding> finding = host_failure(line)) add(*finding);
    if (findings.empty()) findings.push_back({.message = std::string(trim(log.substr(0, 2000)))});
    return findings;
}

}  // namespace wf::runner

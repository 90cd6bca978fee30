#include "ui/code/source_notes.hpp"

#include <algorithm>
#include <ranges>

#include "studio/live/live_scene.hpp"

namespace wf::ui {

std::optional<int> moved_line(int line, std::string_view before, std::string_view after) {
    const auto lines_in = [](auto&& text) { return static_cast<int>(std::ranges::count(text, '\n')); };
    const auto same_start = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    const std::string_view old_rest = before.substr(same_start);
    const bool ends_line = old_rest.empty() || old_rest.starts_with('\n') || old_rest.starts_with("\r\n");
    if (line <= lines_in(before.substr(0, same_start)) + (ends_line ? 1 : 0)) return line;
    const std::string_view new_rest = after.substr(same_start);
    const auto same_end = std::mismatch(old_rest.rbegin(), old_rest.rend(), new_rest.rbegin(), new_rest.rend()).first;
    if (line <= lines_in(std::ranges::subrange(before.begin(), same_end.base()))) return std::nullopt;
    return std::max(line + lines_in(after) - lines_in(before), 1);
}

SourceNotes source_notes(std::string_view text, const studio::Document& document, const studio::LiveScene& live,
                         const CodeFindings& findings) {
    SourceNotes notes;
    const auto add = [&](const std::vector<Diagnostic>& more) {
        std::ranges::copy_if(more, std::back_inserter(notes.current), [&](const Diagnostic& one) {
            // A formula's own columns belong to its sheet.
            const bool in_formula = document.source().is_formula && one.column > 0;
            return one.line > 0 && !in_formula && (one.file.empty() || one.file == document.source().name);
        });
    };
    const studio::Failure* const failure = live.failure();
    if (failure != nullptr) add(failure->diagnostics);
    if (!findings.hides_fixes && failure == nullptr && findings.checked_text == text) {
        add(findings.all);
    } else if (!findings.hides_fixes) {
        for (Diagnostic finding : findings.all) {
            finding.line = moved_line(finding.line, findings.checked_text, text).value_or(0);
            // A refused launch is both a failure and a finding.
            const auto is_same = [&](const Diagnostic& shown) {
                return shown.line == finding.line && shown.message == finding.message;
            };
            if (finding.line != 0 && std::ranges::none_of(notes.current, is_same))
                notes.outdated.push_back(std::move(finding));
        }
    }
    if (failure != nullptr || !live.program()) return notes;
    // A finding says what a fault says, and why.
    const bool explained = std::ranges::count(findings.all, Severity::error, &Diagnostic::severity) > 0;
    if (live.shown().program == live.program() && !explained && !findings.hides_fixes) {
        for (const Fault& fault : live.shown().report.faults) add({{.line = fault.line, .message = fault.message}});
    }
    add(live.program()->warnings);
    return notes;
}

}  // namespace wf::ui

#include <fmt/format.h>

#include <algorithm>

#include "ui/viewport/messages.hpp"
#include "ui/viewport/printed_text.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

void fault_notices(studio::LiveScene& live, CommandQueue& commands) {
    const std::vector<Fault>& faults = live.shown().report.faults;
    // The cause of a stall matters most; the findings list the rest.
    const auto timeout = std::ranges::find(faults, Fault::Kind::timeout, &Fault::kind);
    const Fault& fault = timeout == faults.end() ? faults.front() : *timeout;
    std::string words = "In " + to_string(fault);
    if (faults.size() > 1) words += fmt::format(" (and {} more)", faults.size() - 1);
    if (notice(Severity::error, words) && fault.line > 0) commands.send(command::GoToLine{fault.line});
    landmark("fault", words);
    if (!live.stalled()) return;
    if (button("Run again")) live.retry();
    ImGui::SameLine();
    paragraph("The kernel rests until you change something.", colour::muted);
}

}  // namespace

void failure_notice(const studio::Failure& failure, bool old_picture, CommandQueue& commands) {
    const auto& all = failure.diagnostics;
    const auto error = std::ranges::find(all, Severity::error, &Diagnostic::severity);
    const Diagnostic& first = error == all.end() ? all.front() : *error;
    const bool in_formula = first.file == "formula";

    std::string words = first.message;
    if (in_formula && first.column > 0) words = fmt::format("Line {}, column {}: {}", first.line, first.column, words);
    if (!in_formula && first.line > 0) words = fmt::format("{}, line {}: {}", first.file, first.line, words);
    if (const auto more = std::ranges::count(all, Severity::error, &Diagnostic::severity) - 1; more > 0) {
        words += fmt::format(" (and {} more)", more);
    }
    if (!first.fix.empty()) words += "\n" + first.fix;
    if (notice(Severity::error, words) && !in_formula && first.line > 0) commands.send(command::GoToLine{first.line});
    landmark("failure", words);
    if (old_picture) tooltip("The picture is of the last version that worked.");
}

void messages_panel(studio::LiveScene& live, CommandQueue& commands) {
    const studio::ShownFrame& shown = live.shown();
    if (!live.failure() && !shown.report.faults.empty()) fault_notices(live, commands);
    if (shown.picture && !shown.report.printed.empty()) printed_strip(shown.report.printed);
}

}  // namespace wf::ui

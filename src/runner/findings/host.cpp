#include "runner/findings/host.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "core/text.hpp"

namespace wf::runner {
namespace {

using inspect::Finding;
using inspect::Kind;

void add_mistake(FindingCollector& findings, const recording::Mistake& mistake) {
    constexpr std::array kinds{Kind::api,          Kind::launch,         Kind::unsupported, Kind::freed,
                               Kind::host_pointer, Kind::unsynchronised, Kind::unread,      Kind::crash};
    const Run& run = findings.run;
    const SourcePlace place = run.record().place_of(mistake.site);
    const SourcePlace cause = run.record().place_of(mistake.cause);
    const auto worded = [&](const std::string& text) {
        return capitalised(with_replaced(with_replaced(text, "{cause}", findings.line_in_words(cause, place)),
                                         "{memory}", mistake.memory ? run.in_words(*mistake.memory) : ""));
    };
    Finding finding{.kind = kinds.at(static_cast<std::size_t>(mistake.kind)),
                    .message = worded(mistake.message),
                    .fix = worded(mistake.fix),
                    .array = mistake.memory ? run.array_of(*mistake.memory).name : ""};
    // A function's name keeps its case at the start of a sentence.
    for (std::string* text : {&finding.message, &finding.fix})
        if (text->starts_with("Cuda")) text->front() = 'c';
    findings.add(std::move(finding), place, mistake.fix_at_cause ? cause : SourcePlace());
}

void add_short_copy(FindingCollector& findings, const recording::ShortCopy& copy) {
    const Array array = findings.run.array_of(copy.allocation);
    // One element may well be all that is wanted, as of a sum.
    if (copy.copied <= array.element.bytes || copy.copied * array.element.bytes != copy.results) return;
    findings.add(
        {.kind = Kind::unread,
         .message = fmt::format("This copy takes {} of {}, but the results are {} of {} bytes each. The rest are "
                                "never read.",
                                counted(copy.copied, "byte"), findings.run.in_words(copy.allocation),
                                counted(copy.copied, "element"), array.element.bytes),
         .fix = "A copy counts bytes: multiply the number of elements by their sizeof.",
         .array = array.name},
        findings.run.record().place_of(copy.site));
}

}  // namespace

void add_host_findings(FindingCollector& findings) {
    const Run& run = findings.run;
    bool crash_explained = false;
    for (const recording::Mistake& mistake : run.record().all<recording::Mistake>()) {
        add_mistake(findings, mistake);
        crash_explained = mistake.kind == recording::Mistake::Kind::crash || mistake.message.ends_with("crashes.");
    }
    for (const recording::ShortCopy& copy : run.record().all<recording::ShortCopy>()) add_short_copy(findings, copy);

    // A program may return any number, but then it has reached its end.
    const int number = run.exit_status - 128;
    if (number > 0 && number < 32 && !run.interrupted && !crash_explained && run.record().all<recording::End>().empty())
        findings.add({.kind = Kind::crash,
                      .message = fmt::format("The program was ended by a signal: {}.", ::strsignal(number)),
                      .may_be_meant = number == SIGPIPE || number == SIGINT},
                     {});
}

}  // namespace wf::runner

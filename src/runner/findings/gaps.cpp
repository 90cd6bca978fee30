#include <fmt/format.h>

#include <algorithm>

#include "check/host_code.hpp"
#include "core/text.hpp"
#include "inspect/inspection.hpp"
#include "runner/findings/host.hpp"
#include "runner/replays.hpp"

namespace wf::runner {
namespace {

using inspect::Finding;
using inspect::Kind;

/// Some seconds of the simulator's time.
constexpr std::uint64_t most_replayed_work = 2'000'000'000;

/// The elements with no written byte. One that has some is a struct with padding, or with members that are not needed.
inspect::ElementSet unwritten_elements(const Array& array, std::span<const std::byte> unwritten) {
    inspect::ElementSet elements(array.count());
    for (std::size_t number = 0; number < elements.size(); ++number)
        elements[number] =
            std::ranges::count(unwritten.subspan(array.offset_of(number), array.element.bytes), std::byte{0}) == 0;
    return elements;
}

/// Where the launch's grid gets its value, if that is a variable of the same function; else the launch itself.
SourcePlace place_of_grid(const Run& run, const SourcePlace& launch) {
    const inspect::SourceFile& source = run.source(launch.file);
    SourcePlace place = launch;
    for (const check::WrittenLaunch& written : check::written_launches(source.statement(launch.line))) {
        if (written.configuration.empty() || written.configuration[0].size() != 1) continue;
        const Tokens body = source.function_body(launch.line);
        for (std::size_t at = 0; at < body.size() && body[at].line <= launch.line; ++at)
            if (body[at].is_name() && body[at] == written.configuration[0][0].text &&
                body[at + 1].is_any({"(", "{", "="}))
                place.line = body[at].line;
    }
    return place;
}

/// That launch, or an earlier one just like it.
const recording::KeptLaunch* kept_like(const Run& run, const recording::Launch& launch) {
    if (const recording::KeptLaunch* const same = run.kept_launch(launch.number)) return same;
    for (const recording::KeptLaunch& kept : run.record().all<recording::KeptLaunch>())
        if (kept.launch.symbol == launch.symbol && kept.launch.shape == launch.shape &&
            kept.launch.arguments == launch.arguments)
            return &kept;
    return nullptr;
}

std::optional<Finding> ignored_pitch(const inspect::WriteMap& map, const recording::Allocation& allocation) {
    const std::int64_t row = map.pattern.y.overall.value_or(0);
    if (allocation.pitch == 0 || row <= 0 || static_cast<std::uint64_t>(row) % allocation.pitch == 0 ||
        map.pattern.x.overall.value_or(row) >= row)
        return std::nullopt;
    return Finding{
        .kind = Kind::row_stride,
        .line = map.pattern.line,
        .message = fmt::format("Rows of '{}' are written {} apart, but its pitch is {}. So the copy finds them "
                               "shifted, and some are never written.",
                               map.array.name, counted(static_cast<std::uint64_t>(row), "byte"), allocation.pitch),
        .fix =
            "Pass the pitch to the kernel. It counts bytes, so row y starts y * pitch bytes after the first: "
            "cast the pointer to char* to add that.",
        .array = map.array.name};
}

/// Adds the finding, if the launch's own writes show a slip that accounts for all the gaps.
bool add_cause(FindingCollector& findings, const recording::Gaps& gaps, std::span<const std::byte> unwritten,
               const std::stop_token& stop) {
    const Run& run = findings.run;
    const recording::KeptLaunch* const kept = gaps.last_launch ? kept_like(run, *gaps.last_launch) : nullptr;
    if (kept == nullptr || !kept->ran_to_end || kept->work > most_replayed_work ||
        !run.kernel_of(kept->launch).debug_code)
        return false;
    const auto saved =
        std::ranges::find(kept->memory, gaps.allocation.id, [](const auto& it) { return it.allocation.id; });
    if (saved == kept->memory.end() || saved->allocation.bytes != unwritten.size()) return false;
    const auto index = static_cast<std::size_t>(saved - kept->memory.begin());
    const std::filesystem::path& file = run.kernel_of(kept->launch).file;

    LaunchSequence sequence = sequence_of(run, *kept);
    if (std::optional<Finding> pitch = ignored_pitch(observe_shapes(sequence, stop)[index], gaps.allocation)) {
        findings.add(*pitch, {file, pitch->line});
        return true;
    }
    for (InitialArray& array : sequence.arrays) array.output = &array == &sequence.arrays[index];
    const inspect::ElementSet fetched = unwritten_elements(sequence.arrays[index], unwritten);
    for (Finding& finding : inspect::explain_writes(sequence, stop)) {
        if (finding.kind != Kind::unwritten || !finding.names_slip || finding.elements[index] != fetched) continue;
        const SourcePlace place{file, finding.line};
        finding.message += fmt::format(" The copy on {} fetches them all the same.",
                                       findings.line_in_words(run.record().place_of(gaps.site), place));
        const bool of_launch = finding.fix_line == sequence.launches.front().line;
        findings.add(finding, place,
                     of_launch ? place_of_grid(run, run.record().place_of(kept->launch.site))
                               : SourcePlace{file, finding.fix_line});
        return true;
    }
    return false;
}

void add_gaps(FindingCollector& findings, const recording::Gaps& gaps, const std::stop_token& stop) {
    const Run& run = findings.run;
    const std::vector<std::byte> unwritten = run.record().bytes_of(gaps.unwritten);
    if (unwritten.size() != gaps.allocation.bytes || gaps.allocation.pitch > unwritten.size()) return;
    Array array = run.array_of(gaps.allocation);
    const inspect::ElementSet elements = unwritten_elements(array, unwritten);
    const auto count = static_cast<std::uint64_t>(std::count(elements.begin(), elements.end(), true));
    if (count == 0) return;
    try {
        if (!stop.stop_requested() && add_cause(findings, gaps, unwritten, stop)) return;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the gaps are still told, without their cause.
    }

    const SourcePlace place = run.record().place_of(gaps.site);
    Finding finding{.kind = Kind::unwritten, .count = count, .array = array.name, .may_be_meant = true};
    if (count == elements.size() && gaps.last_launch && gaps.allocation.filled_bytes == 0) {
        finding.message = fmt::format(
            "This copy fetches {}, but nothing has written any of it, although the launch on {} "
            "is given it.",
            run.in_words(gaps.allocation),
            findings.line_in_words(run.record().place_of(gaps.last_launch->site), place));
        finding.fix = "Check that the kernel stores to this pointer, and that no test turns every thread away.";
        finding.may_be_meant = false;
    } else {
        const auto first = std::find(elements.begin(), elements.end(), true) - elements.begin();
        finding.message =
            array.name.empty()
                ? fmt::format("This copy fetches {} of {} that nothing has written.", counted(count, "byte"),
                              run.in_words(gaps.allocation))
                : fmt::format("This copy fetches {} of {} that nothing has written, the first of them {}.",
                              counted(count, "element"), run.in_words(gaps.allocation), array.element_name(first));
        finding.fix =
            "Nothing need change if the host makes no use of them. Otherwise let a kernel store there too, or "
            "clear the memory with cudaMemset first: new device memory may hold anything.";
    }
    findings.add(std::move(finding), place);
}

}  // namespace

void add_gap_findings(FindingCollector& findings, const std::stop_token& stop) {
    for (const recording::Gaps& gaps : findings.run.record().all<recording::Gaps>()) add_gaps(findings, gaps, stop);
}

}  // namespace wf::runner

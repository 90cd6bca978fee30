#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "inspect/explain/evidence.hpp"
#include "inspect/explain/index_mistakes.hpp"

namespace wf::inspect {
namespace {

std::string overrun_fix(const BadAccess& access) {
    using enum Memory::Kind;
    if (access.memory.kind == null || access.memory.kind == nowhere)
        return "Point it into a buffer, an array or a variable before using it.";
    if (access.problem == BadAccess::Problem::read_only) return "Write to a buffer or a __device__ variable instead.";
    if (access.problem == BadAccess::Problem::local_atomic) return "No other thread sees it, so update it plainly.";
    if (access.offset < 0)
        return "Keep the index from going below 0: a neighbour at the edge must be clamped or skipped.";
    if (access.memory.kind == dynamic_shared)
        return "Give the launch enough dynamic shared memory: shared=BYTES in @launch, or the third value in <<<>>>.";
    if (access.memory.kind == shared)
        return "Make the array as large as the block needs, and index it by threadIdx, not by the place in the grid.";
    return "Keep the index below the number of elements: test it first, or clamp it.";
}

std::string describe_gaps(const WriteMap& writes, const ElementSet& gaps) {
    const auto first = static_cast<std::size_t>(std::find(gaps.begin(), gaps.end(), true) - gaps.begin());
    const auto last = static_cast<std::size_t>(gaps.rend() - std::find(gaps.rbegin(), gaps.rend(), true) - 1);
    const std::string named = element_in_words(writes.array, first);
    if (first == last) return fmt::format("No thread writes {}.", named);
    if (!writes.has_rows()) {
        const bool all = std::cmp_equal(std::count(gaps.begin(), gaps.end(), true), last - first + 1);
        return fmt::format("No thread writes {} {} {}.", named, all ? "to" : "or others as far as",
                           element_in_words(writes.array, last));
    }
    int left = writes.size.width;
    int right = 0;
    for (std::size_t number = first; number <= last; ++number) {
        if (!gaps[number]) continue;
        left = std::min(left, writes.pixel(number).x);
        right = std::max(right, writes.pixel(number).x);
    }
    const auto span = [](std::string_view noun, int from, int to) {
        return from == to ? fmt::format("{} {}", noun, from) : fmt::format("{}s {} to {}", noun, from, to);
    };
    const std::string rows = span("row", writes.pixel(first).y, writes.pixel(last).y);
    if (left == 0 && right == writes.size.width - 1)
        return fmt::format("{}s in {} are never written, the first of them {}.",
                           capitalised(std::string(writes.noun())), rows, named);
    return fmt::format("No thread writes {} or others within {} and {}.", named, span("column", left, right), rows);
}

/// The elements that ought to have been written, and were not.
ElementSet find_gaps(const Evidence& evidence, const WriteMap& writes) {
    ElementSet gaps(writes.writers.size());
    // A histogram only adds to its array, and a bin that nothing falls into rightly keeps its first value.
    if (!writes.array.pixels && writes.pattern.only_atomics) return gaps;
    // Work that is done in place may look at an element and leave it as it is.
    const auto read = evidence.accesses.read_elements.find(writes.index);
    const bool may_keep = writes.pattern.writers > 0 && read != evidence.accesses.read_elements.end();
    for (std::size_t number = 0; number < gaps.size(); ++number)
        gaps[number] = writes.writers[number] == no_thread && !(may_keep && read->second.contains(number));
    return gaps;
}

/// The findings about one output array, which often share a root cause.
class OutputReport {
  public:
    OutputReport(const Evidence& evidence, const WriteMap& writes)
        : evidence_(evidence), writes_(writes), gaps_(find_gaps(evidence, writes)) {
        has_gaps_ = std::find(gaps_.begin(), gaps_.end(), true) != gaps_.end();
        if (const auto found = evidence.conflicts.overwrites.find(writes.index);
            found != evidence.conflicts.overwrites.end() && is_mistake(found->second))
            overwrites_ = &found->second;
        const bool exact = !has_gaps_ && overwrites_ == nullptr && !evidence.accesses.out_of_bounds.first;
        stride_.mistake = mistakes::row_stride(evidence, writes, exact);
        if (exact) return;
        term_.mistake = mistakes::index_term(evidence, writes);
        guard_.mistake = mistakes::missing_guard(evidence, writes);
    }

    std::size_t array() const { return writes_.index; }

    void add_row_stride(std::vector<Finding>& findings) {
        if (!stride_.mistake) return;
        stride_.told = true;
        const Explanation& mistake = *stride_.mistake;
        findings.push_back({.kind = Kind::row_stride,
                            .line = mistake.fix_line != 0 ? mistake.fix_line : writes_.pattern.line,
                            .message = mistake.cause,
                            .fix = mistake.fix,
                            .array = writes_.array.name,
                            .of_picture = writes_.array.pixels.has_value()});
    }

    void blame_stray_writes(Explanation& symptom) {
        blame(symptom, stride_.mistake ? stride_ : term_.mistake ? term_ : guard_);
    }

    /// Threads that have no element of their own to write go wrong in the arrays that they read, too.
    void blame_spare_threads(Explanation& symptom) {
        if (!stride_.mistake && !term_.mistake) blame(symptom, guard_);
    }

    void add_overwritten(std::vector<Finding>& findings) {
        if (overwrites_ == nullptr) return;
        const Conflict& first = overwrites_->first;
        Explanation mistake{
            fmt::format("{} is written by {} and by {}.",
                        name_first(writes_.array.element_at(first.offset).value_or(0)),
                        evidence_.numbering.name(first.writer.thread), evidence_.numbering.name(first.other.thread)),
            fmt::format("Let just one thread write each {} or, if several must, use an atomic.", writes_.noun())};
        blame_stray_writes(mistake);
        add(findings, Kind::overwritten, overwrites_->elements.flags(gaps_.size()), first.other.line, mistake).thread =
            first.writer.thread;
    }

    void add_unwritten(std::vector<Finding>& findings) {
        if (!has_gaps_) return;
        const WritePattern& pattern = writes_.pattern;
        const int line = pattern.line != 0 ? pattern.line : evidence_.sequence.launches[pattern.launch].kernel_line;
        add(findings, Kind::unwritten, gaps_, line, explain_gaps());
    }

  private:
    /// A cause that several findings may share. Only the first of them spells it out.
    struct RootCause {
        std::optional<Explanation> mistake;
        bool told = false;
    };

    /// A block's threads may all store its one result. That points to a mistake only if others are missing.
    bool is_mistake(const Overwrites& overwrites) const {
        if (writes_.array.pixels) return true;
        return !evidence_.conflicts.raced_arrays.contains(writes_.index) && (overwrites.values_differ || has_gaps_);
    }

    /// An array's name keeps its case at the start of a sentence.
    std::string name_first(std::size_t element) const {
        const std::string name = element_in_words(writes_.array, element);
        return writes_.array.pixels ? capitalised(name) : name;
    }

    Explanation explain_gaps() {
        const WritePattern& pattern = writes_.pattern;
        const std::string_view noun = writes_.noun();
        if (pattern.writers == 0)
            return {fmt::format("No thread writes to {}.", writes_.whole()),
                    fmt::format("Store a value for the thread's {}, and make sure that no test before it turns every "
                                "thread away.",
                                noun)};
        if (const auto flat = mistakes::flat_launch(evidence_, writes_)) return *flat;
        if (const auto grid = mistakes::short_grid(evidence_, writes_); grid && !term_.mistake) return *grid;
        Explanation mistake{
            describe_gaps(writes_, gaps_),
            fmt::format("Check that the index reaches every {}, and that every path through the kernel stores one.",
                        noun)};
        const std::uint64_t threads = writes_.grid().threads();
        if (term_.mistake || stride_.mistake) {
            blame(mistake, term_.mistake ? term_ : stride_);
        } else if (threads >= gaps_.size() && pattern.writers < gaps_.size()) {
            mistake.cause += fmt::format(" There are threads enough, but only {} of them store anything there.",
                                         fmt::group_digits(pattern.writers));
            // Only in a picture is it known that each thread is meant to have an element.
            if (writes_.array.pixels)
                mistake.fix = "Look at the tests before the store: only threads outside the picture should skip it.";
        } else if (pattern.bytes <= threads * writes_.array.element.bytes && threads < gaps_.size()) {
            mistake.cause +=
                fmt::format(" The launch has only {} for {}.", counted(threads, "thread"), counted(gaps_.size(), noun));
            mistake.fix = fmt::format("Launch a thread for each {}, or let each thread loop over several.", noun);
            mistake.fix_line = evidence_.sequence.launches[pattern.launch].line;
        }
        return mistake;
    }

    /// Puts the root cause before the symptom.
    static void blame(Explanation& symptom, RootCause& root) {
        if (!root.mistake) return;
        symptom = {std::exchange(root.told, true) ? symptom.cause + " It has the same cause as the finding above."
                                                  : root.mistake->cause + " " + symptom.cause,
                   root.mistake->fix, root.mistake->fix_line};
    }

    Finding& add(std::vector<Finding>& findings, Kind kind, ElementSet elements, int line,
                 const Explanation& mistake) const {
        Finding& finding = findings.emplace_back(about_elements(kind, writes_, std::move(elements), line));
        finding.message = mistake.cause;
        finding.fix = mistake.fix;
        finding.fix_line = mistake.fix_line == line ? 0 : mistake.fix_line;
        return finding;
    }

    const Evidence& evidence_;
    const WriteMap& writes_;
    ElementSet gaps_;
    bool has_gaps_ = false;
    const Overwrites* overwrites_ = nullptr;
    RootCause stride_;
    RootCause term_;
    RootCause guard_;
};

Finding about_bad_access(Kind kind, const Evidence& evidence, const BadAccesses& bad, std::string fix) {
    const BadAccessExample& first = *bad.first;
    const std::optional<Array> array =
        first.local_array ? first.local_array : evidence.declarations().of(first.touched);
    return {.kind = kind,
            .count = bad.threads.count(),
            .line = first.line,
            .message = fmt::format("{} {}", capitalised(evidence.numbering.name(first.thread)),
                                   describe(first.access, array ? &*array : nullptr)),
            .fix = std::move(fix),
            .array = first.touched.array ? evidence.sequence.arrays[*first.touched.array].name : "",
            .elements = evidence.written_by(bad.threads),
            .thread = first.thread};
}

Finding explain_overrun(const Evidence& evidence, std::deque<OutputReport>& outputs) {
    const BadAccesses& bad = evidence.accesses.out_of_bounds;
    const BadAccessExample& first = *bad.first;
    Finding finding = about_bad_access(Kind::out_of_bounds, evidence, bad, overrun_fix(first.access));
    Explanation mistake{finding.message, finding.fix};
    const auto own = std::ranges::find(outputs, first.touched.array, &OutputReport::array);
    if (own != outputs.end() && first.access.kind != AccessKind::load) {
        own->blame_stray_writes(mistake);
    } else if (const auto written = bad.stores_of_first.begin(); written != bad.stores_of_first.end()) {
        const auto output = std::ranges::find(outputs, *written, &OutputReport::array);
        if (output != outputs.end()) output->blame_spare_threads(mistake);
    }
    finding.message = mistake.cause;
    finding.fix = mistake.fix;
    finding.fix_line = mistake.fix_line == finding.line ? 0 : mistake.fix_line;
    return finding;
}

}  // namespace

void explain_indexing(const Evidence& evidence, std::vector<Finding>& findings) {
    std::deque<OutputReport> outputs;
    for (const std::shared_ptr<const WriteMap>& writes : evidence.writes)
        if (writes->array.output) outputs.emplace_back(evidence, *writes);

    for (OutputReport& output : outputs) output.add_row_stride(findings);
    if (const BadAccesses& bad = evidence.accesses.misaligned; bad.first)
        findings.push_back(about_bad_access(
            Kind::misaligned, evidence, bad,
            fmt::format("Cast the pointer first and index it afterwards, so that it moves in steps of {} bytes, or "
                        "access the parts one by one.",
                        bad.first->access.bytes)));
    if (evidence.accesses.out_of_bounds.first) findings.push_back(explain_overrun(evidence, outputs));
    for (OutputReport& output : outputs) output.add_overwritten(findings);
    for (OutputReport& output : outputs) output.add_unwritten(findings);
}

}  // namespace wf::inspect

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "inspect/explain/evidence.hpp"
#include "inspect/explain/gaps.hpp"
#include "inspect/explain/index_mistakes.hpp"
#include "inspect/explain/repeated_work.hpp"
#include "inspect/fixes/proposals.hpp"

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

/// The findings about one output array, which often share a root cause.
class OutputReport {
  public:
    OutputReport(const Evidence& evidence, const WriteMap& writes)
        : evidence_(evidence), writes_(writes), gaps_(find_gaps(evidence, writes)) {
        has_gaps_ = !writes.is_complete() && std::find(gaps_.begin(), gaps_.end(), true) != gaps_.end();
        if (evidence.repeated != nullptr && evidence.repeated->array == writes.index)
            term_.mistake =
                explain_repeated_work(*evidence.repeated, evidence.sequence, evidence.listing, evidence.numbering);
        if (const auto found = evidence.conflicts.overwrites.find(writes.index);
            found != evidence.conflicts.overwrites.end() && is_mistake(found->second))
            overwrites_ = &found->second;
        const bool exact = !has_gaps_ && overwrites_ == nullptr && !evidence.accesses.out_of_bounds.first;
        // Threads that only use atomics are meant to meet, so no rule for their index can be taken for granted.
        const bool accumulates = writes.pattern.only_atomics;
        if (!accumulates) stride_.mistake = mistakes::row_stride(evidence, writes, exact);
        if (exact || term_.mistake) return;
        if (!accumulates) term_.mistake = mistakes::index_term(evidence, writes);
        guard_.mistake = mistakes::missing_guard(evidence, writes);
    }

    std::size_t array() const { return writes_.index; }

    void add_row_stride(std::vector<Finding>& findings) {
        if (!stride_.mistake) return;
        stride_.told = true;
        Finding& finding = findings.emplace_back(
            Finding{.kind = Kind::row_stride,
                    .line = stride_.mistake->fix_line != 0 ? stride_.mistake->fix_line : writes_.pattern.line,
                    .array = writes_.array.name,
                    .of_picture = writes_.array.pixels.has_value(),
                    .basis = basis(Basis::Behaviour::store_places)});
        tell(finding, *stride_.mistake);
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
        mistake.particular_launch = true;
        blame_stray_writes(mistake);
        const bool harmless = is_harmless(*overwrites_);
        if (harmless) {
            mistake.cause += " They store the same value, so the result does not depend on their order.";
            mistake.fix = "Nothing need change, unless each thread was meant to have a place of its own.";
        }
        Finding& finding =
            add(findings, Kind::overwritten, overwrites_->elements.flags(gaps_.size()), first.other.line, mistake);
        finding.thread = first.writer.thread;
        finding.may_be_meant = harmless;
    }

    void add_unwritten(std::vector<Finding>& findings) {
        if (!has_gaps_) return;
        const WritePattern& pattern = writes_.pattern;
        const int line = pattern.line != 0 ? pattern.line : evidence_.sequence.launches[pattern.launch].kernel_line;
        const std::optional<Explanation> meant = excuse_gaps();
        Finding& finding = add(findings, Kind::unwritten, gaps_, line, meant ? *meant : explain_gaps());
        finding.may_be_meant = meant.has_value();
        finding.basis.only_writer = pattern.writers > 0;
    }

  private:
    /// A cause that several findings may share. Only the first of them spells it out.
    struct RootCause {
        std::optional<Explanation> mistake;
        bool told = false;
    };

    /// A block's threads may all store its one result. That points to a mistake only if others are missing.
    bool is_mistake(const Overwrites& overwrites) const {
        if (writes_.array.pixels || term_.mistake) return true;
        return !evidence_.conflicts.raced_arrays.contains(writes_.index) && (overwrites.values_differ || has_gaps_);
    }

    /// Threads that draw dots or lines in one colour may well meet.
    bool is_harmless(const Overwrites& overwrites) const {
        return !overwrites.values_differ && !stride_.mistake && !term_.mistake && !guard_.mistake &&
               !evidence_.accesses.out_of_bounds.first;
    }

    Basis basis(Basis::Behaviour behaviour) const {
        return {.behaviour = behaviour, .memory = {writes_.index}, .extent = true, .format = true, .launch = true};
    }

    /// Why a correct kernel may leave just these gaps, if it may.
    std::optional<Explanation> excuse_gaps() const {
        const bool stated_output = !writes_.array.pixels && writes_.array.shape_origin == Origin::stated;
        if (stated_output || writes_.pattern.writers == 0 || stride_.mistake || term_.mistake ||
            evidence_.accesses.out_of_bounds.first || mistakes::overlapping_tiles(evidence_, writes_))
            return std::nullopt;
        const bool accumulates = writes_.pattern.only_atomics;
        const GapPattern pattern = accumulates ? GapPattern::shape : pattern_of_gaps(evidence_, writes_, gaps_);
        // A filter whose grid is rounded down also reads further than it writes.
        const std::optional<Explanation> grid = mistakes::short_grid(evidence_, writes_);
        if (pattern == GapPattern::cut_off || (grid && grid->slip && writes_.writers.front() != no_thread))
            return std::nullopt;
        const bool border = pattern == GapPattern::border;
        return Explanation{
            fmt::format("{} {}", describe_gaps(writes_, gaps_),
                        border        ? "They form a border, which may be meant to keep its values."
                        : accumulates ? "That is right where atomics only add to what was there, as in a histogram."
                                      : "That is right for something drawn on a background that was cleared before."),
            "Nothing need change if they are filled beforehand. Otherwise store a value there too: new device memory "
            "may hold anything."};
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
            return {.cause = fmt::format("No thread writes to {}.", writes_.whole()),
                    .fix = fmt::format(
                        "Store a value for the thread's {}, and make sure that no test before it turns every "
                        "thread away.",
                        noun),
                    .particular_launch = true};
        if (const auto tiles = mistakes::overlapping_tiles(evidence_, writes_)) return *tiles;
        if (const auto flat = mistakes::flat_launch(evidence_, writes_)) return *flat;
        if (const auto grid = mistakes::short_grid(evidence_, writes_); grid && !term_.mistake) return *grid;
        Explanation mistake{
            describe_gaps(writes_, gaps_),
            fmt::format("Check that the index reaches every {}, and that every path through the kernel stores one.",
                        noun)};
        mistake.particular_launch = true;
        const std::uint64_t threads = writes_.grid().threads();
        if (term_.mistake || stride_.mistake) {
            blame(mistake, term_.mistake ? term_ : stride_);
        } else if (threads >= gaps_.size() && pattern.writers < gaps_.size()) {
            mistake.cause += fmt::format(" There are threads enough, but only {} of them store anything there.",
                                         fmt::group_digits(pattern.writers));
            // Only in a picture is it known that each thread is meant to have an element.
            if (writes_.array.pixels)
                mistake.fix = "Look at the tests before the store: only threads outside the picture should skip it.";
            mistake.proposals = mistakes::crossed_guard(evidence_, writes_);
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
        std::string cause = std::exchange(root.told, true)
                                ? symptom.cause + " It has the same cause as the finding above."
                                : root.mistake->cause + " " + symptom.cause;
        symptom = *root.mistake;
        symptom.cause = std::move(cause);
    }

    Finding& add(std::vector<Finding>& findings, Kind kind, ElementSet elements, int line,
                 const Explanation& mistake) const {
        Finding& finding = findings.emplace_back(about_elements(kind, writes_, std::move(elements), line));
        finding.basis = basis(Basis::Behaviour::stores);
        tell(finding, mistake);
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
    const bool past_end = kind == Kind::out_of_bounds && first.access.offset >= 0;
    return {.kind = kind,
            .count = bad.threads.count(),
            .line = first.line,
            .message = fmt::format("{} {}", capitalised(evidence.numbering.name(first.thread)),
                                   describe(first.access, array ? &*array : nullptr)),
            .fix = std::move(fix),
            .array = first.touched.array ? evidence.sequence.arrays[*first.touched.array].name : "",
            .elements = evidence.written_by(bad.threads),
            .thread = first.thread,
            .basis = {.behaviour = Basis::Behaviour::accesses,
                      .memory = {first.touched.array, first.touched.memory.is_shared()},
                      .extent = past_end,
                      .format = past_end || kind == Kind::misaligned,
                      .launch = past_end || first.touched.memory.is_shared(),
                      .shared_bytes = past_end && first.touched.memory.kind == Memory::Kind::dynamic_shared}};
}

Finding explain_overrun(const Evidence& evidence, std::deque<OutputReport>& outputs) {
    const BadAccesses& bad = evidence.accesses.out_of_bounds;
    const BadAccessExample& first = *bad.first;
    Finding finding = about_bad_access(Kind::out_of_bounds, evidence, bad, overrun_fix(first.access));
    Explanation mistake{.cause = finding.message,
                        .fix = finding.fix,
                        .proposals = propose::signed_tests(evidence.listing.main_file(), first.line),
                        .particular_launch = !first.touched.array};
    const auto own = std::ranges::find(outputs, first.touched.array, &OutputReport::array);
    if (own != outputs.end() && first.access.kind != AccessKind::load) {
        own->blame_stray_writes(mistake);
    } else if (const auto written = bad.stores_of_first.begin(); written != bad.stores_of_first.end()) {
        const auto output = std::ranges::find(outputs, *written, &OutputReport::array);
        if (output != outputs.end()) output->blame_spare_threads(mistake);
    }
    tell(finding, std::move(mistake));
    // An address that is near no array may have come from any.
    if (first.touched.memory.kind == Memory::Kind::null || first.touched.memory.kind == Memory::Kind::nowhere)
        finding.basis.behaviour = Basis::Behaviour::results;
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

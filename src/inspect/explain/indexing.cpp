#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "inspect/explain/evidence.hpp"
#include "inspect/explain/index_mistakes.hpp"

namespace wf::inspect {
namespace {

/// What a subscript of that memory counts. `-G` code moves a struct a member at a time, so the access cannot say.
std::int64_t element_bytes_of(const Evidence& evidence, const BadAccess& access) {
    if (access.array_element_bytes != 0) return access.array_element_bytes;
    const auto& arguments =
        evidence.plan.launches[evidence.writes.numbering.place(access.thread).grid->launch].arguments;
    for (const scene::Binding& argument : arguments) {
        const bool named =
            access.on_picture ? argument.role == scene::Binding::Role::picture : argument.name == access.memory;
        if (named && argument.is_pointer() && argument.bytes > 0) return static_cast<std::int64_t>(argument.bytes);
    }
    return access.size;
}

std::string name_of_memory(const BadAccess& access) {
    if (access.on_picture) return "the picture";
    if (access.array_element_bytes != 0) return fmt::format("the local array '{}'", access.memory);
    if (access.space == ptx::Space::local) return "its local variables";
    return fmt::format("{}'{}'", access.space == ptx::Space::shared ? "the shared array " : "", access.memory);
}

std::string describe_overrun(const Evidence& evidence, const BadAccess& access) {
    const std::string who =
        fmt::format("{} {}", capitalised(evidence.writes.numbering.name(access.thread)), verb_of(access.kind));
    if (access.memory.empty()) return who + " through a pointer that is null or points at nothing.";
    if (access.space == ptx::Space::local && access.array_element_bytes == 0)
        return who + " outside one of its local arrays.";
    const std::int64_t element = element_bytes_of(evidence, access);
    const std::int64_t index = (access.offset < 0 ? access.offset - element + 1 : access.offset) / element;
    const std::int64_t count = static_cast<std::int64_t>(access.memory_size) / element;
    if (count == 0) return fmt::format("{} element {} of {}, which is empty.", who, index, name_of_memory(access));
    return fmt::format("{} element {} of {}, whose elements are 0 to {}.", who, index, name_of_memory(access),
                       count - 1);
}

std::string overrun_fix(const BadAccess& access) {
    if (access.memory.empty()) return "Point it into a buffer, an array or a variable before using it.";
    if (access.dynamic_shared)
        return "Give the launch enough dynamic shared memory: shared=BYTES in @launch, or the third value in <<<>>>.";
    if (access.offset < 0)
        return "Keep the index from going below 0: a neighbour at the edge must be clamped or skipped.";
    if (access.space == ptx::Space::shared)
        return "Make the array as large as the block needs, and index it by threadIdx, not by the place in the "
               "picture.";
    return "Keep the index below the number of elements: test it first, or clamp it.";
}

std::string describe_gaps(const WriteMap& writes, const PixelSet& gaps) {
    Pixel low{writes.layout.size.width, writes.layout.size.height};
    Pixel high;
    for (std::size_t index = 0; index < gaps.size(); ++index) {
        if (!gaps[index]) continue;
        const Pixel pixel = writes.pixel(index);
        low = {std::min(low.x, pixel.x), std::min(low.y, pixel.y)};
        high = {std::max(high.x, pixel.x), std::max(high.y, pixel.y)};
    }
    if (low == high) return fmt::format("No thread writes pixel {}.", to_string(low));
    const auto span = [](std::string_view noun, int first, int last) {
        return first == last ? fmt::format("{} {}", noun, first) : fmt::format("{}s {} to {}", noun, first, last);
    };
    const auto first = static_cast<std::size_t>(std::find(gaps.begin(), gaps.end(), true) - gaps.begin());
    if (low.x == 0 && high.x == writes.layout.size.width - 1)
        return fmt::format("Pixels in {} are never written, the first of them {}.", span("row", low.y, high.y),
                           to_string(writes.pixel(first)));
    return fmt::format("No thread writes pixel {} or others within {} and {}.", to_string(writes.pixel(first)),
                       span("column", low.x, high.x), span("row", low.y, high.y));
}

class IndexingReport {
  public:
    IndexingReport(const Evidence& evidence, std::vector<Finding>& findings)
        : evidence_(evidence), writes_(evidence.writes), findings_(findings), stride_(mistakes::row_stride(evidence)) {}

    void add_row_stride() {
        if (!stride_) return;
        Explanation mistake = *stride_;
        const int line = mistake.fix_line != 0 ? std::exchange(mistake.fix_line, 0) : writes_.pattern.line;
        add(Kind::row_stride, 0, line, mistake, {});
    }

    void add_misaligned() {
        const auto& [threads, first] = evidence_.accesses.misaligned;
        if (!first) return;
        add(Kind::misaligned, threads.count(), first->line,
            {fmt::format("{} {} {} bytes at byte {} of {}. An access of that size must start at a multiple of {}.",
                         capitalised(writes_.numbering.name(first->thread)), verb_of(first->kind), first->size,
                         first->offset, name_of_memory(*first), first->size),
             fmt::format("Cast the pointer first and index it afterwards, so that it moves in steps of {} bytes, or "
                         "access the bytes one by one.",
                         first->size)},
            writes_.written_by(threads), first->thread);
    }

    void add_out_of_bounds() {
        const auto& [threads, first] = evidence_.accesses.out_of_bounds;
        if (!first) return;
        Explanation mistake{describe_overrun(evidence_, *first), overrun_fix(*first)};
        if (first->on_picture && first->kind != sim::Access::Kind::load) blame(mistake, stray_writes());
        add(Kind::out_of_bounds, threads.count(), first->line, mistake, writes_.written_by(threads), first->thread);
    }

    void add_overwritten() {
        const std::optional<Conflict>& first = evidence_.conflicts.overwrite;
        if (!first) return;
        const IndexSet& pixels = evidence_.conflicts.overwritten_pixels;
        Explanation mistake{
            fmt::format(
                "Pixel {} is written by {} and by {}.",
                to_string(writes_.pixel(static_cast<std::size_t>(first->offset) / writes_.layout.format.bytes())),
                writes_.numbering.name(first->writer.thread), writes_.numbering.name(first->other.thread)),
            "Let just one thread write each pixel or, if several must, use an atomic."};
        blame(mistake, stray_writes());
        add(Kind::overwritten, pixels.count(), first->other.line, mistake, pixels.flags(writes_.writers.size()),
            first->writer.thread);
    }

    void add_unwritten() {
        // A filter that works in place may look at a pixel and leave it as it is.
        const bool may_keep = evidence_.scene.in_place && writes_.pattern.writers > 0;
        PixelSet gaps(writes_.writers.size());
        std::uint64_t count = 0;
        for (std::size_t index = 0; index < gaps.size(); ++index) {
            if (writes_.writers[index] != no_thread || (may_keep && evidence_.accesses.read_pixels.contains(index)))
                continue;
            gaps[index] = true;
            ++count;
        }
        if (count == 0) return;
        const WritePattern& pattern = writes_.pattern;
        const int line = pattern.line != 0 ? pattern.line : evidence_.scene.launches[pattern.launch].kernel_line;
        add(Kind::unwritten, count, line, explain_gaps(gaps), std::move(gaps));
    }

  private:
    std::optional<Explanation> stray_writes() const {
        if (stride_) return stride_;
        const std::optional<Explanation> term = mistakes::index_term(evidence_);
        return term ? term : mistakes::missing_guard(evidence_);
    }

    Explanation explain_gaps(const PixelSet& gaps) {
        const WritePattern& pattern = writes_.pattern;
        if (pattern.writers == 0)
            return {
                "No thread writes to the picture.",
                "Store a colour for the thread's pixel, and make sure that no test before it turns every thread away."};
        if (const auto flat = mistakes::flat_launch(evidence_)) return *flat;
        const std::optional<Explanation> term = mistakes::index_term(evidence_);
        if (const auto grid = mistakes::short_grid(evidence_); grid && !term) return *grid;
        Explanation mistake{
            describe_gaps(writes_, gaps),
            "Check that the index reaches every pixel, and that every path through the kernel stores one."};
        if (term || stride_) {
            blame(mistake, term ? term : stride_);
        } else if (writes_.grid().threads() >= gaps.size() && pattern.writers < gaps.size()) {
            mistake.cause += fmt::format(" There are threads enough, but only {} of them store anything.",
                                         fmt::group_digits(pattern.writers));
            mistake.fix = "Look at the tests before the store: only threads outside the picture should skip it.";
        } else if (pattern.bytes <= writes_.grid().threads() * writes_.layout.format.bytes() &&
                   writes_.grid().threads() < gaps.size()) {
            mistake.cause += fmt::format(" The launch has only {} for {}.", counted(writes_.grid().threads(), "thread"),
                                         counted(gaps.size(), "pixel"));
            mistake.fix = "Launch a thread for each pixel, or let each thread loop over several.";
            mistake.fix_line = evidence_.plan.launches[pattern.launch].line;
        }
        return mistake;
    }

    /// Puts the root cause before the symptom, spelling it out only once.
    void blame(Explanation& symptom, const std::optional<Explanation>& root) const {
        if (!root) return;
        const bool told = std::ranges::any_of(
            findings_, [&](const Finding& finding) { return finding.message.starts_with(root->cause); });
        symptom = {
            told ? symptom.cause + " It has the same cause as the finding above." : root->cause + " " + symptom.cause,
            root->fix, root->fix_line};
    }

    void add(Kind kind, std::uint64_t count, int line, const Explanation& mistake, PixelSet&& pixels,
             std::optional<ThreadId> thread = {}) {
        findings_.push_back({.kind = kind,
                             .count = count,
                             .line = line,
                             .message = mistake.cause,
                             .fix = mistake.fix,
                             .pixels = std::move(pixels),
                             .fix_line = mistake.fix_line == line ? 0 : mistake.fix_line,
                             .thread = thread});
    }

    const Evidence& evidence_;
    const WriteMap& writes_;
    std::vector<Finding>& findings_;
    std::optional<Explanation> stride_;
};

}  // namespace

void explain_indexing(const Evidence& evidence, std::vector<Finding>& findings) {
    IndexingReport report(evidence, findings);
    report.add_row_stride();
    report.add_misaligned();
    report.add_out_of_bounds();
    report.add_overwritten();
    report.add_unwritten();
}

}  // namespace wf::inspect

#include "runtime/results.hpp"

#include <algorithm>

namespace wf::runtime {
namespace {

constexpr std::uint64_t most_results = 256;

bool is_written(std::uint8_t mark) { return (mark & sim::Usage::written) != 0; }

/// Only there does every write go through us.
bool knows_writes(const Allocation& allocation) {
    return allocation.is_tracked() &&
           (allocation.facts.kind == MemoryKind::device || allocation.facts.kind == MemoryKind::array);
}

bool all_written(std::span<const std::uint8_t> marks) {
    std::uint8_t common = sim::Usage::written;
    for (const std::uint8_t mark : marks) common &= mark;
    return common != 0;
}

void report_gaps(Call& call, const Allocation& allocation, const Box& box) {
    const std::span<const std::uint8_t> marks = allocation.usage.marks;
    bool whole = true;
    box.for_each_row([&](std::size_t y, std::size_t z) {
        whole = whole && all_written(marks.subspan(box.row(y, z), box.extent.width));
    });
    Recorder& recorder = call.runtime.recorder;
    if (whole || !recorder.is_news(call.site(), "gaps")) return;
    std::vector<std::byte> unwritten(marks.size());
    box.for_each_row([&](std::size_t y, std::size_t z) {
        for (std::size_t at = box.row(y, z); at < box.row(y, z) + box.extent.width; ++at)
            unwritten[at] = std::byte{!is_written(marks[at])};
    });
    recorder.write(
        recording::Gaps{allocation.facts, call.site(), recorder.save(unwritten), allocation.history.last_launch});
}

void record_result(Runtime& runtime, const Allocation& allocation) {
    const History& history = allocation.history;
    const bool seen_whole = allocation.facts.host_can_touch() || allocation.facts.kind == MemoryKind::graphics;
    const ByteRange range = seen_whole ? history.results : history.fetched;
    if (range.empty() || ++runtime.results_recorded > most_results) return;
    runtime.recorder.write(recording::Result{
        allocation.facts, range.begin, runtime.recorder.save(allocation.bytes.subspan(range.begin, range.size()))});
}

Mistake unread(const Allocation& allocation, SiteId freed_at) {
    const History& history = allocation.history;
    const SiteId launch = history.last_launch->site;
    if (history.overwritten_at != 0)
        return {Mistake::Kind::unread,
                "This copy overwrites what the launch on {cause} stored in {memory}, and nothing ever reads it.",
                "To fetch the results, put the host's pointer first, and use cudaMemcpyDeviceToHost.",
                allocation.facts,
                launch,
                false,
                history.overwritten_at};
    return {Mistake::Kind::unread,
            freed_at != 0 ? "This frees {memory}, but nothing has read what the launch on {cause} stored there."
                          : "Nothing reads what this launch stores in {memory}.",
            "If the results are wanted, copy them back with cudaMemcpy and cudaMemcpyDeviceToHost.",
            allocation.facts,
            launch,
            false,
            freed_at != 0 ? freed_at : launch};
}

}  // namespace

void note_launch(Runtime& runtime, Allocation& allocation, const recording::Launch& launch) {
    History& history = allocation.history;
    const sim::Usage& usage = allocation.usage;
    if (!usage.loaded.empty()) {
        history.ever_loaded = true;
        history.passed_on = history.passed_on || !history.results.empty();
    }
    if (usage.stored.empty()) {
        if (history.results.empty() && std::ranges::count(launch.pointees, allocation.facts.id) > 0)
            history.last_launch = launch;
        return;
    }
    history.results.add(usage.stored);
    history.last_launch = launch;
    allocation.saved.reset();
    if (!knows_writes(allocation)) runtime.anything_fetched = true;
}

void note_fetch(Call& call, Allocation& allocation, const Box& box) {
    History& history = allocation.history;
    if (!history.results.empty() || allocation.facts.kind == MemoryKind::variable) {
        history.fetched.add(box.range());
        history.fetched_at = call.site();
        call.runtime.anything_fetched = true;
    }
    // What a failed call left undone is no second mistake.
    if (call.runtime.recorder.request().check && knows_writes(allocation) && !call.runtime.anything_failed)
        report_gaps(call, allocation, box);
}

void note_fill(Call& call, Allocation& allocation, const Box& box, bool by_copy) {
    allocation.saved.reset();
    if (!allocation.is_tracked()) return;
    History& history = allocation.history;
    const ByteRange range = box.range();
    allocation.facts.filled = call.site();
    allocation.facts.filled_bytes = range.end;
    if (by_copy && !history.results.empty() && range.begin <= history.results.begin && range.end >= history.results.end)
        history.overwritten_at = call.site();
    if (!knows_writes(allocation)) return;
    box.for_each_row([&](std::size_t y, std::size_t z) {
        std::ranges::fill(allocation.usage.marks.subspan(box.row(y, z), box.extent.width), sim::Usage::written);
    });
}

void close_history(Runtime& runtime, Allocation& allocation, SiteId site) {
    const History& history = allocation.history;
    if (runtime.recorder.request().grade) record_result(runtime, allocation);
    if (!runtime.recorder.request().check || !knows_writes(allocation) || history.results.empty() ||
        runtime.anything_failed)
        return;
    if (history.fetched.empty()) {
        // What a kernel reads as well as writes may be its scratch space, so that counts only if nothing else came
        // back.
        if (!history.passed_on && (!history.ever_loaded || !runtime.anything_fetched))
            runtime.recorder.report(unread(allocation, site));
    } else if (history.fetched.begin == 0 && history.fetched.end < history.results.end &&
               runtime.recorder.is_news(history.fetched_at, "short")) {
        runtime.recorder.write(
            recording::ShortCopy{allocation.facts, history.fetched_at, history.fetched.end, history.results.end});
    }
}

recording::SavedMemory save_memory(Recorder& recorder, Allocation& allocation) {
    // The host may change its own at any time.
    if (!allocation.saved || allocation.facts.host_can_touch()) {
        const std::span<const std::uint8_t> marks = allocation.usage.marks;
        const bool untouched =
            knows_writes(allocation) && allocation.history.results.empty() && allocation.facts.filled_bytes == 0;
        allocation.saved.emplace();
        if (!untouched) allocation.saved->contents = recorder.save(allocation.bytes);
        if (!untouched && knows_writes(allocation) && !all_written(marks))
            allocation.saved->written = recorder.save(std::as_bytes(marks));
    }
    allocation.saved->allocation = allocation.facts;
    return *allocation.saved;
}

}  // namespace wf::runtime

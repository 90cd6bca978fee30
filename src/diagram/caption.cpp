#include "diagram/caption.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "core/text.hpp"
#include "inspect/maps/write_map.hpp"
#include "inspect/memory/element_text.hpp"
#include "inspect/memory/summary.hpp"
#include "inspect/memory/surveyed_launch.hpp"
#include "picture/cell_text.hpp"

namespace wf::diagram {
namespace {

/// `a`, `a and b`, `a, b and c`.
std::string listed(const std::vector<std::string>& items) {
    if (items.size() < 2) return items.empty() ? "" : items.front();
    return fmt::format("{} and {}", fmt::join(std::span(items).first(items.size() - 1), ", "), items.back());
}

/// `12 elements of a and 12 of b`, from counts by array.
std::string amounts(const Snapshot& snapshot, const std::map<std::uint32_t, std::size_t>& counts) {
    std::vector<std::string> parts;
    for (const auto& [index, count] : counts)
        if (const Array& array = snapshot.survey().arrays()[index]; array.shape.empty()) parts.push_back(array.name);
    const std::size_t single_numbers = parts.size();
    for (const auto& [index, count] : counts) {
        const Array& array = snapshot.survey().arrays()[index];
        if (array.shape.empty()) continue;
        parts.push_back(parts.size() == single_numbers ? fmt::format("{} of {}", counted(count, "element"), array.name)
                                                       : fmt::format("{} of {}", fmt::group_digits(count), array.name));
    }
    return listed(parts);
}

template <typename Indices>
std::string names_of(const Snapshot& snapshot, const Indices& arrays) {
    std::vector<std::string> names;
    for (const std::uint32_t array : arrays)
        names.push_back(snapshot.survey().arrays()[array].name);  // NOLINT(performance-inefficient-vector-operation)
    return listed(names);
}

/// Whether the block was seen to store something of that array in shared memory.
bool is_staged(const Snapshot& snapshot, std::uint32_t array) {
    for (const inspect::Phase& phase : snapshot.history().phases)
        for (const inspect::Change& change : phase.changes)
            if (snapshot.survey().arrays()[change.cell.array].space == ptx::Space::shared &&
                std::ranges::count(change.from, array, &inspect::Cell::array) > 0)
                return true;
    return false;
}

std::string where_from(const Snapshot& snapshot) {
    const inspect::Trace& trace = snapshot.trace();
    std::map<std::uint32_t, std::size_t> outside;
    std::map<std::uint32_t, std::size_t> shared;
    std::optional<inspect::Cell> last;
    for (const inspect::Source& source : trace.sources) {
        const bool is_shared = snapshot.survey().arrays()[source.cell.array].space == ptx::Space::shared;
        if (std::exchange(last, source.cell) != source.cell) ++(is_shared ? shared : outside)[source.cell.array];
    }
    if (trace.sources.empty() && !trace.bad_reads.empty()) return "";
    if (trace.sources.empty())
        return trace.complete ? "Its value comes from no array."
                              : "There is too much to follow where its value comes from.";
    const std::string tiles = names_of(snapshot, std::views::keys(shared));
    const bool all_staged =
        std::ranges::all_of(std::views::keys(outside), [&](std::uint32_t array) { return is_staged(snapshot, array); });
    return fmt::format("Its value comes from {}{}{}.", trace.complete ? "" : "at least ",
                       amounts(snapshot, outside.empty() ? shared : outside),
                       outside.empty() || tiles.empty() ? ""
                       : all_staged                     ? ", through " + tiles
                                                        : fmt::format(", using {} on the way", tiles));
}

/// An array is drawn as the launch leaves it, which a kernel that works in place makes another thing than it read.
std::string overwritten_note(const Snapshot& snapshot) {
    const inspect::Trace& trace = snapshot.trace();
    std::set<std::uint32_t> arrays;
    for (const inspect::Source& source : trace.sources) {
        const auto writers = snapshot.survey().writers(trace.launch, source.cell.array);
        if (!writers.empty() && writers[source.cell.element] != inspect::no_thread) arrays.insert(source.cell.array);
    }
    return arrays.empty() ? ""
                          : fmt::format("The launch writes those cells of {} too, and their last values are shown.",
                                        names_of(snapshot, arrays));
}

/// What the chosen threads do in the snapshot's phases: `read 16 elements of a, and wrote 16 of tile`.
std::string deeds(const Snapshot& snapshot) {
    const inspect::Selection& selection = snapshot.trace().selection;
    const auto& [read, written, dropped] = snapshot.touched();
    std::vector<std::string> parts;
    if (!read.empty()) parts.push_back("read " + amounts(snapshot, read));
    if (!written.empty()) parts.push_back("wrote " + amounts(snapshot, written));
    if (dropped > 0) parts.push_back(fmt::format("made {} bad access{}", dropped, dropped == 1 ? "" : "es"));
    if (parts.empty()) {
        const bool is_spare = selection.thread && !snapshot.step() && !snapshot.can_help_unseen() &&
                              !snapshot.survey().touches_memory(snapshot.first_thread() + *selection.thread);
        return is_spare ? "touched no array, so it is spare" : "touched no array";
    }
    return fmt::format("{}", fmt::join(parts, ", and "));
}

std::string chosen_threads(const Snapshot& snapshot) {
    const inspect::Selection& selection = snapshot.trace().selection;
    const std::string block = block_in_words(snapshot.grid(), snapshot.block_number());
    if (selection.thread) return snapshot.survey().numbering().name(snapshot.first_thread() + *selection.thread);
    return selection.warp ? fmt::format("warp {} of {}", *selection.warp, block) : block;
}

std::string block_count(const Snapshot& snapshot) {
    const std::span<const std::uint32_t> blocks = snapshot.blocks().marked();
    return blocks.size() == 1 ? "of " + block_in_words(snapshot.grid(), blocks.front())
                              : "in " + counted(blocks.size(), "block");
}

Caption of_cell(const Snapshot& snapshot, const ArrayState& state) {
    const inspect::Trace& trace = snapshot.trace();
    const std::string element = element_with_value(state, trace.selection.cell->element);
    const auto who = [&](std::span<const inspect::ThreadId> threads) {
        if (threads.size() == 1) return snapshot.survey().numbering().name(threads.front());
        return fmt::format("{}{} {}", trace.complete ? "" : "at least ", counted(threads.size(), "thread"),
                           block_count(snapshot));
    };
    if (trace.writer) {
        std::vector<std::string> sentences = mistakes_behind(snapshot.survey(), trace);
        sentences.insert(sentences.end(), {where_from(snapshot), overwritten_note(snapshot)});
        if (!trace.readers.empty()) sentences.push_back(fmt::format("It is read by {}.", who(trace.readers)));
        std::erase(sentences, "");
        return {fmt::format("{} is written by {}", element, who(trace.writers)),
                fmt::format("{}", fmt::join(sentences, " "))};
    }
    if (trace.readers.empty())
        return {element, trace.complete ? "No thread of this launch reads or writes it."
                                        : "There is too much to follow who reads it."};
    return {fmt::format("{} is read by {}", element, who(trace.readers)),
            snapshot.passed_on_in().empty() ? "No thread of this launch writes it."
                                            : fmt::format("From there it goes into {}, which the whole block can read.",
                                                          names_of(snapshot, snapshot.passed_on_in()))};
}

std::string of_step(const Snapshot& snapshot) {
    const std::size_t step = *snapshot.step();
    const inspect::BlockHistory& history = snapshot.history();
    const std::string block = capitalised(block_in_words(snapshot.grid(), snapshot.block_number()));
    if (step == 0) return block + " has not begun";
    if (step == snapshot.last_step())
        return history.truncated ? block + " goes on, but no more of its steps are kept" : block + " has ended";
    return fmt::format("{} has reached barrier {} of {}{}", block, step, history.truncated ? "at least " : "",
                       snapshot.last_step() - 1);
}

/// Whether the block ran after others, and may have read what they wrote.
bool follows_others(const Snapshot& snapshot) { return snapshot.survey().launch(snapshot.trace().launch).in_turn; }

const char* before_first_step(const Snapshot& snapshot) {
    return follows_others(snapshot)
               ? "The blocks of this launch depend on each other. What earlier blocks wrote is not drawn."
               : "Only this block is run here. The others may run before or after it.";
}

std::string launch_in_words(const Snapshot& snapshot) {
    const inspect::Grid& grid = snapshot.grid();
    const std::size_t launches = snapshot.survey().numbering().grids().size();
    return fmt::format("{}{} runs {} of {}",
                       launches > 1 ? fmt::format("Launch {} of {}: ", grid.launch + 1, launches) : "", grid.kernel,
                       counted(grid.blocks(), "block"), counted(grid.block_threads, "thread"));
}

}  // namespace

Caption caption_of(const Snapshot& snapshot) {
    const inspect::Selection& selection = snapshot.trace().selection;
    const ArrayState* const state = selection.cell ? snapshot.find(selection.cell->array) : nullptr;
    if (snapshot.step()) {
        const std::string who = selection.thread || selection.warp ? chosen_threads(snapshot) : "it";
        return {of_step(snapshot),
                *snapshot.step() == 0
                    ? before_first_step(snapshot)
                    : fmt::format("In this step {} {}.{}", who, deeds(snapshot),
                                  follows_others(snapshot) ? " What earlier blocks wrote is not drawn." : "")};
    }
    if (state != nullptr) return of_cell(snapshot, *state);
    if (!selection.block) return {launch_in_words(snapshot)};
    return {
        capitalised(chosen_threads(snapshot)),
        fmt::format("{} {}.", snapshot.history().truncated ? "In the steps that are kept, it" : "It", deeds(snapshot))};
}

std::vector<KeyEntry> key_of(const Snapshot& snapshot) {
    const std::optional<inspect::Cell> cell = snapshot.trace().selection.cell;
    if (!snapshot.has_focus()) return {};
    if (!cell) return {{Mark::read, "read"}, {Mark::written, "written"}};
    const std::string name = inspect::element_in_words(snapshot.survey().arrays()[cell->array], cell->element);
    if (!snapshot.step()) {
        // Of other blocks, only each element's last writer is known.
        const bool partly = snapshot.blocks().marked().size() > 1 &&
                            std::ranges::any_of(snapshot.arrays(), [&](const ArrayState& state) {
                                return snapshot.is_updated(state.index);
                            });
        if (snapshot.shows_readers())
            return {{Mark::read, "it, and who reads it"},
                    {Mark::written, partly ? "some of what those threads write" : "what those threads write"}};
        return {{Mark::read, "read for " + name},
                {Mark::written, "it, and who writes it"},
                {Mark::written_nearby, "written by the same block"}};
    }
    if (snapshot.shows_readers())
        return {{Mark::read, name}, {Mark::read_nearby, "read"}, {Mark::written_nearby, "written"}};
    return {{Mark::read, "read for " + name},
            {Mark::read_earlier, "earlier"},
            {Mark::written, "written for it"},
            {Mark::read_nearby, "read for others"},
            {Mark::written_nearby, "written for others"}};
}

std::string numbers_of(const ArrayState& state, std::size_t element, int digits, std::string_view separator) {
    constexpr std::size_t most = 4;
    const std::byte* const start = state.value(element);
    if (start == nullptr) return "";
    const bool small = std::max(-state.range.low, state.range.high) < 0.1;
    std::vector<std::string> texts;
    for (const Member& member : state.array->element.members) {
        for (int component = 0; component < member.components && texts.size() < most; ++component) {
            const std::byte* const place = start + member.offset + component * bytes_of(member.scalar);
            texts.push_back(is_real(member.scalar) ? cell_text(load(member.scalar, place), digits, small)
                                                   : number_text(member.scalar, place));
        }
    }
    // A picture's alpha is not shown.
    if (state.array->pixels && texts.size() == most) texts.pop_back();
    return fmt::format("{}", fmt::join(texts, separator));
}

std::string element_with_value(const ArrayState& state, std::size_t element) {
    std::string name = inspect::element_in_words(*state.array, element);
    if (const std::byte* const start = state.value(element); start != nullptr && !state.array->pixels) {
        constexpr std::size_t longest = 56;
        const ElementType& type = state.array->element;
        if (type.members.empty()) return name;
        std::string value = inspect::value_in_words(type, {start, type.bytes});
        if (value.size() > longest) value = value.substr(0, value.rfind(", ", longest)) + ", …}";
        return fmt::format("{} = {}", name, value);
    }
    const std::string numbers = numbers_of(state, element, 5, ", ");
    if (numbers.empty()) return name;
    return numbers.find(',') == std::string::npos ? fmt::format("{} = {}", name, numbers)
                                                  : fmt::format("{} = {{{}}}", name, numbers);
}

std::string block_in_words(const inspect::Grid& grid, std::uint32_t number) {
    return "block " + inspect::coordinates(index_in(grid.shape.grid, number), grid.shape.grid);
}

}  // namespace wf::diagram

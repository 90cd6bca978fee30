#include "diagram/snapshot.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include "inspect/memory/summary.hpp"

namespace wf::diagram {
namespace {

/// More rows would be too thin to read.
constexpr std::size_t most_rungs = 12;

Range sampled_range(const ArrayState& state, Range range) {
    constexpr std::size_t samples = 1 << 14;
    const std::size_t count = state.array->count();
    // An odd stride does not keep to one column.
    const std::size_t stride = count / samples | 1;
    for (std::size_t element = 0; element < count; element += stride) {
        const double value = state.number(element);
        if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    }
    return range;
}

/// Beside the way of a selected cell's value, the block's other accesses are faint.
Mark mark_for(const inspect::WarpAccess& access, const inspect::Selection& selection) {
    if (access.kind == AccessKind::load) return selection.cell ? Mark::read_nearby : Mark::read;
    return selection.cell ? Mark::written_nearby : Mark::written;
}

}  // namespace

void Marks::add(std::size_t index, Mark mark) {
    marks_.resize(count_);
    if (marks_[index] == Mark::none) marked_.push_back(static_cast<std::uint32_t>(index));
    marks_[index] = std::max(marks_[index], mark);
}

const std::byte* ArrayState::value(std::size_t element) const {
    if (!changes.empty()) {
        if (const auto change = changes.find(static_cast<std::uint32_t>(element)); change != changes.end())
            return change->second;
    }
    const auto wrote = [&](std::span<const inspect::ThreadId> writers) {
        return writers[element] != inspect::no_thread;
    };
    const std::size_t offset = array->offset_of(element);
    const bool began_empty = filled_by && (unset == nullptr || (offset < unset->size() && (*unset)[offset]));
    return bytes.empty() || (began_empty && std::ranges::none_of(*filled_by, wrote)) ? nullptr : &bytes[offset];
}

double ArrayState::number(std::size_t element) const {
    const std::byte* const start = value(element);
    if (start == nullptr || array->element.members.empty()) return std::numeric_limits<double>::quiet_NaN();
    const Member& first = array->element.members.front();
    return load(first.scalar, start + first.offset);
}

Snapshot::Snapshot(std::shared_ptr<const inspect::Survey> survey, inspect::Trace trace, std::optional<std::size_t> step)
    : survey_(std::move(survey)), trace_(std::move(trace)), blocks_(grid().blocks()), threads_(grid().block_threads) {
    if (step) step_ = std::min(*step, last_step());
    for (const inspect::ArrayUse& use : survey_->uses(trace_.launch)) {
        if (survey_->arrays()[use.array].count() == 0) continue;
        ArrayState& state = arrays_.emplace_back(state_of(use.array, step_));
        // One range for every step, or a cell would change its shade while its value stays.
        state.range = sampled_range(state_of(use.array, std::nullopt), sampled_range(state_of(use.array, 0), {0, 0}));
        build_ladder(state);
    }
    for (const inspect::Phase& phase : history().phases)
        for (const inspect::WarpAccess& access : phase.accesses)
            if (access.kind == AccessKind::atomic) updated_.add(access.array);
    source_ = excerpt_of(survey_->sequence(), history());
    mark_threads();
    if (shows_readers()) mark_readers_results();
    if (has_focus() && (step_ || !shows_readers())) mark_accesses();
    mark_sources();
}

std::span<const inspect::Phase> Snapshot::phases() const {
    const std::span all(history().phases);
    return !step_ ? all : *step_ == 0 ? all.first(0) : all.subspan(*step_ - 1, 1);
}

bool Snapshot::has_focus() const { return step_ || trace_.selection.block || trace_.writer || !trace_.readers.empty(); }

const ArrayState* Snapshot::find(std::uint32_t array) const {
    const auto found = std::ranges::find(arrays_, array, &ArrayState::index);
    return found == arrays_.end() ? nullptr : &*found;
}

bool Snapshot::can_help_unseen() const {
    const std::string& ptx = survey_->sequence().ptx;
    return std::ranges::any_of(std::array{"shfl.", "vote.", "match.", "redux.", "bar.red", "barrier.red", "vprintf"},
                               [&](const char* word) { return ptx.find(word) != std::string::npos; });
}

std::span<const Rung> Snapshot::ladder(std::uint32_t array) const { return ladders_.at(find(array) - arrays_.data()); }

ArrayState Snapshot::state_of(std::uint32_t array, std::optional<std::size_t> step) const {
    const inspect::SurveyedArray& surveyed = survey_->arrays()[array];
    ArrayState state{array, &surveyed, Marks(surveyed.count())};
    const bool shared = surveyed.space == ptx::Space::shared;
    const std::size_t ended = trace_.launch + (step ? 0 : 1);
    if (!shared) state.bytes = survey_->before(ended, array);

    const std::vector<InitialArray>& initial = survey_->sequence().arrays;
    if (array < initial.size() && !initial[array].unset.empty()) state.unset = &initial[array].unset;
    if (state.unset != nullptr || starts_empty(*survey_, array, trace_.launch)) {
        state.filled_by.emplace();
        for (std::size_t launch = 0; launch < ended; ++launch)
            if (const auto writers = survey_->writers(launch, array); !writers.empty())
                state.filled_by->push_back(writers);
    }
    if (!shared && !step) return state;
    for (const inspect::Phase& phase : std::span(history().phases).first(step.value_or(last_step())))
        for (const inspect::Change& change : phase.changes)
            if (change.cell.array == array) state.changes[change.cell.element] = change.value.data();
    return state;
}

void Snapshot::build_ladder(const ArrayState& state) {
    std::vector<Rung>& rungs = ladders_.emplace_back();
    if (state.array->space != ptx::Space::shared || state.array->shape.size() != 1) return;
    bool builds_on_itself = false;
    for (std::size_t phase = 0; phase < last_step() && rungs.size() <= most_rungs; ++phase) {
        Rung rung{phase, phase < step_.value_or(last_step())};
        for (const inspect::Change& change : history().phases[phase].changes) {
            if (change.cell.array != state.index) continue;
            rung.changes.push_back(&change);
            builds_on_itself |=
                !rungs.empty() && std::ranges::count(change.from, state.index, &inspect::Cell::array) > 0;
        }
        if (!rung.changes.empty()) rungs.push_back(std::move(rung));
    }
    if (!builds_on_itself || rungs.size() > most_rungs) return rungs.clear();
    for (Rung& rung : rungs) {
        rung.state = state_of(state.index, rung.reached ? rung.phase + 1 : 0);
        rung.state.range = state.range;
    }
}

void Snapshot::mark(inspect::Cell cell, Mark mark, std::optional<std::size_t> phase, bool is_store) {
    const ArrayState* const state = find(cell.array);
    if (state == nullptr) return;
    const auto index = static_cast<std::size_t>(state - arrays_.data());
    // What a tile held in an earlier step may be gone, unless a ladder keeps it.
    if (mark != Mark::read_earlier || state->array->space != ptx::Space::shared)
        arrays_[index].marks.add(cell.element, mark);
    // A phase reads the row above its own.
    std::vector<Rung>& rungs = ladders_[index];
    const auto later = std::ranges::find_if(
        rungs, [&](const Rung& rung) { return phase && rung.phase >= *phase + (is_store ? 1 : 0); });
    if (phase && later != rungs.begin()) std::prev(later)->state.marks.add(cell.element, mark);
}

std::optional<std::size_t> Snapshot::next_reading(inspect::Cell cell, std::size_t phase) const {
    const auto later =
        std::ranges::upper_bound(trace_.sources, inspect::Source{cell, static_cast<std::uint32_t>(phase)});
    return later != trace_.sources.end() && later->cell == cell ? later->phase : std::nullopt;
}

void Snapshot::mark_accesses() {
    const inspect::Selection& selection = trace_.selection;
    std::map<std::pair<std::uint32_t, bool>, inspect::IndexSet> seen;
    for (const inspect::Phase& phase : phases()) {
        const auto number = static_cast<std::size_t>(&phase - history().phases.data());
        for (const inspect::WarpAccess& access : phase.accesses) {
            const inspect::SurveyedArray& array = survey_->arrays()[access.array];
            const bool stores = access.kind != AccessKind::load;
            // Over a whole run, all else that the block touched would hide the way of one value.
            if (selection.cell && !step_ && (!stores || array.space == ptx::Space::shared)) continue;
            const Mark kind = mark_for(access, selection);
            touched_.dropped += static_cast<std::size_t>(
                std::popcount(access.dropped & inspect::selected_lanes(selection, access.warp)));
            inspect::IndexSet& elements = seen[{access.array, stores}];
            inspect::for_each_lane(
                access.lanes & ~access.dropped & inspect::selected_lanes(selection, access.warp), [&](int lane) {
                    for (std::uint32_t byte = 0; byte < access.size; byte += array.element.bytes) {
                        const std::optional<std::size_t> element =
                            array.element_at(std::int64_t{access.offsets[lane]} + byte);
                        if (!element) continue;
                        elements.add(*element);
                        mark({access.array, static_cast<std::uint32_t>(*element)}, kind, number, stores);
                    }
                });
        }
    }
    for (const auto& [key, elements] : seen)
        if (elements.count() > 0) (key.second ? touched_.written : touched_.read)[key.first] = elements.count();
}

void Snapshot::mark_stores_on_the_way(std::size_t phase) {
    // For each cell that the phase changes, the last phase that can still read that value.
    std::map<inspect::Cell, std::size_t> lasts;
    for (const inspect::Change& change : history().phases[phase].changes) lasts[change.cell] = last_step();
    for (std::size_t later = last_step() - 1; later > phase; --later)
        for (const inspect::Change& change : history().phases[later].changes)
            if (const auto last = lasts.find(change.cell); last != lasts.end()) last->second = later;
    for (const auto& [cell, last] : lasts)
        if (next_reading(cell, phase).value_or(SIZE_MAX) <= last) mark(cell, Mark::written, phase, true);
}

void Snapshot::mark_sources() {
    for (const inspect::Source& source : trace_.sources) {
        if (step_ && (!source.phase || *source.phase >= *step_)) continue;
        const bool now = !step_ || *source.phase + 1 == *step_;
        mark(source.cell, now ? Mark::read : Mark::read_earlier, source.phase, false);
    }
    if (step_ > 0U) mark_stores_on_the_way(*step_ - 1);
    const std::optional<inspect::Cell> cell = trace_.selection.cell;
    const ArrayState* const state = cell ? find(cell->array) : nullptr;
    if (state == nullptr) return;
    if (shows_readers()) return mark(*cell, Mark::read, std::nullopt, false);
    if (!step_ || state->changes.contains(cell->element))
        mark(*cell, Mark::written, step_.value_or(last_step()) - 1, true);
}

void Snapshot::mark_threads() {
    const inspect::Selection& selection = trace_.selection;
    const auto mark_all = [&](std::span<const inspect::ThreadId> threads, Mark kind) {
        for (const inspect::ThreadId thread : threads) {
            const std::uint32_t number = thread - grid().first_thread;
            blocks_.add(number / grid().block_threads, kind);
            if (number / grid().block_threads == block_number()) threads_.add(number % grid().block_threads, kind);
        }
    };
    mark_all(trace_.writers, Mark::written);
    mark_all(trace_.readers, Mark::read);
    if (!has_focus() || (selection.cell && !step_)) return;

    if (!selection.cell) blocks_.add(block_number(), Mark::written);
    for (const inspect::Phase& phase : phases()) {
        for (const inspect::WarpAccess& access : phase.accesses) {
            inspect::for_each_lane(access.lanes & inspect::selected_lanes(selection, access.warp), [&](int lane) {
                threads_.add(access.warp * warp_size + lane, mark_for(access, selection));
            });
        }
    }
}

void Snapshot::mark_readers_results() {
    if (step_ || trace_.readers.empty()) return;
    inspect::IndexSet readers;
    for (const inspect::ThreadId reader : trace_.readers) readers.add(reader);
    for (ArrayState& state : arrays_) {
        if (state.array->space != ptx::Space::global) continue;
        const std::span<const inspect::ThreadId> writers = survey_->writers(trace_.launch, state.index);
        for (std::size_t element = 0; element < writers.size(); ++element)
            if (readers.contains(writers[element])) state.marks.add(element, Mark::written);
    }
    // A survey has only each element's last writer, and nothing of shared memory.
    for (const inspect::Phase& phase : history().phases) {
        for (const inspect::Change& change : phase.changes) {
            if (!readers.contains(first_thread() + change.thread)) continue;
            mark(change.cell, Mark::written, std::nullopt, true);
            if (survey_->arrays()[change.cell.array].space == ptx::Space::shared &&
                std::ranges::count(change.from, *trace_.selection.cell) > 0)
                passed_on_in_.insert(change.cell.array);
        }
    }
}

std::shared_ptr<const Snapshot> take_snapshot(std::shared_ptr<const inspect::Survey> survey, const MemoryView& view,
                                              const std::stop_token& stop) {
    inspect::Trace trace = inspect::trace(*survey, inspect::parse_selection(view.select, *survey), view.step, stop);
    return std::make_shared<const Snapshot>(std::move(survey), std::move(trace), view.step);
}

}  // namespace wf::diagram

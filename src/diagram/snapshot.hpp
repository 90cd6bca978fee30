#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "diagram/excerpt.hpp"
#include "diagram/style.hpp"
#include "inspect/memory/trace.hpp"
#include "picture/view.hpp"

namespace wf::diagram {

/// A mark for each element of an array, of which most have none.
class Marks {
  public:
    Marks() = default;
    explicit Marks(std::size_t count) : count_(count) {}

    /// A stronger mark stays.
    void add(std::size_t index, Mark mark);
    Mark at(std::size_t index) const { return marks_.empty() ? Mark::none : marks_[index]; }
    /// Those that have one, in no order.
    std::span<const std::uint32_t> marked() const { return marked_; }

  private:
    std::size_t count_ = 0;
    std::vector<Mark> marks_;
    std::vector<std::uint32_t> marked_;
};

/// One array at one step. It points into a snapshot's survey and history.
struct ArrayState {
    std::uint32_t index = 0;  ///< Among the survey's arrays.
    const inspect::SurveyedArray* array = nullptr;
    Marks marks;
    Range range;  ///< Of a sample of its values, and 0.

    std::span<const std::byte> bytes;  ///< Empty for shared memory.
    /// The block's own stores so far, which `bytes` lacks.
    std::unordered_map<std::uint32_t, const std::byte*> changes;
    /// For an array that starts with gaps: the writers of each launch that has ended.
    std::optional<std::vector<std::span<const inspect::ThreadId>>> filled_by;
    const std::vector<bool>* unset = nullptr;  ///< The bytes of those gaps. Null if it is all one gap.

    /// Null while nothing has been put there.
    const std::byte* value(std::size_t element) const;
    /// The first of the element's numbers; NaN if it has none.
    double number(std::size_t element) const;
};

/// A 1D array in shared memory as one phase leaves it.
struct Rung {
    std::size_t phase = 0;
    bool reached = false;  ///< If not, the state is empty.
    ArrayState state;
    std::vector<const inspect::Change*> changes;  ///< Of this phase.
};

/// How many elements of each array.
struct Touched {
    std::map<std::uint32_t, std::size_t> read;
    std::map<std::uint32_t, std::size_t> written;
    std::size_t dropped = 0;  ///< Accesses that were out of bounds or misaligned.
};

/// Every array of one launch at one step of one block, marked for a selection. It never changes.
class Snapshot {
  public:
    /// With no step, the whole launch has ended. One past the block's end is its end.
    Snapshot(std::shared_ptr<const inspect::Survey> survey, inspect::Trace trace, std::optional<std::size_t> step);

    const inspect::Survey& survey() const { return *survey_; }
    const std::shared_ptr<const inspect::Survey>& shared_survey() const { return survey_; }
    const inspect::Trace& trace() const { return trace_; }
    const inspect::BlockHistory& history() const { return *trace_.history; }
    const inspect::Grid& grid() const { return survey_->numbering().grids()[trace_.launch]; }
    std::optional<std::size_t> step() const { return step_; }
    std::size_t last_step() const { return history().phases.size(); }
    /// The one that has just ended, or with no step all of them.
    std::span<const inspect::Phase> phases() const;
    /// Whether the user has chosen the history's block, or something in it.
    bool has_focus() const;
    /// The number in its grid of the history's block.
    std::uint32_t block_number() const { return inspect::flatten(history().block, grid().shape.grid); }
    /// Lane 0 of its first warp.
    inspect::ThreadId first_thread() const { return grid().thread_id(history().block, 0); }

    /// In the order of `Survey::uses`.
    std::span<const ArrayState> arrays() const { return arrays_; }
    /// Null if the launch does not use it.
    const ArrayState* find(std::uint32_t array) const;
    /// A row for each phase that changes the array, if it is one whose rounds can be drawn below each other.
    std::span<const Rung> ladder(std::uint32_t array) const;
    /// By their numbers in the grid, and in the history's block.
    const Marks& blocks() const { return blocks_; }
    const Marks& threads() const { return threads_; }
    /// Whether the selection is a cell that the launch only reads, so that its readers are the answer.
    bool shows_readers() const { return trace_.selection.cell && !trace_.writer; }

    /// The shared arrays in which the selected cell's readers put what they made of it.
    const std::set<std::uint32_t>& passed_on_in() const { return passed_on_in_; }
    /// Whether the code has a shuffle, a vote or a `printf`. If not, a thread that touches no array is spare.
    bool can_help_unseen() const;
    /// Whether the block changes the array with atomics, so that its elements have no one writer.
    bool is_updated(std::uint32_t array) const { return updated_.contains(array); }
    /// The first phase after that one in which the cell is read for the selected one.
    std::optional<std::size_t> next_reading(inspect::Cell cell, std::size_t phase) const;
    std::span<const SourceLine> source() const { return source_; }
    /// By the chosen block, warp or thread, in `phases`.
    const Touched& touched() const { return touched_; }

  private:
    ArrayState state_of(std::uint32_t array, std::optional<std::size_t> step) const;
    void mark(inspect::Cell cell, Mark mark, std::optional<std::size_t> phase, bool is_store);
    void mark_accesses();
    void mark_stores_on_the_way(std::size_t phase);
    void mark_sources();
    void mark_threads();
    void mark_readers_results();
    void build_ladder(const ArrayState& state);

    std::shared_ptr<const inspect::Survey> survey_;
    inspect::Trace trace_;
    std::optional<std::size_t> step_;
    std::vector<ArrayState> arrays_;
    std::vector<std::vector<Rung>> ladders_;  ///< For each of `arrays_`.
    Marks blocks_;
    Marks threads_;
    inspect::IndexSet updated_;
    std::set<std::uint32_t> passed_on_in_;
    Touched touched_;
    std::vector<SourceLine> source_;
};

/// Traces the selection. Throws an Error if it names nothing in the survey, and as `inspect::trace` does.
std::shared_ptr<const Snapshot> take_snapshot(std::shared_ptr<const inspect::Survey> survey, const MemoryView& view,
                                              const std::stop_token& stop = {});

}  // namespace wf::diagram

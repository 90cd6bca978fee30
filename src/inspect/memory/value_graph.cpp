#include "inspect/memory/value_graph.hpp"

#include <algorithm>

namespace wf::inspect {

void ValueGraph::clear() {
    joins_.resize(1);
    reads_.clear();
}

ValueSources ValueGraph::sources(std::span<const ValueId> values, std::optional<Cell> own) const {
    ValueSources found;
    std::vector<bool> met(joins_.size() + reads_.size());
    for (std::vector<ValueId> waiting(values.begin(), values.end()); !waiting.empty();) {
        const ValueId value = waiting.back();
        waiting.pop_back();
        const bool is_read = (value & read_bit) != 0;
        const std::size_t index = is_read ? joins_.size() + (value ^ read_bit) : value;
        if (value == 0 || met[index]) continue;
        met[index] = true;
        if (!is_read) {
            waiting.insert(waiting.end(), {joins_[value].first, joins_[value].second});
            continue;
        }
        const auto& [cell, phase, held] = reads_[value ^ read_bit];
        waiting.push_back(held & ~stored_bit);
        const bool stored = (held & stored_bit) != 0;
        if (cell.element == outside) {
            found.bad_reads.push_back(cell.array);
        } else if (cell != no_cell && (cell != own || !stored)) {
            found.cells.push_back({cell, phase});
            if (!stored) found.unstored.push_back(cell);
        }
    }
    return found;
}

std::vector<Cell> ValueGraph::own_reads(std::span<const ValueId> values, std::size_t most, std::uint64_t& work) {
    std::vector<Cell> cells;
    met_in_.resize(joins_.size());
    ++calls_;
    // The nearest values come first, so a long sum is found to be too long after a few of its terms.
    waiting_.assign(values.begin(), values.end());
    for (std::size_t next = 0; next < waiting_.size(); ++next, ++work) {
        const ValueId value = waiting_[next];
        if ((value & read_bit) != 0) {
            const Cell cell = reads_[value ^ read_bit].cell;
            if (cell == no_cell || cell.element == outside || std::ranges::count(cells, cell) > 0) continue;
            if (cells.size() == most) return {};
            cells.push_back(cell);
        } else if (value != 0 && met_in_[value] != calls_) {
            met_in_[value] = calls_;
            waiting_.insert(waiting_.end(), {joins_[value].first, joins_[value].second});
        }
    }
    std::ranges::sort(cells);
    return cells;
}

}  // namespace wf::inspect

#include "sim/generate/notes.hpp"

#include <array>

#include "sim/generate/op_run.hpp"
#include "sim/run/batch_events.hpp"
#include "sim/run/events.hpp"

namespace wf::sim {
namespace {

/// The least and the greatest word of a row's active lanes. It has no first values, since a run needs hundreds.
struct Extremes {
    Word lowest;
    Word highest;
};

Extremes extremes_of(const Interpreter& interpreter, const Row& row) {
    if (row.uniform()) return {row[0], row[0]};
    const auto [lowest, highest] = interpreter.kernels.extremes(row, interpreter.scheduler.active());
    return {lowest, highest};
}

/// What must be added to a lane's noted place to give its offset, wrapping around in 32 bits.
Word distance_to_offsets(const Notice& notice, const AccessGroup& group, const Arguments& arguments) {
    const Window& window = arguments.windows[group.first_access];
    const auto constant = static_cast<Word>(notice.op->immediate);
    if (group.uniform) return constant - static_cast<Word>(window.start);
    const GroupBounds& bounds = arguments.bounds[notice.group];
    return static_cast<Word>(bounds.host - window.host) + constant - static_cast<Word>(group.lowest) -
           (bounds.first_index << group.shift);
}

void tell_places(Interpreter& interpreter, const Op& op, std::uint32_t region, Row places, Extremes extremes,
                 Word distance, bool repeats) {
    const Word lowest = extremes.lowest + distance;
    if (lowest > extremes.highest + distance) {
        // Some lanes have a negative index and some do not, so the order of the places is not that of the offsets.
        for (std::uint32_t lane = 0; lane < interpreter.lanes; ++lane)
            interpreter.spare_words[lane] = places[lane] + distance;
        const Row offsets{interpreter.spare_words.data(), Row::full_spread};
        return tell_places(interpreter, op, region, offsets, extremes_of(interpreter, offsets), 0, false);
    }
    tell_batch_access(interpreter, op, is_store(op) ? Access::Kind::store : Access::Kind::load,
                      {true, {region, lowest}, extremes.lowest, extremes.highest - extremes.lowest}, places, repeats);
}

}  // namespace

void NoteTaker::add_row(Wire value, bool uniform, Use use) {
    const bool is_first_pass = &pass_ == &plan_.quick;
    if (is_first_pass) {
        const auto [place, fresh] = numbers_.try_emplace({value, uniform, use}, numbers_.size());
        notes_.list.push_back({place->second, uniform, !fresh});
        notes_.rows = numbers_.size();
    }
    const NotedRow& row = notes_.list[taken_++];
    const std::size_t number = first_noted_row + row.number;
    if (row.repeats) return;
    if (!row.uniform) {
        pass_.notes.push_back(plan_.circuit.add(Gate::note, {value}, static_cast<Word>(number)));
    } else if (is_first_pass) {
        plan_.uniform_results.push_back({value, number});
    }
}

void tell_notices(Interpreter& interpreter, std::span<const Notice> notices, std::span<const NotedRow> notes,
                  const Arguments& arguments, std::span<const AccessGroup> groups) {
    std::array<Extremes, most_noted_rows> extremes;
    std::array<Row, std::tuple_size_v<decltype(Op::in)>> inputs;
    for (const Notice& notice : notices) {
        const Op& op = *notice.op;
        if (is_event(op)) {
            for (std::size_t index = 0; index < op.inputs; ++index)
                inputs[index] = notes[notice.first_note + index].in(arguments);
            op.event(interpreter, op, std::span(inputs).first(op.inputs));
        } else if (is_access(op)) {
            const AccessGroup& group = groups[notice.group];
            const NotedRow& noted = notes[notice.first_note];
            const Row places = noted.in(arguments);
            if (!noted.repeats) extremes[noted.number] = extremes_of(interpreter, places);
            tell_places(interpreter, op, arguments.windows[group.first_access].region, places, extremes[noted.number],
                        distance_to_offsets(notice, group, arguments), noted.repeats);
        } else {
            tell_arrival(interpreter, op);
            tell_release_of_all(interpreter, interpreter.row(op.in[0])[0] % barriers_in_block);
        }
    }
}

}  // namespace wf::sim

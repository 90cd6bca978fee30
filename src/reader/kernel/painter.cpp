#include "reader/kernel/painter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <climits>
#include <tuple>

#include "core/text.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/launch_order.hpp"
#include "reader/kernel/roles.hpp"

namespace wf::reader {
namespace {

/// Whether the host takes the pointer's buffer back, and that is no mere count or histogram.
bool is_result(const Reading& reading, const Parameter& pointer) {
    constexpr double largest_table = 1024;
    if (!pointer.taken_back || !pointer.written || !format_of(pointer.type)) return false;
    const auto bytes = evaluate(allocated_bytes(reading, pointer));
    return !bytes || *bytes > largest_table * static_cast<double>(pointer.type.bytes);
}

/// For each call, whether it only prepares a result that a later call writes.
std::vector<bool> find_earlier_steps(const Reading& reading, const std::vector<Call>& calls) {
    std::vector<bool> is_step(calls.size());
    std::vector<const Call*> leading_on;
    for (std::size_t index = calls.size(); index-- > 0;) {
        const Call& call = calls[index];
        const auto is_passed_on = [&](const Parameter& output) {
            return output.written && std::ranges::any_of(leading_on, [&](const Call* later) {
                       return takes_buffer(*later, output.buffer) &&
                              !are_alternatives(reading.outline, call.sites, later->sites);
                   });
        };
        const bool has_result =
            std::ranges::any_of(call.parameters, [&](const Parameter& it) { return is_result(reading, it); });
        is_step[index] = !has_result && std::ranges::any_of(call.parameters, is_passed_on);
        if (has_result || is_step[index]) leading_on.push_back(&call);
    }
    return is_step;
}

/// How like the finished picture the call's output is; -1 if it has none.
int picture_rank(const Reading& reading, const std::vector<Call>& calls, std::size_t index) {
    const Parameter* output = picture_candidate(reading, calls[index]);
    if (output == nullptr) return -1;
    if (output->stated.role) return INT_MAX;
    const bool consumed =
        std::any_of(calls.begin() + static_cast<std::ptrdiff_t>(index) + 1, calls.end(), [&](const Call& later) {
            return takes_buffer(later, output->buffer) && picture_candidate(reading, later) != nullptr &&
                   !are_alternatives(reading.outline, calls[index].sites, later.sites);
        });
    const auto format = format_of(output->type);
    const bool in_colour = format && (format->element == Scalar::u8 || format->channels > 1);
    return (is_usual_for_pictures(output->type) ? 8 : format ? 4 : 0) + (in_colour ? 2 : 0) + (consumed ? 0 : 1);
}

/// Whether the later launch finds something in its buffers that the earlier one wrote.
bool feeds(const Reading& reading, const Call& earlier, const Call& later) {
    return std::ranges::any_of(earlier.parameters, [&](const Parameter& output) {
        const auto same = std::ranges::find(later.parameters, output.buffer, &Parameter::buffer);
        // A kernel that is launched twice on the picture is being warmed up or timed.
        return output.written && same != later.parameters.end() &&
               (!same->is_picture || earlier.kernel != later.kernel) &&
               !(same->is_picture && is_cleared_between(reading, output.buffer, earlier, later));
    });
}

}  // namespace

const Parameter* picture_candidate(const Reading& reading, const Call& call) {
    for (const Parameter& parameter : call.parameters) {
        if (parameter.type.pointers == 1 && !parameter.texture && parameter.stated.role == ArgumentRole::picture)
            return &parameter;
    }
    const auto is_free = [&](const Parameter& it) {
        return it.type.pointers == 1 && !it.type.is_const && !it.stated.role && !it.of_pointers &&
               !reading.directives.buffers.contains(it.name) && !(state_name(it.name) && call.configuration.empty());
    };
    const Parameter* last_resort = nullptr;
    const Parameter* unusual = nullptr;
    for (const Parameter& parameter : call.parameters) {
        if (!is_free(parameter)) continue;
        const bool claimed = names_input(parameter.name) || state_name(parameter.name);
        if (parameter.written && !claimed && is_usual_for_pictures(parameter.type)) {
            const auto is_other_result = [&](const Parameter& it) {
                return is_free(it) && !names_input(it.name) && is_result(reading, it);
            };
            if (parameter.taken_back) return &parameter;
            // An output that stays on the card may be no more than a mask, or a sum of samples.
            const auto result = std::ranges::find_if(call.parameters, is_other_result);
            return result == call.parameters.end() || !is_allocated(reading, parameter) ? &parameter : &*result;
        }
        if (unusual == nullptr && parameter.written && !claimed && format_of(parameter.type)) unusual = &parameter;
        if (last_resort == nullptr || (parameter.written && !last_resort->written)) last_resort = &parameter;
    }
    return unusual != nullptr && !is_usual_for_pictures(last_resort->type) ? unusual : last_resort;
}

bool takes_buffer(const Call& call, std::string_view buffer) {
    return std::ranges::count(call.parameters, buffer, &Parameter::buffer) > 0;
}

std::size_t likeliest_painter(const Reading& reading, const std::vector<Call>& calls) {
    const std::string stem = lowercase(reading.scene.source.path.stem().string());
    std::size_t best = calls.size() - 1;
    std::tuple<int, bool, const Token*> best_merit{0, false, nullptr};
    const std::vector<bool> is_step = find_earlier_steps(reading, calls);
    for (std::size_t index = 0; index < calls.size(); ++index) {
        const Call& call = calls[index];
        const bool is_own = !call.configuration.empty();
        const int rank = picture_rank(reading, calls, index);
        const std::tuple merit{is_step[index] && rank != INT_MAX ? std::min(rank, 0) : rank,
                               is_own && lowercase(call.kernel->name.text).find(stem) != std::string::npos,
                               is_own ? call.configuration[0].begin() : nullptr};
        if (merit >= best_merit) std::tie(best, best_merit) = std::pair(index, merit);
    }
    return best;
}

std::vector<Call> with_its_inputs(const Reading& reading, const std::vector<Call>& launches, std::size_t painter) {
    std::vector<Call> calls{launches[painter]};
    for (std::size_t index = painter; index-- > 0;) {
        const Call& earlier = launches[index];
        if (std::ranges::any_of(calls, [&](const Call& later) { return feeds(reading, earlier, later); }) &&
            std::ranges::none_of(
                calls, [&](const Call& it) { return are_alternatives(reading.outline, earlier.sites, it.sites); }))
            calls.insert(calls.begin(), earlier);
    }
    return calls;
}

void note_other_painters(const Reading& reading, const std::vector<Call>& launches, std::size_t painter,
                         const std::vector<Call>& run) {
    const int rank = picture_rank(reading, launches, painter);
    std::vector<std::string_view> others;
    for (std::size_t index = 0; index < launches.size(); ++index) {
        const Item* kernel = launches[index].kernel;
        const auto is_alternative = [&](const Call& it) {
            return are_alternatives(reading.outline, launches[index].sites, it.sites);
        };
        if (std::ranges::count(run, kernel, &Call::kernel) == 0 && std::ranges::count(others, kernel->name.text) == 0 &&
            (picture_rank(reading, launches, index) == rank || std::ranges::any_of(run, is_alternative)))
            others.push_back(kernel->name.text);
    }
    if (others.empty()) return;
    reading.assume(launches[painter].place,
                   fmt::format("The picture is that of {}, although the host also launches {}.",
                               launches[painter].kernel->name.text, fmt::join(others, ", ")),
                   Note::About::kernel);
}

}  // namespace wf::reader

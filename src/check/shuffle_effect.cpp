#include "check/shuffle_effect.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "check/frame.hpp"
#include "check/grading/results.hpp"
#include "launch/replay.hpp"

namespace wf::check {
namespace {

std::vector<Result> results_under(Shuffle shuffle, play::FrameRequest request,
                                  const inspect::InspectionOptions& options) {
    request.settings.shuffle = shuffle;
    request.view.buffer.clear();
    // On one core, blocks that race give the same result every time.
    const sim::Options simulator{.threads = 1, .instruction_limit = options.instruction_limit, .shuffle = shuffle};
    const auto sequence = play::record(request, options.stop, simulator).sequence;
    const std::unique_ptr<Executor> executor = sim::make_executor(simulator);
    Replay replay(*executor, *sequence);
    for (const Fault& fault : replay.run(options.stop).faults)
        if (!fault.access) throw Error("it did not run to its end, in " + to_string(fault));
    const bool has_output = std::ranges::any_of(sequence->arrays, &Array::output);
    std::vector<Result> results;
    for (std::size_t index = 0; const InitialArray& array : sequence->arrays) {
        if (has_output ? array.output : replay.buffers()[index] != nullptr)
            results.push_back({static_cast<const Array&>(array), replay.read(index)});
        ++index;
    }
    if (results.empty()) throw Error("there is no array to compare.");
    return results;
}

std::uint64_t changed_elements(const Result& before, const Result& after) {
    std::uint64_t changed = 0;
    for (std::size_t element = 0; element < before.array.count(); ++element) {
        const std::size_t at = before.array.offset_of(element);
        if (std::memcmp(&before.bytes[at], &after.bytes[at], before.array.element.bytes) != 0) ++changed;
    }
    return changed;
}

}  // namespace

inspect::ShuffleEffect shuffle_effect(const play::FrameRequest& request, const inspect::InspectionOptions& options) {
    inspect::ShuffleEffect effect{scene::shuffle_of(request.program->scene, request.settings)};
    try {
        const std::vector<Result> in_order = results_under({}, request, options);
        const std::vector<Result> shuffled = results_under(effect.shuffle, request, options);
        for (std::size_t index = 0; index < in_order.size(); ++index)
            if (const std::uint64_t changed = changed_elements(in_order[index], shuffled.at(index)); changed > 0)
                effect.changes.push_back({in_order[index].array, changed});
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        effect.failure = error.what();
    }
    return effect;
}

std::string to_text(const inspect::ShuffleEffect& effect) {
    const std::string start = fmt::format("Shuffled with seed {}, ", to_string(effect.shuffle));
    if (!effect.failure.empty()) return start + effect.failure;
    if (effect.changes.empty()) return start + "the result is the same as in order.";
    std::vector<std::string> parts;
    parts.reserve(effect.changes.size());
    for (const auto& [array, elements] : effect.changes)
        parts.push_back(fmt::format("{} of {}", fmt::group_digits(elements),
                                    array.pixels
                                        ? counted(array.count(), "pixel")
                                        : fmt::format("{} of '{}'", counted(array.count(), "element"), array.name)));
    return fmt::format("{}the result changes in {}.", start, fmt::join(parts, ", and "));
}

}  // namespace wf::check

#include "runner/shown.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <cstring>
#include "core/text.hpp"
#include "launch/replay.hpp"
#include "play/array_view.hpp"
#include "runner/replays.hpp"
#include "runner/stated_shapes.hpp"
#include "sim/executor.hpp"

namespace wf::runner {
namespace {

std::vector<std::byte> packed(const Array& array, std::vector<std::byte> bytes) {
    bytes.resize(std::max(bytes.size(), array.bytes()));
    const std::size_t row = array.shape.back() * array.element.bytes;
    for (std::size_t y = 0; !array.strides.empty() && y < array.shape[0]; ++y)
        std::memmove(&bytes[y * row], &bytes[y * array.strides[0]], row);
    bytes.resize(array.count() * array.element.bytes);
    return bytes;
}

Array as_shown(Array array) {
    array.strides.clear();
    array.placement = {};
    return array;
}

/// Only for looking at. A long array gets the rows of one whose shape was seen, or of its kernel's width and height.
void guess_rows(InitialArray& array, const LaunchSequence& sequence) {
    if (array.shape.size() != 1) return;
    const auto take = [&](std::size_t rows, std::size_t columns) {
        const bool of_bytes = array.element == ElementType::of(Scalar::u8);
        const std::size_t each =
            rows > 1 && columns > 1 && array.count() % (rows * columns) == 0 ? array.count() / (rows * columns) : 0;
        if (array.shape.size() != 1 || (each != 1 && !(of_bytes && (each == 3 || each == 4)))) return;
        array.shape = {rows, columns};
        array.shape_origin = Origin::guessed;
        if (each == 1) return;
        array.pixels = PixelFormat{Scalar::u8, static_cast<int>(each)};
        array.element = ElementType::of(Scalar::u8, static_cast<int>(each));
    };
    const auto named = [&](std::initializer_list<std::string_view> names) -> std::size_t {
        for (const LaunchArgument& argument : sequence.launches.front().arguments)
            if (std::ranges::count(names, lowercase(argument.name)) > 0)
                return static_cast<std::size_t>(
                    std::clamp<std::int64_t>(argument.whole_number.value_or(0), 0, max_picture_side));
        return 0;
    };
    take(named({"height", "h", "rows", "ny"}), named({"width", "w", "cols", "columns", "nx"}));
    for (const Array& other : sequence.arrays)
        if (other.shape.size() == 2 && other.shape_origin != Origin::guessed) take(other.shape[0], other.shape[1]);
}

void state_looks(Array& array, const StatedLooks& stated) {
    if (!stated.size && !stated.format) return;
    const Array before = array;
    if (stated.format) array.element = ElementType::of(stated.format->element, stated.format->channels);
    if (stated.format) array.pixels = stated.format;
    array.shape.back() = before.shape.back() * before.element.bytes / array.element.bytes;
    if (stated.size)
        array.shape = {static_cast<std::size_t>(stated.size->height), static_cast<std::size_t>(stated.size->width)};
    if (stated.size) array.shape_origin = Origin::stated;
    if (!array.strides.empty()) array.strides.back() = array.element.bytes;
    if (array.count() * array.element.bytes != before.count() * before.element.bytes || array.bytes() != before.bytes())
        throw UsageError(fmt::format("'{}' is {}, which is not the bytes of {}.", before.name, type_and_shape(before),
                                     type_and_shape(array)));
    if (array.shape.size() != 2) array.pixels.reset();
}

/// The sequence with the best shapes that there are for its arrays.
LaunchSequence shaped_sequence(const Run& run, const recording::KeptLaunch& kept, const std::stop_token& stop) {
    LaunchSequence sequence = sequence_of(run, kept);
    try {
        if (kept.ran_to_end) observe_shapes(sequence, stop);
    } catch (const SceneError&) {  // NOLINT(bugprone-empty-catch): it is too large to watch, but can be shown.
    }
    state_shapes(sequence);
    for (InitialArray& array : sequence.arrays) guess_rows(array, sequence);
    return sequence;
}

[[noreturn]] void refuse_name(const std::string& wanted, const std::set<std::string>& names) {
    throw UsageError(fmt::format("No kernel is given an array '{}'.{}", wanted,
                                 names.empty() ? "" : fmt::format(" Choose from {}.", fmt::join(names, ", "))));
}

/// The largest that a launch wrote.
const recording::SavedMemory* largest_stored(const std::vector<recording::SavedMemory>& memory) {
    const recording::SavedMemory* best = nullptr;
    for (const recording::SavedMemory& saved : memory)
        if (saved.stored && (best == nullptr || saved.allocation.bytes >= best->allocation.bytes)) best = &saved;
    return best;
}

struct Shot {
    const recording::Launch* launch = nullptr;
    const recording::SavedMemory* memory = nullptr;
};

std::vector<Shot> shots_of(const Run& run, const std::string& wanted) {
    std::vector<Shot> shots;
    std::set<std::string> names;
    for (const recording::FilmFrame& frame : run.record().all<recording::FilmFrame>()) {
        const std::vector<ptx::Parameter>& parameters = run.kernel_of(frame.launch).parameters;
        const recording::SavedMemory* chosen = wanted.empty() ? largest_stored(frame.memory) : nullptr;
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            for (const recording::SavedMemory& saved : frame.memory) {
                const std::optional<Texture>& texture = saved.allocation.placement.texture;
                if (saved.allocation.id != frame.launch.pointees.at(index)) continue;
                names.insert(parameters[index].name);
                if (parameters[index].name != wanted) continue;
                const auto texels =
                    std::ranges::find(frame.memory, texture ? texture->texels : saved.allocation.placement.address,
                                      [](const auto& it) { return it.allocation.placement.address; });
                if (texels != frame.memory.end()) chosen = &*texels;
            }
        }
        if (chosen != nullptr) shots.push_back({&frame.launch, chosen});
    }
    if (shots.empty() && !wanted.empty()) refuse_name(wanted, names);
    if (shots.empty()) throw Error("No launch of the program wrote an array.");
    // Launches that work on something else come between, such as one that sets things up.
    const Shot last = shots.back();
    std::erase_if(shots, [&](const Shot& shot) {
        return shot.memory->allocation.bytes != last.memory->allocation.bytes ||
               (wanted.empty() && shot.launch->symbol != last.launch->symbol &&
                shot.memory->allocation.id != last.memory->allocation.id);
    });
    return shots;
}

/// As the first kept launch that wrote it, or else that had it, has it.
Array array_filmed(const Run& run, const std::vector<Shot>& shots, const std::stop_token& stop) {
    for (const bool stored : {true, false}) {
        for (const Shot& shot : shots) {
            const recording::KeptLaunch* const kept =
                shot.memory->stored == stored ? run.kept_launch(shot.launch->number) : nullptr;
            for (std::size_t index = 0; kept != nullptr && index < kept->memory.size(); ++index)
                if (kept->memory[index].allocation.id == shot.memory->allocation.id)
                    return shaped_sequence(run, *kept, stop).arrays[index];
        }
    }
    Array array = run.array_of(shots.back().memory->allocation);
    if (array.name.empty()) array.name = "memory";
    return array;
}

/// Over some frames from the first to the last, so that the colours mean the same throughout.
Range range_of_film(const scene::Recorded& recorded, std::int64_t frames, Time frame_time) {
    constexpr std::int64_t looks = 8;
    const Array& array = recorded.arrays.front();
    std::vector<std::byte> all;
    for (std::int64_t look = 0; look < std::min(looks, frames); ++look) {
        const std::int64_t frame = frames <= looks ? look : look * (frames - 1) / (looks - 1);
        std::vector<std::byte> bytes =
            recorded.contents(0, Time(frame * frame_time.numerator(), frame_time.denominator()));
        play::lay_out(array, bytes);
        all.insert(all.end(), bytes.begin(), bytes.end());
    }
    return play::range_holding(all, play::layout_of(array).format.element);
}

}  // namespace

std::shared_ptr<const scene::Recorded> open_launch(const Run& run, std::uint64_t number, const StatedLooks& stated,
                                                   const std::stop_token& stop) {
    const recording::KeptLaunch* const kept = run.kept_launch(number);
    if (number > run.launch_count())
        throw UsageError(fmt::format("There is no launch {}: the program made {}.", number, run.launch_count()));
    if (kept == nullptr) throw Error(fmt::format("There was no room to keep the memory of launch {}.", number));
    auto sequence = std::make_shared<LaunchSequence>(shaped_sequence(run, *kept, stop));
    auto recorded = std::make_shared<scene::Recorded>();
    recorded->title = fmt::format("Launch {}: {}", number, sequence->launches.front().kernel);
    if (const recording::SavedMemory* const written = largest_stored(kept->memory))
        recorded->view.buffer = sequence->arrays[static_cast<std::size_t>(written - kept->memory.data())].name;
    if (const auto shown = sequence->find_array(stated.array.empty() ? recorded->view.buffer : stated.array))
        state_looks(sequence->arrays[*shown], stated);

    sequence->shuffle = run.shuffle;
    const std::unique_ptr<Executor> simulator = sim::make_executor({.shuffle = run.shuffle});
    Replay replay(*simulator, *sequence);
    replay.run(stop);
    auto results = std::make_shared<std::vector<std::vector<std::byte>>>();
    for (std::size_t index = 0; index < sequence->arrays.size(); ++index) {
        const Array& array = sequence->arrays[index];
        if (array.placement.texture) continue;
        recorded->arrays.push_back(as_shown(array));
        results->push_back(packed(array, replay.read(index)));
    }
    recorded->contents = [results](std::size_t array, Time /*any*/) { return results->at(array); };
    recorded->sequence = std::move(sequence);
    return recorded;
}

Film film_of(const std::shared_ptr<const Run>& run, const StatedLooks& stated, std::optional<Time> frame_time,
             const std::stop_token& stop) {
    std::vector<Shot> shots = shots_of(*run, stated.array);
    Array array = array_filmed(*run, shots, stop);
    if (!stated.array.empty()) array.name = stated.array;
    state_looks(array, stated);
    if (!frame_time) shots = {shots.back()};
    const Time each = frame_time.value_or(Time(1, 1));

    auto recorded = std::make_shared<scene::Recorded>();
    recorded->title = array.name;
    recorded->arrays = {as_shown(array)};
    recorded->contents = [run, shots, array, each](std::size_t /*the one*/, Time time) {
        const std::int64_t frame = time.floor_times(each.denominator()) / each.numerator();
        const Shot& shot = shots[static_cast<std::size_t>(std::clamp<std::int64_t>(frame, 0, std::ssize(shots) - 1))];
        return packed(array, run->record().bytes_of(shot.memory->contents));
    };
    if (play::layout_of(array).colour_mapped())
        recorded->view.range = range_of_film(*recorded, std::ssize(shots), each);
    return {recorded, std::ssize(shots), run->record().all<recording::FilmFrame>().size() < run->launch_count()};
}

}  // namespace wf::runner

#include "inspect/maps/write_map.hpp"

#include <fmt/format.h>

#include "inspect/probes/write_probe.hpp"
#include "inspect/run/observed_run.hpp"

namespace wf::inspect {

Pixel WriteMap::pixel(std::size_t element) const {
    return {static_cast<int>(element % size.width), static_cast<int>(element / size.width)};
}

ThreadId WriteMap::writer(Pixel pixel) const {
    const std::optional<std::size_t> number = element(pixel);
    return number && !writers.empty() ? writers[*number] : no_thread;
}

bool WriteMap::is_complete() const {
    return known_complete || count_parts(std::span(writers), [](ThreadId writer) { return writer == no_thread; }) == 0;
}

ElementSet WriteMap::written_by(const IndexSet& threads) const {
    ElementSet elements(writers.size());
    for (std::size_t number = 0; number < writers.size(); ++number)
        elements[number] = threads.contains(writers[number]);
    return elements;
}

std::string WriteMap::whole() const { return array.pixels ? "the picture" : fmt::format("'{}'", array.name); }

WriteMap map_writes(const LaunchSequence& sequence, std::size_t array, const std::stop_token& stop) {
    WriteProbe writes(sequence, array);
    observe(sequence, Replay::Code::optimised, {&writes}, stop);
    return std::move(writes.take()[array]);
}

std::vector<WriteMap> map_all_writes(const LaunchSequence& sequence, const std::stop_token& stop) {
    WriteProbe writes(sequence);
    observe(sequence, Replay::Code::optimised, {&writes}, stop);
    return writes.take();
}

std::string to_string(Pixel pixel) { return fmt::format("({}, {})", pixel.x, pixel.y); }

std::string element_in_words(const Array& array, std::size_t element) {
    if (!array.pixels) return array.element_name(static_cast<std::int64_t>(element));
    return fmt::format("pixel ({}, {})", element % array.shape.back(), element / array.shape.back());
}

}  // namespace wf::inspect

#include "inspect/maps/write_map.hpp"

#include <fmt/format.h>

#include "inspect/probes/write_probe.hpp"
#include "inspect/run/observed_run.hpp"

namespace wf::inspect {

ThreadId WriteMap::writer(Pixel pixel) const {
    const Size size = layout.size;
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= size.width || pixel.y >= size.height) return no_thread;
    return writers[static_cast<std::size_t>(pixel.y) * size.width + pixel.x];
}

Pixel WriteMap::pixel(std::size_t index) const {
    return {static_cast<int>(index % layout.size.width), static_cast<int>(index / layout.size.width)};
}

PixelSet WriteMap::written_by(const IndexSet& threads) const {
    PixelSet pixels(writers.size());
    for (std::size_t index = 0; index < writers.size(); ++index) pixels[index] = threads.contains(writers[index]);
    return pixels;
}

WriteMap map_writes(const play::FrameRequest& request, const std::stop_token& stop) {
    ObservedRun observed(request, stop);
    WriteProbe writes(observed.layout(), observed.numbering());
    observed.watch({&writes});
    return writes.take();
}

std::string to_string(Pixel pixel) { return fmt::format("({}, {})", pixel.x, pixel.y); }

}  // namespace wf::inspect

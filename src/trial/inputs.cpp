#include <algorithm>

#include "trial/patterns.hpp"
#include "trial/questions.hpp"

namespace wf::trial {
namespace {

const scene::BufferSpec& buffer_named(const scene::Scene& scene, const std::string& name) {
    return *std::ranges::find(scene.buffers, name, &scene::BufferSpec::name);
}

}  // namespace

void observe_images(const Subject& subject, scene::Observed& observed) {
    // A simulation's first state is read in the same way.
    if (subject.open.unfilled.empty() || subject.scene.stateful) return;
    const auto sample = subject.sampler.take(subject.scene, {}, Purpose::values, middle_blocks);
    if (!sample) return;
    for (const std::string& name : subject.open.unfilled) {
        const auto loads = sample->loads.find(name);
        const auto steps = loads == sample->loads.end() ? std::nullopt : steps_of(loads->second);
        const scene::BufferSpec& buffer = buffer_named(subject.scene, name);
        if (!steps || sample->changed.contains(name) || (buffer.written && !sample->complete)) continue;
        const auto each = static_cast<std::int64_t>(buffer.element.bytes);
        const bool has_pixels = steps->pixel == each || steps->pixel == 3 * each || steps->pixel == 4 * each;
        const std::int64_t width = sample->size.width;
        // A table of columns is read by all rows alike.
        const bool has_rows =
            steps->row == 0 ? end_of(loads->second) > 2 * width * steps->pixel : steps->row_length() == width;
        if (has_pixels && has_rows) observed.images.insert(name);
    }
}

void observe_tables(const Subject& subject, scene::Observed& observed) {
    if (subject.open.tables.empty()) return;
    const auto sample = subject.sampler.take(subject.scene, {}, Purpose::values, middle_blocks);
    if (!sample) return;
    for (const std::string& name : subject.open.tables) {
        const auto loads = sample->loads.find(name);
        if (loads == sample->loads.end() || loads->second.size() < 2) continue;
        const std::int64_t end = end_of(loads->second);
        const auto is_whole = [&](const auto& it) { return it.second.begin == 0 && it.second.end == end; };
        // Threads at the picture's edge leave some out.
        if (std::ranges::count_if(loads->second, is_whole) * 2 > std::ssize(loads->second))
            observed.table_lengths[name] =
                static_cast<std::size_t>(end) / buffer_named(subject.scene, name).element.bytes;
    }
}

}  // namespace wf::trial

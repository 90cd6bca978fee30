#include "check/grading/results.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "ptx/rounding.hpp"

namespace wf::check {

Result colours_of(const Image& image, std::string name) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(image.pixels));
    Result result{Array::picture(std::move(name), image.size, {}), {bytes.begin(), bytes.end()}};
    result.array.element.members[0].components = 3;
    return result;
}

std::vector<std::string> graded_arrays(const scene::Scene& scene) {
    if (scene.has_picture) return {scene::picture_name(scene)};
    const bool has_output = std::ranges::any_of(scene.buffers, &scene::BufferSpec::output);
    std::vector<std::string> names;
    for (const scene::BufferSpec& buffer : scene.buffers)
        if (has_output ? buffer.output : buffer.written) names.push_back(buffer.array_name);
    return names;
}

UnwatchedRun::UnwatchedRun(const play::FrameRequest& request, const inspect::InspectionOptions& options,
                           std::optional<std::uint32_t> rounding_seed)
    : simulator_(sim::make_executor({.instruction_limit = options.instruction_limit})),
      rounding_(rounding_seed ? std::make_unique<ptx::OtherRounding>(*simulator_, *rounding_seed) : nullptr),
      offscreen_(rounding_ ? *rounding_ : *simulator_, request.program),
      view_(request.view),
      stop_(options.stop) {
    view_.flip = false;
    // Arrays are never coloured, so no trial run need find their range.
    if (!request.program->scene.has_picture) view_.range = Range{};
    // A verdict must not depend on the seed of a shuffle.
    scene::Settings in_order = request.settings;
    in_order.shuffle = Shuffle{};
    offscreen_.configure(in_order, view_, stop_);
}

Result UnwatchedRun::colours() const { return colours_of(to_image(*frame_, view_), offscreen_.player().shown_name()); }

std::vector<Result> UnwatchedRun::numbers() const {
    const play::Player& player = offscreen_.player();
    if (player.scene().has_picture)
        return {{Array::picture(player.shown_name(), layout().size, layout().format), frame_->picture}};
    std::vector<Result> results;
    for (const std::string& name : graded_arrays(player.scene())) {
        const Array& array = *std::ranges::find(player.arrays(), name, &Array::name);
        results.push_back({array, offscreen_.read(array)});
    }
    return results;
}

}  // namespace wf::check

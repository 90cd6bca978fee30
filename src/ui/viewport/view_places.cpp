#include "ui/viewport/view_places.hpp"

#include <algorithm>
#include <cmath>

namespace wf::ui {
namespace {

/// Of the box around a surface and its labels, seen from the usual camera.
constexpr float surface_aspect = 1.5F;

float aspect_of(Size picture) { return static_cast<float>(picture.width) / static_cast<float>(picture.height); }

ImVec2 largest_within(ImVec2 room, float aspect) {
    const float width = std::min(room.x, room.y * aspect);
    return {width, width / aspect};
}

/// How far the picture reaches into the surface's view, across and up.
ImVec2 overlap_of(const ViewPlaces& places) {
    if (!places.inset) return {};
    return {std::max(places.flat.max.x - places.surface.min.x, 0.0F),
            std::max(places.surface.max.y - places.flat.min.y, 0.0F)};
}

ViewPlaces picture_in_corner(ImVec2 stage, Size picture) {
    constexpr float picture_share = 0.14F;
    const float aspect = aspect_of(picture);
    const float margin = std::round(std::min(stage.x, stage.y) / 60);
    const float wanted = std::sqrt(picture_share * stage.x * stage.y * aspect);
    const ImVec2 flat = largest_within({std::min(wanted, stage.x * 0.55F), stage.y * 0.6F}, aspect);
    ViewPlaces places{
        .flat = {{margin, stage.y - margin - std::ceil(flat.y)}, {margin + std::ceil(flat.x), stage.y - margin}},
        .inset = true};

    // The surface is a slanted box, so it leaves a triangle empty at the lower left. It shrinks until the picture fits.
    constexpr ImVec2 empty_legs(0.58F, 0.46F);
    const ImVec2 largest = largest_within(stage, surface_aspect);
    for (int percent = 100; percent >= 50; --percent) {
        const float scale = static_cast<float>(percent) / 100;
        const ImVec2 box(std::round(largest.x * scale), std::round(largest.y * scale));
        places.surface = {{stage.x - box.x, 0}, {stage.x, box.y}};
        const ImVec2 overlap = overlap_of(places);
        const float reach = overlap.x / (empty_legs.x * box.x) + overlap.y / (empty_legs.y * box.y);
        if (overlap.x * overlap.y == 0 || reach <= 1) break;
    }
    return places;
}

}  // namespace

ViewPlaces halves_of(ImVec2 stage, Joining joining) {
    Rect rest{{}, stage};
    const bool across = joining == Joining::across;
    const float half = std::floor((across ? stage.x : stage.y) / 2);
    const Rect first = across ? rest.cut_left(half) : rest.cut_top(half);
    return {first, across ? rest.cut_left(half) : rest.cut_top(half)};
}

ViewPlaces best_halves(ImVec2 stage, Size picture) {
    const ViewPlaces across = halves_of(stage, Joining::across);
    const ViewPlaces down = halves_of(stage, Joining::down);
    return covered_share(across, stage, picture) >= covered_share(down, stage, picture) ? across : down;
}

ViewPlaces share_stage(ImVec2 stage, Size picture) {
    const ViewPlaces halves = best_halves(stage, picture);
    const ViewPlaces corner = picture_in_corner(stage, picture);
    // Equal views are easier to compare, so the corner must gain clearly.
    const float covered = covered_share(halves, stage, picture);
    return covered < 0.7F && covered_share(corner, stage, picture) > covered + 0.08F ? corner : halves;
}

float covered_share(const ViewPlaces& places, ImVec2 stage, Size picture) {
    const ImVec2 flat = largest_within(places.flat.size(), aspect_of(picture));
    const ImVec2 surface = largest_within(places.surface.size(), surface_aspect);
    const ImVec2 twice = overlap_of(places);
    return (flat.x * flat.y + surface.x * surface.y - twice.x * twice.y) / std::max(stage.x * stage.y, 1.0F);
}

Image stage_image(const ViewPlaces& places, float density, const Image& flat, const Image& surface, Rgba around) {
    const auto corner_of = [&](Rect place) {
        return Size{static_cast<int>(place.min.x * density), static_cast<int>(place.min.y * density)};
    };
    const Size flat_at = corner_of(places.flat);
    const Size surface_at = corner_of(places.surface);
    Image whole({std::max(flat_at.width + flat.size.width, surface_at.width + surface.size.width),
                 std::max(flat_at.height + flat.size.height, surface_at.height + surface.size.height)});
    std::ranges::fill(whole.pixels, around);
    const auto paste = [&](const Image& part, Size at) {
        for (int row = 0; row < part.size.height; ++row)
            std::copy_n(&part.at(0, row), part.size.width, &whole.at(at.width, at.height + row));
    };
    paste(surface, surface_at);
    paste(flat, flat_at);
    return whole;
}

}  // namespace wf::ui

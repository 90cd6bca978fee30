#pragma once

#include "core/geometry.hpp"
#include "picture/image.hpp"
#include "widgets/tiles.hpp"

// How the 2D and the 3D view share the stage when both are shown.
namespace wf::ui {

/// Counted from the stage's top left corner.
struct ViewPlaces {
    Rect flat;
    Rect surface;
    bool inset = false;  ///< The 2D view lies over the corner that the surface leaves empty.
};

/// Two halves, side by side or one above the other.
ViewPlaces halves_of(ImVec2 stage, Joining joining);
/// The halves in which the two views come out larger.
ViewPlaces best_halves(ImVec2 stage, Size picture);
/// The best halves if the views fill them well. Otherwise the surface takes the stage, with the picture in its corner.
ViewPlaces share_stage(ImVec2 stage, Size picture);
/// How much of the stage the picture and the box around the surface cover, from 0 to 1.
float covered_share(const ViewPlaces& places, ImVec2 stage, Size picture);

/// The two views as they lie on the stage. An image has `density` pixels for each unit of `places`.
Image stage_image(const ViewPlaces& places, float density, const Image& flat, const Image& surface, Rgba around);

}  // namespace wf::ui

#pragma once

#include "scene/observed.hpp"
#include "trial/sampler.hpp"

namespace wf::trial {

struct Subject {
    const scene::Scene& scene;
    const scene::OpenQuestions& open;
    Sampler& sampler;
};

// Each adds to `observed` what it can tell, and runs nothing unless its question is open.

/// Which arguments are the width, the height, a side or the number of pixels.
void observe_roles(const Subject& subject, scene::Observed& observed);
/// The size of a picture whose kernel is not told it.
void observe_size(const Subject& subject, scene::Observed& observed);
/// What a pixel is, in the picture and in the inputs, and the order in which the pixels lie.
void observe_pixels(const Subject& subject, scene::Observed& observed);

}  // namespace wf::trial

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
/// Whether the picture's rows have the margin that its allocation suggests.
void observe_margin(const Subject& subject, scene::Observed& observed);
/// Which of the arrays that nothing is seen to fill are input images.
void observe_images(const Subject& subject, scene::Observed& observed);
/// How many weights a filter reads.
void observe_tables(const Subject& subject, scene::Observed& observed);
/// Values for what the host learns as it runs, if the first guesses leave the picture with next to no detail.
void observe_guesses(const Subject& subject, scene::Observed& observed);
/// What a pixel is, in the picture and in the inputs, and the order in which the pixels lie.
void observe_pixels(const Subject& subject, scene::Observed& observed);

}  // namespace wf::trial

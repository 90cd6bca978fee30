#include "trial/trial.hpp"

#include <array>

#include "trial/questions.hpp"

namespace wf::trial {

void settle(scene::Scene& scene, scene::OpenQuestions open, const Code& code, const Reread& reread) {
    Sampler sampler(code);
    // A search may use up all the work that it is allowed, and must leave the other questions theirs.
    Sampler searcher(code);
    scene::Observed observed;
    // Each needs the answers before it: until the sizes are right, a kernel may write nothing.
    for (const auto observe : std::array{observe_roles, observe_size, observe_margin, observe_images, observe_tables,
                                         observe_guesses, observe_pixels}) {
        const scene::Observed before = observed;
        observe({scene, open, observe == observe_guesses ? searcher : sampler}, observed);
        if (observed != before) scene = reread(observed, open);
    }
}

}  // namespace wf::trial

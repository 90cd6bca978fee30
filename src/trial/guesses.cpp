#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "scene/guesses.hpp"
#include "trial/patterns.hpp"
#include "trial/questions.hpp"

// A guess of 1 for the distance between two pixels, or for a limit on a loop, paints nothing. Which argument is which,
// only the picture can tell.

namespace wf::trial {
namespace {

// In shares of the pixels that differ from their neighbours.
constexpr double next_to_no_detail = 0.02;
constexpr double noise = 0.6;

constexpr std::size_t most_searched = 8;
constexpr std::size_t largest_searched_area = std::size_t{1920} * 1200;
constexpr double generous_limit = 100;

using Guesses = std::map<std::string, double>;

/// Short runs of blocks all over the picture.
std::vector<Dim3> scattered_blocks(const LaunchShape& shape) {
    constexpr std::uint64_t runs = 21;
    constexpr std::uint32_t threads_in_a_run = 16;
    std::vector<Dim3> blocks;
    for (std::uint64_t run = 0; run < runs; ++run) {
        // Two neighbouring Fibonacci numbers spread points evenly over a square.
        const std::uint64_t across = shape.grid.y == 1 ? run : run * 13 % runs;
        const auto x = static_cast<std::uint32_t>((2 * across + 1) * shape.grid.x / (2 * runs) +
                                                  (shape.grid.y == 1 ? run % 5 : 0));
        const auto y = static_cast<std::uint32_t>((2 * run + 1) * shape.grid.y / (2 * runs));
        for (std::uint32_t next = 0; next * shape.block.x < threads_in_a_run; ++next)
            blocks.push_back({x + next, y, 0});
    }
    return blocks;
}

class GuessSearch {
  public:
    explicit GuessSearch(const Subject& subject) : subject_(subject) {}

    /// Keeps the guesses if they give the most detail so far, and paint the same pixels as the first.
    void attempt(const Guesses& guesses) {
        scene::Settings settings;
        for (const auto& [name, value] : guesses) settings.values[name] = fmt::to_string(value);
        const auto sample = subject_.sampler.take(subject_.scene, settings, Purpose::values, scattered_blocks);
        if (!sample || !sample->complete) return;
        const PixelFormat format = subject_.scene.format;
        const auto steps = steps_of(sample->stores);
        const std::int64_t pixel =
            steps && steps->pixel <= widest_pixel
                ? steps->pixel
                : static_cast<std::int64_t>(format.element_bytes()) * std::max(format.channels, 1);
        const auto detail = share_of_edges(*sample, format.element, pixel);
        if (guesses.empty()) {
            painted_ = sample->stored;
            detail_ = detail;
        } else if (detail && detail > detail_ && *detail < noise && sample->stored == painted_) {
            best_ = guesses;
            detail_ = detail;
        }
    }

    bool lacks_detail() const { return detail_ && *detail_ < next_to_no_detail; }
    const Guesses& best() const { return best_; }

  private:
    const Subject& subject_;
    std::set<std::int64_t> painted_;
    std::optional<double> detail_;
    Guesses best_;
};

/// Takes each real, and each two that stand side by side, for the distance between pixels or the pixels in a unit.
void try_scales(GuessSearch& search, const Guesses& others, const std::vector<std::string>& reals, Size size) {
    // The shorter side then spans about 3 units.
    const double pixels_in_a_unit = std::bit_floor(static_cast<unsigned>(std::min(size.width, size.height)) / 2 + 1);
    for (const std::size_t count : {1, 2}) {
        for (std::size_t first = 0; first + count <= reals.size(); ++first) {
            for (const double scale : {1 / pixels_in_a_unit, pixels_in_a_unit}) {
                Guesses guesses = others;
                for (const std::string& name : std::span(reals).subspan(first, count)) guesses[name] = scale;
                search.attempt(guesses);
            }
        }
    }
}

}  // namespace

void observe_guesses(const Subject& subject, scene::Observed& observed) {
    const scene::Scene& scene = subject.scene;
    if (!scene.own_launch || !scene.has_picture || scene.uses_image || scene.size.area() > largest_searched_area)
        return;
    std::vector<std::string> reals;
    Guesses limits;
    Guesses zeros;
    for (const scene::Note& note : scene::guesses(scene, {})) {
        const auto control = std::ranges::find(scene.controls, note.name, &scene::Control::name);
        if (note.about != scene::Note::About::value || control == scene.controls.end() || control->initial.size() != 1)
            continue;
        // Any other guess has some ground, such as a constructor's default.
        if (control->initial[0] != 1 || control->type == Scalar::boolean) continue;
        if (is_real(control->type)) reals.push_back(note.name);
        (is_real(control->type) ? zeros : limits)[note.name] = is_real(control->type) ? 0 : generous_limit;
    }
    if ((reals.empty() && limits.empty()) || reals.size() > most_searched) return;
    GuessSearch search(subject);
    search.attempt({});
    if (!search.lacks_detail()) return;
    if (!limits.empty()) search.attempt(limits);
    // The fewer guesses change, the better.
    if (search.lacks_detail()) try_scales(search, {}, reals, scene.size);
    if (search.lacks_detail() && !limits.empty()) try_scales(search, limits, reals, scene.size);
    if (search.lacks_detail() && !zeros.empty()) {
        try_scales(search, zeros, reals, scene.size);
        // What is left may be a corner, from which the picture reaches over the origin.
        for (const auto& [name, zero] : zeros) {
            for (const double corner : {-2.0, -1.25, 1.25}) {
                Guesses guesses = search.best();
                if (!guesses.contains(name) || std::abs(guesses[name]) > 2 || (guesses[name] > 0 && guesses[name] < 1))
                    break;
                guesses[name] = corner;
                search.attempt(guesses);
            }
        }
    }
    if (!search.lacks_detail()) observed.guesses = search.best();
}

}  // namespace wf::trial

#include "ui/scene_tab/shuffle_controls.hpp"

#include "core/text.hpp"
#include "ui/keys.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// What the file says already is no setting, so that it leaves nothing to save or to reset.
void choose_shuffle(const scene::Scene& scene, scene::Settings& settings, Shuffle shuffle) {
    settings.shuffle = shuffle == scene.shuffle ? std::nullopt : std::optional(shuffle);
}

void shuffle_again(const scene::Scene& scene, scene::Settings& settings) {
    const std::optional<std::uint32_t> seed = scene::shuffle_of(scene, settings).seed;
    choose_shuffle(scene, settings, {seed ? *seed + 1 : scene.shuffle.seed.value_or(1)});
}

}  // namespace

void shuffle_rows(const scene::Scene& scene, scene::Settings& settings) {
    const Shuffle shuffle = scene::shuffle_of(scene, settings);
    if (bool on = shuffle.seed.has_value(); switch_row("Shuffle", on))
        on ? shuffle_again(scene, settings) : choose_shuffle(scene, settings, {});
    if (!shuffle) return;
    if (const auto entered = field_row("Seed", to_string(shuffle), {}, "The same seed always gives the same order."))
        attempt([&] { choose_shuffle(scene, settings, parse_shuffle(trim(*entered))); });
    row("");
    if (button("Shuffle again", "Take the next seed (R).", Look::plain, -1)) shuffle_again(scene, settings);
}

void read_shuffle_keys(const compile::Program* program, scene::Settings& settings) {
    const bool again = pressed(ImGuiKey_R);
    if (program == nullptr || (!again && !pressed(ImGuiMod_Shift | ImGuiKey_R))) return;
    const scene::Scene& scene = program->scene;
    if (scene.recorded) return toast("This run has ended. Choose \"Kernel alone\", shuffle, and run it again.");
    again ? shuffle_again(scene, settings) : choose_shuffle(scene, settings, {});
    // There is no status bar while presenting.
    toast(again ? "Warps and blocks are shuffled, with seed " + to_string(scene::shuffle_of(scene, settings))
                : "Warps and blocks run in order");
}

}  // namespace wf::ui

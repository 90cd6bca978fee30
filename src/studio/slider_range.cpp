#include "studio/slider_range.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reader/edit.hpp"
#include "reader/formula/sheet_edit.hpp"
#include "reader/read_scene.hpp"
#include "studio/files/new_scenes.hpp"

namespace wf::studio {

void set_slider_range(Document& document, std::string_view name, Range range) {
    if (!(range.low < range.high)) throw Error("A slider's range must end above where it starts.");
    // The text may be newer than the last build.
    const scene::Source& source = document.source();
    const scene::Scene scene = reader::read_scene(source, document.settings);
    const auto control = std::ranges::find(scene.controls, name, &scene::Control::name);
    if (control == scene.controls.end()) throw Error(fmt::format("The scene no longer has a slider {}.", name));
    if (scene.kind != scene::Kind::formula) return document.set_text(reader::with_range(scene, *control, range));
    const std::string sheet =
        reader::sheet_with_range(source.is_formula ? source.text : scene.formula, *control, range, document.settings);
    document.set_text(source.is_formula ? sheet : with_formula(source.text, sheet));
}

}  // namespace wf::studio

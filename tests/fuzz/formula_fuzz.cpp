#include <cstdint>

#include "scene/formula/formula.hpp"
#include "scene/scene.hpp"

/// Any text is either refused with a SceneError, or becomes a scene.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        wf::scene::read_scene(wf::scene::formula_source(std::string(data, data + size)));
    } catch (const wf::SceneError&) {
        return 0;
    }
    return 0;
}

#include <cstdint>

#include "reader/formula/formula.hpp"
#include "reader/read_scene.hpp"
#include "scene/scene.hpp"

/// Any text is either refused with a SceneError, or becomes a scene.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        wf::reader::read_scene(wf::scene::formula_source(std::string(data, data + size)));
    } catch (const wf::SceneError&) {
        return 0;
    }
    return 0;
}

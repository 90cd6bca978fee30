#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "reader/edit.hpp"
#include "reader/read_scene.hpp"
#include "scene/plan.hpp"

/// Any text is either refused with an Error, or split with every line in its place.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace wf::reader;
    using namespace wf::scene;
    const Source source{.name = "fuzz.cu", .text = std::string(data, data + size)};
    try {
        const Scene scene = read_scene(source, {.constants = {{"DIM", "64"}}});
        const auto lines = [](const std::string& text) { return std::ranges::count(text, '\n'); };
        if (source.text.find('\r') == std::string::npos && lines(scene.device_code) != lines(source.text)) std::abort();
        make_plan(scene, {});
        as_kernel(scene, {.size = wf::Size{7, 5}}, {.flip = true});
        if (const auto number = number_at(source, size / 2)) make_slider(source, *number);
    } catch (const wf::Error&) {
        return 0;
    }
    return 0;
}

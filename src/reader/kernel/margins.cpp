#include "reader/kernel/margins.hpp"

#include <fmt/format.h>

#include "reader/kernel/host_launch.hpp"

namespace wf::reader {

std::optional<Margin> allocated_margin(const Reading& reading, const Parameter& pointer) {
    constexpr int widest_margin = 64;
    if (pointer.argument.empty() || pointer.type.bytes == 0) return std::nullopt;
    const double elements =
        evaluate(allocated_bytes(reading, pointer)).value_or(0) / static_cast<double>(pointer.type.bytes);
    const Size size = reading.scene.size;
    const int reach = std::min(widest_margin, std::min(size.width, size.height) / 4);
    for (int distance = 0; distance <= reach; ++distance) {
        for (const int pixels : {distance, -distance}) {
            for (const int channels : {1, 3, 4}) {
                if (elements == 1.0 * channels * (size.width + pixels) * (size.height + pixels))
                    return pixels == 0 ? std::nullopt : std::optional(Margin{pixels, channels});
            }
        }
    }
    return std::nullopt;
}

void read_picture_margin(const Reading& reading, const Parameter& picture, OpenQuestions& open) {
    Scene& scene = reading.scene;
    const auto margin = scene.sizing == Sizing::fixed ? std::nullopt : allocated_margin(reading, picture);
    if (!margin) return;
    const Size size{scene.size.width + margin->pixels, scene.size.height + margin->pixels};
    open.size_with_margin = size;
    if (!reading.observed.has_margin) return;
    std::erase_if(scene.notes, [](const Note& note) { return note.about == Note::About::size; });
    const Origin origin = scene.size_is_default ? Origin::guessed : std::min(scene.size_origin, Origin::read);
    reading.note(origin, picture.declarator.name,
                 fmt::format("For {}{} pixels, the host allocates {}, so that is the size.",
                             scene.size_is_default ? "a guess of " : "", to_string(scene.size), to_string(size)),
                 Note::About::size);
    scene.size = size;
    scene.size_origin = origin;
    scene.size_is_default = false;
    scene.sizing = Sizing::fixed;
}

}  // namespace wf::reader

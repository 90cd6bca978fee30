#pragma once

#include "play/scenes.hpp"
#include "scene/guesses.hpp"

namespace wf::test {

class EvidenceTest : public SceneTest {
  protected:
    /// A frame with no options, which must have no faults.
    struct Painted {
        scene::Scene scene;
        Frame frame;
        Image image;

        float number(int x, int y) const {
            const std::size_t index = Size{frame.layout.size.width, y}.area() + static_cast<std::size_t>(x);
            const PixelFormat format = frame.layout.format;
            return static_cast<float>(read_channels(&frame.picture[index * format.bytes()], format)[0]);
        }
    };

    Painted painted(const scene::Source& source, const scene::Settings& settings = {}, Time time = {}) {
        play::OffscreenPlayer offscreen = open(source, settings);
        const Frame& frame = offscreen.paint({time});
        EXPECT_THAT(offscreen.report().faults, ::testing::IsEmpty()) << source.text;
        const scene::Scene& scene = offscreen.player().scene();
        return {scene, frame, to_image(frame, scene.view)};
    }

    Painted course_file(std::string_view name, const scene::Settings& settings = {}) {
        return painted(scene::read_source(fmt::format("tests/data/course-files/{}.cu", name)), settings);
    }

    static std::vector<scene::Note::About> guessed(const scene::Scene& scene) {
        std::vector<scene::Note::About> subjects;
        for (const scene::Note& note : scene::guesses(scene, {})) subjects.push_back(note.about);
        return subjects;
    }
};

inline constexpr const char* place_of_thread =
    "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;";

/// A kernel called `k`, with `x` and `y`.
inline std::string kernel_k(std::string_view parameters, std::string_view body) {
    return fmt::format("__global__ void k({}) {{ {} {} }}\n", parameters, place_of_thread, body);
}

}  // namespace wf::test

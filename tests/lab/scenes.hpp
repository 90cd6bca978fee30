#pragma once

#include <string>

#include "play/frame_request.hpp"

namespace wf::test {

inline play::FrameRequest lab_subject(const scene::Source& source, scene::Settings settings = {}) {
    if (!settings.size) settings.size = Size{96, 64};
    const auto program = compile::build(source, settings);
    return {program, std::move(settings), program->scene.view, {Time(1, 3)}};
}

/// A kernel scene in which each thread has `x` and `y`, and stores `value` as its pixel's red.
inline scene::Source red_kernel(const std::string& value, const std::string& before = {}) {
    return {.name = "red.cu",
            .text =
                "__global__ void paint(uchar4* out, int width, int height) {\n"
                "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n" +
                before + "\nif (x < width && y < height) out[y * width + x] = make_uchar4(" + value +
                ", 0, 0, 255);\n}\n"};
}

}  // namespace wf::test

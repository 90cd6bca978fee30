#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "export/ffmpeg.hpp"
#include "picture/image.hpp"
#include "support/process.hpp"

namespace wf::test {

inline bool has_ffmpeg() {
    try {
        return std::filesystem::exists(output::find_ffmpeg().replace_filename("ffprobe"));
    } catch (const Error&) {
        return false;
    }
}

/// ffprobe's account of the video stream, with `nb_read_frames` counted by decoding.
inline nlohmann::json probe_film(const std::filesystem::path& path) {
    const Outcome outcome = run({output::find_ffmpeg().replace_filename("ffprobe"), "-v", "error", "-count_frames",
                                 "-show_streams", "-of", "json", output::file_argument(path)});
    if (outcome.status != 0 || !outcome.err.empty()) throw Error(outcome.err);
    return nlohmann::json::parse(outcome.out).at("streams").at(0);
}

/// Every frame, with ffmpeg left to find the colour space in the file.
inline std::vector<Image> decode_film(const std::filesystem::path& path, Size size) {
    const Outcome outcome =
        run({output::find_ffmpeg(), "-v", "error", "-i", output::file_argument(path), "-fps_mode", "passthrough",
             "-sws_flags", "bilinear+accurate_rnd+full_chroma_int", "-pix_fmt", "rgba", "-f", "rawvideo", "-"});
    if (outcome.status != 0) throw Error(outcome.err);
    const std::size_t bytes = size.area() * sizeof(Rgba);
    std::vector<Image> frames(outcome.out.size() / bytes, Image(size));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        std::memcpy(static_cast<void*>(frames[i].pixels.data()), &outcome.out[i * bytes], bytes);
    }
    return frames;
}

/// The mean difference of red, green and blue over the pixels of `expected`, in levels.
inline double mean_difference(const Image& actual, const Image& expected) {
    double sum = 0;
    for (int y = 0; y < expected.size.height; ++y) {
        for (int x = 0; x < expected.size.width; ++x) {
            const Rgba a = actual.at(x, y);
            const Rgba e = expected.at(x, y);
            sum += std::abs(a.r - e.r) + std::abs(a.g - e.g) + std::abs(a.b - e.b);
        }
    }
    return sum / 3 / static_cast<double>(expected.size.area());
}

}  // namespace wf::test

#define WF_NEEDS_FFMPEG() \
    if (!::wf::test::has_ffmpeg()) GTEST_SKIP() << "ffmpeg or ffprobe is missing."

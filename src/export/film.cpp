#include "export/film.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <optional>
#include <span>
#include <system_error>

#include "core/error.hpp"
#include "core/files.hpp"
#include "export/ffmpeg.hpp"
#include "export/png.hpp"
#include "export/yuv.hpp"

namespace wf::output {
namespace {

using Arguments = std::vector<std::string>;

Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Error write_failure(std::string_view name, const std::error_code& cause) {
    return Error(fmt::format("Cannot write {}: {}.", name, cause.message()));
}

void encode_yuv(ImageView image, Size size, Matrix matrix, std::string_view prefix, std::string& bytes) {
    bytes.resize(prefix.size() + yuv420_bytes(size));
    prefix.copy(bytes.data(), prefix.size());
    to_yuv420(image, size, matrix, reinterpret_cast<std::uint8_t*>(bytes.data() + prefix.size()));
}

Arguments raw_input(const char* pixel_format, Size size, FrameRate rate) {
    return {"-f",          "rawvideo",      "-pixel_format", pixel_format,
            "-video_size", to_string(size), "-framerate",    fmt::format("{}/{}", rate.frames, rate.seconds),
            "-i",          "pipe:0"};
}

/// Y4M has no tag for the matrix, and its readers take it to be BT.601.
class Y4mFilm final : public Film {
  public:
    explicit Y4mFilm(const FilmSpec& spec) : size_(spec.size), name_(spec.path.string()) {
        std::signal(SIGPIPE, SIG_IGN);
        if (spec.path == standard_output) {
            name_ = "the standard output";
            stream_ = {stdout, std::fflush};
        } else if (std::error_code unknown; std::filesystem::is_other(spec.path, unknown)) {
            stream_ = {std::fopen(spec.path.c_str(), "wbe"), std::fclose};  // A named pipe or a device.
            if (!stream_) fail();
        } else {
            file_.emplace(spec.path);
        }
        append(fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n", size_.width, size_.height,
                           spec.rate.frames, spec.rate.seconds));
    }

    void encode(ImageView image, std::string& bytes) const override {
        encode_yuv(image, size_, Matrix::bt601, "FRAME\n", bytes);
    }

    void append(std::string_view bytes) override {
        if (file_) {
            file_->write(bytes);
        } else if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) {
            fail();
        }
    }

    void finish() override {
        if (file_) {
            file_->commit();
        } else if (std::fflush(stream_.get()) != 0) {
            fail();
        }
    }

  private:
    [[noreturn]] void fail() const { throw write_failure(name_, {errno, std::generic_category()}); }

    Size size_;
    std::string name_;
    std::optional<PendingFile> file_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, nullptr};
};

/// MP4 or WebM. We convert the colours ourselves, side by side with the encoder and the same with any ffmpeg.
class VideoFilm final : public Film {
  public:
    VideoFilm(const FilmSpec& spec, const std::stop_token& stop)
        : size_(coded_size(spec)),
          transparent_(spec.transparent),
          file_(spec.path),
          ffmpeg_(raw_input(transparent_ ? "yuva420p" : "yuv420p", size_, spec.rate) + colour_tags() + codec(spec) +
                      Arguments{file_argument(file_.path())},
                  spec.path, stop) {}

    void encode(ImageView image, std::string& bytes) const override {
        encode_yuv(image, size_, Matrix::bt709, "", bytes);
        if (!transparent_) return;
        for (const Rgba pixel : std::span(image.pixels, image.size.area())) bytes.push_back(static_cast<char>(pixel.a));
    }
    void append(std::string_view bytes) override { ffmpeg_.write(bytes); }

    void finish() override {
        ffmpeg_.finish();
        file_.commit();
    }

  private:
    /// H.264 has no odd sizes in 4:2:0.
    static Size coded_size(const FilmSpec& spec) {
        const Size half = chroma_size(spec.size);
        return spec.format == Format::mp4 ? Size{2 * half.width, 2 * half.height} : spec.size;
    }

    /// Newer versions of ffmpeg go by the filter, and older ones by the options.
    static Arguments colour_tags() {
        return {"-vf",
                "setsar=1,setparams=range=tv:color_primaries=bt709:color_trc=bt709:colorspace=bt709",
                "-color_range",
                "tv",
                "-color_primaries",
                "bt709",
                "-color_trc",
                "bt709",
                "-colorspace",
                "bt709",
                "-chroma_sample_location",
                "center"};
    }

    static Arguments codec(const FilmSpec& spec) {
        if (spec.format == Format::mp4) {
            return {"-c:v",       "libx264", "-preset", spec.live ? "superfast" : "medium", "-crf", "17", "-movflags",
                    "+faststart", "-f",      "mp4"};
        }
        return {"-c:v",      "libvpx-vp9",
                "-crf",      "22",
                "-b:v",      "0",
                "-row-mt",   "1",
                "-deadline", spec.live ? "realtime" : "good",
                "-cpu-used", spec.live ? "8" : "4",
                "-f",        "webm"};
    }

    Size size_;
    bool transparent_;
    PendingFile file_;
    Ffmpeg ffmpeg_;  ///< After the file, so that it is dead before the file is removed.
};

/// One palette for the whole film does not flicker, but is known only after the last frame. The frames wait in a
/// lossless file meanwhile, since ffmpeg alone would hold them all in memory.
class GifFilm final : public Film {
  public:
    GifFilm(const FilmSpec& spec, const std::stop_token& stop)
        : path_(spec.path),
          stop_(stop),
          file_(path_),
          frames_(path_),
          palette_(path_),
          recorder_(raw_input(spec.transparent ? "rgba" : "rgb0", spec.size, spec.rate) +
                        Arguments{"-c:v", "ffvhuff", "-pix_fmt", spec.transparent ? "gbrap" : "gbrp", "-f", "nut",
                                  file_argument(frames_.path())},
                    path_, stop) {}

    void encode(ImageView image, std::string& bytes) const override {
        bytes.assign(reinterpret_cast<const char*>(image.pixels), image.size.area() * sizeof(Rgba));
    }

    void append(std::string_view bytes) override { recorder_.write(bytes); }

    void finish() override {
        recorder_.finish();
        const Arguments frames{"-f", "nut", "-i", file_argument(frames_.path())};
        const std::string palette = file_argument(palette_.path());
        Ffmpeg(frames + Arguments{"-vf", "palettegen", "-c:v", "rawvideo", "-f", "nut", palette}, path_, stop_)
            .finish();
        // An ordered dither stays put from frame to frame, where error diffusion would crawl.
        Ffmpeg(frames + Arguments{"-f", "nut", "-i", palette, "-lavfi", "paletteuse=dither=bayer:bayer_scale=4",
                                  "-loop", "0", "-f", "gif", file_argument(file_.path())},
               path_, stop_)
            .finish();
        file_.commit();
    }

  private:
    std::filesystem::path path_;
    std::stop_token stop_;
    PendingFile file_;
    PendingFile frames_;  ///< This and the palette are never committed.
    PendingFile palette_;
    Ffmpeg recorder_;
};

/// The files wait in a hidden folder, so that a film that fails replaces none of an older one's.
class PngFilm final : public Film {
  public:
    explicit PngFilm(const FilmSpec& spec)
        : path_(spec.path), waiting_(numbered_path(path_, 0)), transparent_(spec.transparent) {}

    void encode(ImageView image, std::string& bytes) const override {
        bytes.clear();
        encode_png(image, [&](std::string_view part) { bytes += part; }, {.transparent = transparent_});
    }

    void append(std::string_view bytes) override {
        // What would refuse the name, such as a read-only file, must do so before `finish` has replaced any other.
        const PendingFile trial(numbered_path(path_, count_));
        write_file(waiting_path(count_++), bytes);
    }

    void finish() override {
        for (std::int64_t frame = 0; frame < count_; ++frame) {
            std::error_code error;
            std::filesystem::rename(waiting_path(frame), numbered_path(path_, frame), error);
            if (error) throw write_failure(numbered_path(path_, frame).string(), error);
        }
    }

  private:
    std::filesystem::path waiting_path(std::int64_t frame) const {
        return waiting_.path() / numbered_path(path_, frame).filename();
    }

    std::filesystem::path path_;
    PendingFolder waiting_;
    bool transparent_;
    std::int64_t count_ = 0;
};

}  // namespace

std::unique_ptr<Film> open_film(const FilmSpec& spec, const std::stop_token& stop) {
    if (spec.format == Format::gif && spec.rate.value() > max_gif_rate) {
        throw UsageError(fmt::format("A GIF cannot play more than {} frames a second. Lower the rate, or write an MP4.",
                                     max_gif_rate));
    }
    if (spec.transparent && !can_be_transparent(spec.format)) {
        throw UsageError(fmt::format(
            "A {} film cannot be transparent. Write a .webm, a .gif or numbered PNGs, or choose another background.",
            extension_of(spec.format)));
    }
    switch (spec.format) {
    case Format::png: return std::make_unique<PngFilm>(spec);
    case Format::mp4:
    case Format::webm: return std::make_unique<VideoFilm>(spec, stop);
    case Format::gif: return std::make_unique<GifFilm>(spec, stop);
    case Format::y4m: return std::make_unique<Y4mFilm>(spec);
    case Format::html:
    case Format::npy: break;
    }
    throw UsageError("An array is not a film.");
}

std::filesystem::path numbered_path(const std::filesystem::path& path, std::int64_t frame) {
    std::string stem = path.stem().string();
    const std::size_t start = stem.rfind('%');
    const std::size_t end = start == std::string::npos ? start : stem.find_first_not_of("0123456789", start + 1);
    if (end != std::string::npos && stem[end] == 'd' && end - start <= 3) {
        const int digits = end > start + 1 ? std::stoi(stem.substr(start + 1)) : 1;
        stem.replace(start, end + 1 - start, fmt::format("{:0{}}", frame, digits));
    } else {
        stem += fmt::format("-{:04}", frame);
    }
    return path.parent_path() / (stem + path.extension().string());
}

}  // namespace wf::output

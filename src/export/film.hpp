#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "export/format.hpp"
#include "export/image_view.hpp"

namespace wf::output {

struct FilmSpec {
    std::filesystem::path path;
    Format format = Format::mp4;  ///< `png` gives numbered files.
    Size size;
    FrameRate rate;
    bool live = false;  ///< The encoder must keep up with the clock, at some cost in size.
    bool transparent = false;
};

/// A film being written. Nothing appears under its name before `finish`, and one that is dropped leaves nothing behind.
/// The calls throw Error, or Cancelled.
class Film {
  public:
    virtual ~Film() = default;

    /// The costly part, which several threads may do at once. `bytes` is reused from an earlier frame.
    virtual void encode(ImageView image, std::string& bytes) const = 0;
    /// Takes what `encode` made, in the order of the frames.
    virtual void append(std::string_view bytes) = 0;
    virtual void finish() = 0;
};

/// Fails at once on an unwritable folder or a missing ffmpeg.
std::unique_ptr<Film> open_film(const FilmSpec& spec, const std::stop_token& stop = {});

/// `wave.png` gives `wave-0007.png`; a `%d` or `%05d` in the file's name takes the number instead.
std::filesystem::path numbered_path(const std::filesystem::path& path, std::int64_t frame);

}  // namespace wf::output

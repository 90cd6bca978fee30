#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace reproc {
class process;
}

namespace wf::output {

/// `$WARPFIELD_FFMPEG` if it is set; else the one installed with our libraries, beside the program, or on PATH.
/// Throws an Error that says how to get it.
std::filesystem::path find_ffmpeg();

/// A path as an argument that ffmpeg takes for neither an option nor a protocol.
std::string file_argument(const std::filesystem::path& path);

/// A running ffmpeg, killed if it is dropped. If it fails, the calls throw an Error with its own words; if `stop` is
/// triggered, Cancelled.
class Ffmpeg {
  public:
    /// `target` is the user's name for what is being written, for messages.
    Ffmpeg(const std::vector<std::string>& arguments, std::filesystem::path target, std::stop_token stop);
    ~Ffmpeg();

    /// To its standard input. Waits while it is behind, which is what bounds our memory.
    void write(std::string_view bytes);
    /// Ends its input and waits for it.
    void finish();

  private:
    std::unique_ptr<reproc::process> process_;
    std::filesystem::path target_;
    std::stop_token stop_;
};

}  // namespace wf::output

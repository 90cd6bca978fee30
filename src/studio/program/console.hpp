#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "runner/process.hpp"

namespace wf::studio {

/// What passes between a running program and the window. Any thread may use it.
class Console {
  public:
    static constexpr std::size_t most_shown_bytes = 256 << 10;
    static constexpr std::size_t most_picture_bytes = 256 << 20;

    void print(runner::Stream stream, std::string_view text);
    /// A line for the program's stdin, which is also shown.
    void type(std::string_view line);
    void end_input();
    /// As `runner::Command::next_input`.
    std::optional<std::string> take_input();

    /// Counts the changes of `text`.
    std::size_t revision() const;
    /// The end of what was printed, if it was much.
    std::string text() const;
    /// All of stdout, if it starts as a PPM or a PGM does. That is then not in `text`.
    std::string printed_picture() const;

  private:
    void show(std::string_view text);

    mutable std::mutex mutex_;
    std::string shown_;
    bool cut_ = false;
    std::size_t revision_ = 0;
    std::string output_start_;  ///< Of stdout.
    std::string picture_;
    std::string input_;
    bool input_ended_ = false;
};

}  // namespace wf::studio

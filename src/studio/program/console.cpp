#include "studio/program/console.hpp"

#include <utility>

namespace wf::studio {
namespace {

constexpr std::size_t netpbm_mark_bytes = 3;

bool is_netpbm_mark(std::string_view start) {
    return start.size() == netpbm_mark_bytes && start[0] == 'P' &&
           std::string_view("2356").find(start[1]) != std::string_view::npos && start[2] == '\n';
}

}  // namespace

void Console::print(runner::Stream stream, std::string_view text) {
    const std::scoped_lock lock(mutex_);
    if (stream == runner::Stream::out) {
        const std::string earlier = output_start_;
        output_start_ += text.substr(0, netpbm_mark_bytes - earlier.size());
        if (is_netpbm_mark(output_start_)) {
            if (picture_.empty()) picture_ = earlier;
            picture_ += text.substr(0, most_picture_bytes - picture_.size());
            return;
        }
    }
    show(text);
}

void Console::show(std::string_view text) {
    shown_ += text;
    ++revision_;
    if (shown_.size() <= most_shown_bytes) return;
    shown_.erase(0, shown_.size() - most_shown_bytes / 2);
    shown_.erase(0, shown_.find('\n') + 1);
    cut_ = true;
}

void Console::type(std::string_view line) {
    const std::scoped_lock lock(mutex_);
    input_.append(line).push_back('\n');
    show(std::string(line) + '\n');
}

void Console::end_input() {
    const std::scoped_lock lock(mutex_);
    input_ended_ = true;
}

std::optional<std::string> Console::take_input() {
    const std::scoped_lock lock(mutex_);
    if (input_.empty() && input_ended_) return std::nullopt;
    return std::exchange(input_, {});
}

std::size_t Console::revision() const {
    const std::scoped_lock lock(mutex_);
    return revision_;
}

std::string Console::text() const {
    const std::scoped_lock lock(mutex_);
    return cut_ ? "(Earlier lines are left out.)\n" + shown_ : shown_;
}

std::string Console::printed_picture() const {
    const std::scoped_lock lock(mutex_);
    return picture_;
}

}  // namespace wf::studio

#include "play/gaps.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

namespace wf::play {
namespace {

/// Places along a row or a column, in rising order.
using Places = std::vector<std::size_t>;

/// How far a painted pixel spreads: the median step between two, so that they bridge one that looked like the noise.
std::size_t usual_reach(std::span<const Places> lines, int spacing) {
    std::vector<std::size_t> steps;
    for (const Places& line : lines) {
        for (std::size_t i = 1; i < line.size(); ++i) {
            if (line[i] - line[i - 1] > 1) steps.push_back(line[i] - line[i - 1]);
        }
    }
    const auto least = static_cast<std::size_t>(spacing);
    if (steps.empty()) return least;
    const auto middle = steps.begin() + std::ssize(steps) / 2;
    std::ranges::nth_element(steps, middle);
    return std::max(*middle, least);
}

/// Calls `fill(place, nearest)` for each place that is not painted. `nearest` is unset deep inside a wide gap.
template <typename Fill>
void for_each_gap(const Places& painted, std::size_t length, std::size_t reach, Fill fill) {
    std::size_t next = 0;
    for (std::size_t place = 0; place < length; ++place) {
        if (next < painted.size() && painted[next] == place) {
            ++next;
            continue;
        }
        const bool any_behind = next > 0;
        const bool any_ahead = next < painted.size();
        const bool takes_ahead = any_ahead && (!any_behind || painted[next] - place <= place - painted[next - 1]);
        const std::size_t nearest = painted[takes_ahead ? next : next - 1];
        const std::size_t gap = (any_ahead ? painted[next] : length) - (any_behind ? painted[next - 1] : 0);
        const bool reached = gap <= 2 * reach || (takes_ahead ? nearest - place : place - nearest) <= reach;
        fill(place, reached ? std::optional(nearest) : std::nullopt);
    }
}

class GapFiller {
  public:
    explicit GapFiller(const SparsePicture& picture)
        : picture_(picture),
          width_(static_cast<std::size_t>(picture.layout.size.width)),
          bytes_(picture.layout.format.bytes()),
          unchanged_(bytes_) {
        for (std::size_t y = 0; y < static_cast<std::size_t>(picture.layout.size.height); ++y) find_painted(y);
    }

    bool is_telling() const {
        const auto expected = picture_.share * static_cast<double>(picture_.layout.size.area());
        if (painted_ == 0 || static_cast<double>(painted_) < expected / 4) return false;
        for (std::size_t byte = 0; byte < bytes_; ++byte) {
            // One byte in 256 is painted with the very value that it had.
            if (unchanged_[byte] > painted_ / 10 && !is_skipped_alpha(byte)) return false;
        }
        return true;
    }

    void fill() {
        const std::size_t across = usual_reach(columns_, picture_.spacing);
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const std::size_t start = rows_[i] * width_;
            for (std::size_t byte = 0; byte < bytes_; ++byte) {
                if (!is_skipped_alpha(byte)) continue;
                for (const std::size_t x : columns_[i]) blank_byte((start + x) * bytes_ + byte);
            }
            for_each_gap(columns_[i], width_, across, [&](std::size_t x, std::optional<std::size_t> nearest) {
                nearest ? copy(start + *nearest, start + x, 1) : blank(start + x, 1);
            });
        }
        for_each_gap(rows_, static_cast<std::size_t>(picture_.layout.size.height),
                     usual_reach({&rows_, 1}, picture_.spacing),
                     [&](std::size_t y, std::optional<std::size_t> nearest) {
                         nearest ? copy(*nearest * width_, y * width_, width_) : blank(y * width_, width_);
                     });
    }

  private:
    void find_painted(std::size_t y) {
        const std::byte* pixel = &picture_.pixels[y * width_ * bytes_];
        const std::byte* noise = &picture_.noise[y * width_ * bytes_];
        if (std::memcmp(pixel, noise, width_ * bytes_) == 0) return;
        rows_.push_back(y);
        Places& columns = columns_.emplace_back();
        for (std::size_t x = 0; x < width_; ++x, pixel += bytes_, noise += bytes_) {
            if (std::memcmp(pixel, noise, bytes_) == 0) continue;
            columns.push_back(x);
            for (std::size_t byte = 0; byte < bytes_; ++byte) unchanged_[byte] += pixel[byte] == noise[byte] ? 1 : 0;
        }
        painted_ += columns.size();
    }

    bool is_skipped_alpha(std::size_t byte) const {
        return byte >= 3 * picture_.layout.format.element_bytes() && unchanged_[byte] == painted_;
    }

    void copy(std::size_t from, std::size_t to, std::size_t count) {
        std::memcpy(&picture_.pixels[to * bytes_], &picture_.pixels[from * bytes_], count * bytes_);
        if (picture_.heights.empty()) return;
        std::memcpy(&picture_.heights[to * sizeof(float)], &picture_.heights[from * sizeof(float)],
                    count * sizeof(float));
    }

    void blank_byte(std::size_t at) {
        picture_.pixels[at] = picture_.blank.empty() ? std::byte{0} : picture_.blank[at % picture_.blank.size()];
    }

    void blank(std::size_t first, std::size_t count) {
        for (std::size_t at = first * bytes_; at < (first + count) * bytes_; ++at) blank_byte(at);
        if (!picture_.heights.empty()) std::memset(&picture_.heights[first * sizeof(float)], 0, count * sizeof(float));
    }

    const SparsePicture& picture_;
    std::size_t width_;
    std::size_t bytes_;            ///< Of a pixel.
    Places rows_;                  ///< Those with a painted pixel.
    std::vector<Places> columns_;  ///< The painted pixels of each of them.
    std::size_t painted_ = 0;
    std::vector<std::size_t> unchanged_;  ///< For each byte of a pixel: in how many painted ones it is still the noise.
};

}  // namespace

bool fill_gaps(const SparsePicture& picture) {
    GapFiller filler(picture);
    if (!filler.is_telling()) return false;
    filler.fill();
    return true;
}

}  // namespace wf::play

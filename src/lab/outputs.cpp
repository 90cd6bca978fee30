#include "lab/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <span>
#include <utility>

#include "lab/timing.hpp"
#include "scene/contents.hpp"

namespace wf::lab {
namespace {

double relative_tolerance(Scalar scalar) {
    return scalar == Scalar::f16 ? 1e-2 : scalar == Scalar::f32 ? 1e-4 : scalar == Scalar::f64 ? 1e-12 : 0;
}

/// One number of each element of an array, such as the `y` of each `float3`.
class NumberColumn {
  public:
    NumberColumn(const ArrayContents& contents, scene::NumberSlot slot) : contents_(contents), slot_(slot) {
        for (std::size_t element = 0; element < contents.array.count(); ++element) {
            if (const double value = at(element); std::isfinite(value)) largest_ = std::max(largest_, std::abs(value));
        }
    }

    bool agrees(const NumberColumn& other, std::size_t element) const {
        const double tolerance = std::max(relative_tolerance(slot_.scalar), relative_tolerance(other.slot_.scalar));
        // A double would round 64-bit integers.
        if (tolerance == 0 && slot_.scalar == other.slot_.scalar)
            return std::memcmp(place(element), other.place(element), bytes_of(slot_.scalar)) == 0;
        const double a = at(element);
        const double b = other.at(element);
        if (!std::isfinite(a) || !std::isfinite(b)) return a == b || (std::isnan(a) && std::isnan(b));
        // A sum whose terms cancel is small, but its rounding error is not.
        const double scale = std::max({std::abs(a), std::abs(b), std::min(largest_, other.largest_) / 100});
        return std::abs(a - b) <= tolerance * scale;
    }

  private:
    const std::byte* place(std::size_t element) const {
        return &contents_.bytes[contents_.array.offset_of(element) + slot_.offset];
    }
    double at(std::size_t element) const { return load(slot_.scalar, place(element)); }

    const ArrayContents& contents_;
    scene::NumberSlot slot_;
    double largest_ = 0;
};

/// An element of which only the size is known is compared byte by byte.
std::vector<scene::NumberSlot> compared_slots(const ElementType& element) {
    std::vector<scene::NumberSlot> slots = scene::number_slots(element);
    if (!slots.empty()) return slots;
    for (std::size_t offset = 0; offset < element.bytes; ++offset) slots.push_back({Scalar::u8, offset});
    return slots;
}

/// With no `b`, every element differs.
Difference array_difference(const ArrayContents& a, const ArrayContents* b) {
    const Array& larger = b != nullptr && b->array.count() > a.array.count() ? b->array : a.array;
    Difference found{.size = view_size(larger), .array = a.array.name};
    found.levels.resize(found.size.area());
    const auto slots = compared_slots(a.array.element);
    const auto others = b != nullptr ? compared_slots(b->array.element) : std::vector<scene::NumberSlot>();
    const std::size_t shared = slots.size() == others.size() ? std::min(a.array.count(), b->array.count()) : 0;
    std::ranges::fill(std::span(found.levels).subspan(shared, larger.count() - shared), 255);
    for (std::size_t slot = 0; shared > 0 && slot < slots.size(); ++slot) {
        const NumberColumn first(a, slots[slot]);
        const NumberColumn second(*b, others[slot]);
        for (std::size_t element = 0; element < shared; ++element) {
            if (!first.agrees(second, element)) found.levels[element] = 255;
        }
    }
    found.pixels = std::ranges::count(found.levels, 255);
    found.largest = found.pixels > 0 ? 255 : 0;
    return found;
}

}  // namespace

View measured_view(const play::FrameRequest& request) {
    View view = request.view;
    view.buffer.clear();
    // Arrays are compared as numbers, so no trial run need find a range for their colours.
    if (!request.program->scene.has_picture) view.range = Range{};
    return view;
}

std::vector<Array> output_arrays(const play::Player& player) {
    const std::vector<Array>& all = player.arrays();
    if (player.scene().has_picture) return {all.front()};
    const bool stated = std::ranges::count(all, true, &Array::output) > 0;
    std::vector<Array> outputs;
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (stated ? all[index].output : player.scene().buffers[index].written) outputs.push_back(all[index]);
    }
    return outputs;
}

Outputs Outputs::of(play::OffscreenPlayer& offscreen, const play::FrameRequest& request, const std::stop_token& stop) {
    offscreen.configure(request.settings, measured_view(request), stop);
    const std::vector<Array> arrays = output_arrays(offscreen.player());
    if (arrays.empty()) throw Error("The scene writes no array, so there is no result to compare.");
    offscreen.player().restart();
    const Frame& frame = offscreen.paint(request.early_moment(), stop);
    require_no_fault(offscreen.report());
    if (request.program->scene.has_picture) return {.frame = frame};
    Outputs outputs{.has_picture = false};
    for (const Array& array : arrays) outputs.arrays.push_back({array, offscreen.read(array)});
    return outputs;
}

Difference Difference::between(const Image& a, const Image& b) {
    Difference found{.size = {std::max(a.size.width, b.size.width), std::max(a.size.height, b.size.height)}};
    found.levels.assign(found.size.area(), 255);
    for (int y = 0; y < std::min(a.size.height, b.size.height); ++y) {
        std::uint8_t* const row = &found.levels[static_cast<std::size_t>(y) * found.size.width];
        for (int x = 0; x < std::min(a.size.width, b.size.width); ++x) {
            const Rgba p = a.at(x, y);
            const Rgba q = b.at(x, y);
            row[x] = std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)});
        }
    }
    found.pixels = std::ranges::count_if(found.levels, [](int level) { return level > 1; });
    found.largest = std::ranges::max(found.levels);
    return found;
}

Difference Difference::between(const std::vector<ArrayContents>& a, const std::vector<ArrayContents>& b) {
    if (a.size() < b.size()) return between(b, a);
    Difference found;
    std::size_t elements = 0;
    for (const ArrayContents& one : a) {
        // A lone output is the same one, even if it has been renamed.
        const auto other = std::ranges::find_if(
            b, [&](const ArrayContents& it) { return a.size() == 1 || it.array.name == one.array.name; });
        Difference here = array_difference(one, other == b.end() ? nullptr : &*other);
        elements += here.pixels;
        if (found.array.empty() || (found.pixels == 0 && here.pixels > 0)) found = std::move(here);
    }
    found.pixels = elements;
    return found;
}

}  // namespace wf::lab

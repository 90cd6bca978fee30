#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <set>

#include "trial/patterns.hpp"
#include "trial/questions.hpp"

namespace wf::trial {
namespace {

using scene::Observed;

/// The middle block first, since the work may run out, and then others from all over the picture.
std::vector<Dim3> spread_blocks(const LaunchShape& shape) {
    const Dim3 grid = shape.grid;
    std::vector<Dim3> blocks;
    for (const std::uint64_t part : {4, 1, 7, 2, 6, 0, 3, 5}) {
        const std::uint64_t across = grid.y == 1 ? part : part * 5 % 8;
        blocks.push_back({static_cast<std::uint32_t>((2 * across + 1) * grid.x / 16),
                          static_cast<std::uint32_t>((2 * part + 1) * grid.y / 16), 0});
    }
    return blocks;
}

/// The 32-bit words that were written, by their offsets.
std::map<std::int64_t, std::uint32_t> words_of(const Sample& sample) {
    std::map<std::int64_t, std::uint32_t> words;
    for (const std::int64_t offset : sample.stored) {
        if (const std::byte* bytes = sample.written(offset, sizeof(std::uint32_t)))
            std::memcpy(&words[offset], bytes, sizeof(std::uint32_t));
    }
    return words;
}

bool are_near_colours(std::uint32_t one, std::uint32_t other) {
    return std::ranges::all_of(std::array{0U, 8U, 16U, 24U}, [&](unsigned shift) {
        return std::abs(static_cast<int>(one >> shift & 0xFFU) - static_cast<int>(other >> shift & 0xFFU)) <= 32;
    });
}

/// Whether the words are colours with a channel in each byte, or else numbers. Nothing if they could be either.
std::optional<bool> are_packed_colours(const Sample& sample, const Steps& steps) {
    constexpr std::uint32_t third_byte = 1U << 16;
    const auto words = words_of(sample);
    std::set<std::uint32_t> distinct;
    std::size_t green_steps = 0;  // Between neighbours that differ by whole multiples of 256 alone.
    std::size_t large_steps = 0;
    int smoothness = 0;
    std::size_t carries = 0;  // A small step that changes the second byte is how numbers count on.
    for (const auto& [offset, word] : words) {
        if (word != 0) distinct.insert(word);
        for (const std::int64_t apart : {steps.pixel, steps.row}) {
            const auto next = words.find(offset + apart);
            if (next == words.end() || apart == 0) continue;
            smoothness += are_near_colours(word, next->second) ? 1 : -1;
            if (next->second == word) continue;
            const std::int64_t step = std::abs(std::int64_t{next->second} - word);
            carries += step < 64 && next->second >> 8 != word >> 8 ? 1 : 0;
            large_steps += step >= 256 ? 1 : 0;
            green_steps += step % 256 == 0 ? 1 : 0;
        }
    }
    // Words just below 2^32 are small negative numbers.
    const auto wide = static_cast<std::size_t>(
        std::ranges::count_if(distinct, [](std::uint32_t word) { return word >= third_byte && word <= -third_byte; }));
    const auto is_opaque_or_grey = [](std::uint32_t word) {
        return word >> 24 == 0xFF || (word & 0xFFFFFF) == (word & 0xFF) * 0x010101;
    };
    if (distinct.empty()) return std::nullopt;
    if (wide > 0 && std::ranges::all_of(distinct, is_opaque_or_grey)) return true;
    if (carries * 100 > words.size()) return false;
    const bool counts_pixels = std::ranges::all_of(words, [&](const auto& it) {
        return it.second - words.begin()->second == (it.first - words.begin()->first) / steps.pixel;
    });
    if (counts_pixels) return false;
    if (wide * 2 > distinct.size()) return carries == 0 && smoothness > 0 ? std::optional(true) : std::nullopt;
    return green_steps >= least_side && green_steps * 10 >= large_steps * 9;
}

/// One component of a pixel, and the pixel's column or row.
struct Coordinate {
    double index;
    double value;
};

/// Whether the value follows from the index alone, and evenly.
bool is_mesh_axis(const std::vector<Coordinate>& coordinates) {
    const auto [low, high] = std::ranges::minmax(coordinates, {}, &Coordinate::index);
    if (high.index - low.index < 2 || high.value == low.value) return false;
    const double slope = (high.value - low.value) / (high.index - low.index);
    return std::ranges::all_of(coordinates, [&](const Coordinate& it) {
        return std::abs(low.value + slope * (it.index - low.index) - it.value) <= std::abs(slope) / 10;
    });
}

/// If the pixels are the places of a regular mesh rather than colours: the component that is left for their height.
std::optional<int> mesh_height(const Sample& sample, const scene::Scene& scene) {
    const PixelFormat format = scene.format;
    const std::int64_t width = scene.size.width;
    const auto pixel = static_cast<std::int64_t>(format.bytes());
    std::array<std::vector<Coordinate>, 3> by_column;
    std::array<std::vector<Coordinate>, 3> by_row;
    std::array<bool, 3> is_no_colour{};
    for (const std::int64_t offset : sample.stored) {
        const std::byte* bytes = offset % pixel == 0 ? sample.written(offset, pixel) : nullptr;
        if (bytes == nullptr) continue;
        const std::array<double, 4> place = read_channels(bytes, format);
        if (format.channels == 4 && place[3] != 1) return std::nullopt;
        const std::int64_t whole_rows = offset / pixel / width;
        const auto column = static_cast<double>(offset / pixel % width);
        const auto row = static_cast<double>(whole_rows);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            by_column[axis].push_back({column, place[axis]});
            by_row[axis].push_back({row, place[axis]});
            is_no_colour[axis] = is_no_colour[axis] || place[axis] < -0.1 || (format.channels == 4 && place[axis] > 2);
        }
    }
    if (by_row[0].empty()) return std::nullopt;
    for (const auto& [across, down] : {std::pair{0, 2}, {0, 1}, {2, 0}, {1, 0}}) {
        // With no host code, x and y from -1 to 1 are more likely red and green: only OpenGL's own vertex will do.
        if (!scene.own_launch && (format.channels != 4 || across + down != 2)) continue;
        if (is_no_colour[across] && is_no_colour[down] && is_mesh_axis(by_column[across]) && is_mesh_axis(by_row[down]))
            return 3 - across - down;
    }
    return std::nullopt;
}

/// Whether float colours span 0..255 rather than 0..1. A few bright ones are only lights.
bool spans_255(const Sample& sample) {
    std::size_t lit = 0;
    std::size_t beyond = 0;
    double highest = 0;
    for (const std::int64_t offset : sample.stored) {
        const std::byte* bytes = sample.written(offset, sizeof(float));
        const double value = bytes == nullptr ? 0 : load(Scalar::f32, bytes);
        lit += value > 0 ? 1 : 0;
        beyond += value > 2 ? 1 : 0;
        highest = std::max(highest, value);
    }
    return highest > 100 && highest <= 256 && beyond * 3 > lit;
}

/// Whether neighbouring threads use neighbouring numbers, and each uses three of them a whole picture apart.
bool is_planar(const Sample& sample, const Spans& spans, Scalar element) {
    const auto each = static_cast<std::int64_t>(bytes_of(element));
    const std::int64_t plane = static_cast<std::int64_t>(sample.size.area()) * each;
    const auto steps = steps_of(spans);
    // Threads that stride over the picture's bytes, one each at a time, have a grid with fewer threads than pixels.
    return sample.shape.grid.count() * sample.shape.block.count() >= sample.size.area() && steps &&
           steps->pixel == each && std::ranges::all_of(spans, [&](const auto& it) {
               const std::int64_t reach = it.second.end - it.second.begin;
               // A filter reads a little further.
               return reach > 2 * plane && reach < 2 * plane + plane / 2;
           });
}

/// The size of what the kernel's pointer to the picture points to.
std::size_t picture_element_bytes(const scene::Scene& scene) {
    const auto& arguments = scene.launches[main_launch_index(scene)].arguments;
    return std::ranges::find(arguments, scene::Binding::Role::picture, &scene::Binding::role)->bytes;
}

void observe_words(const Sample& sample, const Steps& steps, Observed& observed) {
    if (const auto packed = are_packed_colours(sample, steps))
        observed.format = *packed ? PixelFormat{Scalar::u8, 4} : PixelFormat{Scalar::i32, 1};
}

void observe_format(const Subject& subject, const Sample& sample, const Steps& steps, Observed& observed) {
    const scene::Scene& scene = subject.scene;
    const PixelFormat declared = scene.format;
    const std::size_t pointee = picture_element_bytes(scene);
    if (pointee == declared.element_bytes() && is_planar(sample, sample.stores, declared.element)) {
        observed.planar.insert(Observed::picture);
    } else if (declared.element == Scalar::f32) {
        if (pointee > sizeof(float)) observed.vertex_height = mesh_height(sample, scene);
        // With no host code to scale them, such colours are a mistake, and should look as bright as they are.
        observed.floats_to_255 = scene.own_launch && !observed.vertex_height &&
                                 (steps.pixel == 12 || steps.pixel == 16) && spans_255(sample);
    } else if (pointee == sizeof(std::uint32_t)) {
        if (steps.pixel == 4) observe_words(sample, steps, observed);
    } else if (sample.store_bytes >= sizeof(float) && (steps.pixel == 12 || steps.pixel == 16)) {
        // A pointer to bytes or to nothing, which the kernel casts. Bytes may also be copied sixteen at a time.
        const Size size = scene.size;
        if (sample.stores_floats || steps.row == steps.pixel * size.width ||
            subject.open.allocated_bytes == size.area() * static_cast<std::size_t>(steps.pixel))
            observed.format = PixelFormat{Scalar::f32, static_cast<int>(steps.pixel / 4)};
    } else if (sample.stores_floats && steps.pixel == 4) {
        observed.format = PixelFormat{Scalar::f32, 1};
    } else if (scene.own_launch && (steps.pixel == 6 || steps.pixel == 8) &&
               steps.row == steps.pixel * scene.size.width) {
        observed.format = PixelFormat{Scalar::u16, static_cast<int>(steps.pixel / 2)};
        observed.format_origin = Origin::guessed;
    } else if (pointee == 0 && steps.pixel <= 4 && steps.pixel != 2) {
        observed.format = PixelFormat{Scalar::u8, static_cast<int>(steps.pixel)};
    }
}

/// Whether each thread stores one number, and these lie side by side, in whatever order the threads are numbered.
bool stores_single_numbers(const Sample& sample, std::int64_t each) {
    const auto is_single = [&](const auto& it) { return it.second.end - it.second.begin == each; };
    const auto has_next = [&](std::int64_t offset) { return sample.stored.contains(offset + each); };
    return std::ranges::all_of(sample.stores, is_single) &&
           std::ranges::count_if(sample.stored, has_next) * 2 > std::ssize(sample.stored);
}

void observe_channels(const Subject& subject, const Sample& sample, Observed& observed) {
    const auto note = [&](const std::string& name, const Spans& spans, Scalar element) {
        const auto steps = steps_of(spans);
        const auto each = static_cast<std::int64_t>(bytes_of(element));
        for (const int channels : {1, 3, 4}) {
            if (steps && steps->pixel == channels * each) observed.channels[name] = channels;
        }
    };
    note(Observed::picture, sample.stores, subject.scene.format.element);
    if (!steps_of(sample.stores) &&
        stores_single_numbers(sample, static_cast<std::int64_t>(subject.scene.format.element_bytes())))
        observed.channels[Observed::picture] = 1;
    for (const scene::BufferSpec& buffer : subject.scene.buffers) {
        const auto loads = sample.loads.find(buffer.name);
        if (buffer.use != scene::BufferSpec::Use::image || loads == sample.loads.end()) continue;
        if (is_planar(sample, loads->second, buffer.format.element)) {
            observed.planar.insert(buffer.name);
        } else if (buffer.format_origin == Origin::guessed) {
            note(buffer.name, loads->second, buffer.format.element);
        }
    }
}

bool is_column_major(const Subject& subject, const Steps& steps) {
    const Size size = subject.scene.size;
    if (steps.row != 0) return steps.x_counts_rows && steps.row_length() == size.height;
    // Thread after thread writes pixel after pixel, so only the picture itself shows where its rows end.
    const auto area = static_cast<std::int64_t>(size.area());
    const auto sample = subject.sampler.take(subject.scene, {}, Purpose::values, [&](const LaunchShape& shape) {
        return runs_of_blocks(shape, {area / 2, area / 3}, std::int64_t{3} * std::max(size.width, size.height));
    });
    return sample &&
           coherent_row(*sample, subject.scene.format.element, steps.pixel, {size.width, size.height}) == size.height;
}

}  // namespace

void observe_pixels(const Subject& subject, Observed& observed) {
    const scene::OpenQuestions& open = subject.open;
    if (!open.format && !open.order && !open.channels && !open.in_place) return;
    const bool of_bytes = subject.scene.format.element == Scalar::u8 && subject.scene.format.channels != 4;
    const bool needs_values = open.format && !of_bytes;
    const auto sample =
        subject.sampler.take(subject.scene, {}, Purpose::values, needs_values ? spread_blocks : middle_blocks);
    if (!sample) return;
    observed.reads_picture = open.in_place && sample->reads_picture;
    if (open.channels) observe_channels(subject, *sample, observed);

    const auto steps = steps_of(sample->stores);
    const bool of_words = needs_values && picture_element_bytes(subject.scene) == sizeof(std::uint32_t) &&
                          !is_real(subject.scene.format.element);
    if (of_words && (!steps || steps->pixel > widest_pixel) && sample->stored.size() > sample->stores.size() * 4) {
        // Where each thread paints many pixels, its place says nothing of how far apart they lie.
        constexpr std::int64_t word = sizeof(std::uint32_t);
        if (subject.open.allocated_bytes <= subject.scene.size.area() * word)
            observe_words(*sample, {word, word * subject.scene.size.width}, observed);
    } else if (steps && open.format) {
        observe_format(subject, *sample, *steps, observed);
    }
    if (!steps) return;
    observed.column_major = open.order && !observed.vertex_height && is_column_major(subject, *steps);
}

}  // namespace wf::trial

#include "reader/kernel/picture.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "reader/cuda/device_code.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/host_output.hpp"
#include "reader/kernel/margins.hpp"
#include "reader/kernel/meanings.hpp"
#include "reader/kernel/pointers.hpp"
#include "reader/kernel/tables.hpp"

namespace wf::reader {
namespace {

constexpr Size narrow_size{640, 360};

const Parameter& picture_of(const Call& painter) {
    return *std::ranges::find(painter.parameters, true, &Parameter::is_picture);
}

/// A size that has one side from the arguments is turned to agree with it.
std::optional<ImpliedSize> size_from_host(const Reading& reading, const Call& painter, const SizeArguments& arguments) {
    if (const auto size = arguments.size()) {
        const bool stated = arguments.origin == Origin::stated;
        return ImpliedSize{*size, arguments.origin, painter.place,
                           fmt::format("The size, {}, is what {}.", to_string(*size),
                                       stated ? "the arguments are set to" : "the launch passes")};
    }
    if (!reading.scene.own_launch && arguments.sizing != Sizing::fixed) return std::nullopt;
    auto implied = implied_size(reading, painter, reached_from(reading.outline, {painter.kernel}));
    // A kernel that is told its size and strides over it may have any grid.
    if (implied && implied->origin == Origin::guessed && arguments.sizing != Sizing::fixed &&
        painter.kernel->body.mentions("gridDim"))
        implied.reset();
    // Nor is a constant the size where the host allocates for one that it learns as it runs.
    const auto allocated = [&] { return allocated_bytes(reading, picture_of(painter)); };
    if (implied && implied->origin == Origin::guessed && !implied->is_launched && arguments.sizing != Sizing::fixed &&
        reading.values.with_open_names(allocated).has_variables())
        implied.reset();
    if (!arguments.width || (implied && implied->size.width == arguments.width)) return implied;
    if (implied && implied->size.height == arguments.width) {
        const Size size{implied->size.height, implied->size.width};
        return ImpliedSize{size, implied->origin, painter.place,
                           fmt::format("The size, {}, has the width that the launch passes.", to_string(size))};
    }
    if (implied && implied->is_allocated && !arguments.takes_height) {
        // The allocation may have a ring of ghost cells.
        for (const auto& [across, down] :
             {std::pair(implied->size.width, implied->size.height), {implied->size.height, implied->size.width}}) {
            const int margin = across - *arguments.width;
            if (margin <= 0 || margin > smallest_side || down <= margin) continue;
            const Size size{*arguments.width, down - margin};
            return ImpliedSize{size, implied->origin, painter.place,
                               fmt::format("The size, {}, has the width that the launch passes.", to_string(size))};
        }
    }
    if ((arguments.takes_height && implied && implied->origin != Origin::guessed) || *arguments.width < smallest_side)
        return implied;
    const Size square{*arguments.width, *arguments.width};
    return ImpliedSize{square, Origin::guessed, painter.place,
                       fmt::format("The launch passes only a width, so the size is {}.", to_string(square))};
}

std::optional<ImpliedSize> observed_size(const Observed& observed, const Call& painter) {
    if (!observed.size) return std::nullopt;
    const std::string size = to_string(*observed.size);
    return ImpliedSize{*observed.size, observed.size_origin, painter.kernel->name,
                       observed.size_origin == Origin::observed
                           ? fmt::format("The size, {}, is what a trial run wrote.", size)
                           : fmt::format("A trial run showed only a part of the size, so it is the square {}.", size)};
}

/// `ours` is the size to take where nothing gives one.
void read_size(const Reading& reading, const Call& painter, Size ours, OpenQuestions& open) {
    Scene& scene = reading.scene;
    const SizeArguments arguments = size_arguments(reading, painter);
    scene.sizing = arguments.sizing;
    const auto stated = scene.own_launch ? std::nullopt : reading.directives.stated(&Settings::size);
    auto size = stated ? ImpliedSize{*stated, Origin::stated} : observed_size(reading.observed, painter);
    if (!size) size = size_from_host(reading, painter, arguments);
    // The kernel may be told nothing, or only a count, while the host makes its grid from the image that it loads.
    if (scene.own_launch && !arguments.takes_height && !arguments.width && scene.sizing != Sizing::square &&
        (!size || size->origin == Origin::guessed) && supply_image_size(reading, picture_of(painter), ours)) {
        size.reset();
        scene.sizing = Sizing::any;
    }

    if (!size && scene.own_launch && is_told_one_side(reading, painter, reading.values.with_open_names([&] {
            return allocated_bytes(reading, picture_of(painter));
        }))) {
        scene.sizing = Sizing::square;
    }
    if (scene.own_launch && scene.sizing == Sizing::square) ours.width = ours.height;
    if (size && !stated) {
        reading.note(size->origin, size->place, size->reason, Note::About::size);
    } else if (!size && scene.sizing != Sizing::fixed && scene.own_launch) {
        reading.found(painter.place, "The host learns the size as it runs, so any size will do.", Note::About::size);
    } else if (!size && scene.sizing == Sizing::fixed &&
               (scene.own_launch || !painter.kernel->body.mentions("gridDim"))) {
        reading.assume(painter.kernel->name, "Nothing gives the picture's size, so the default is used.",
                       Note::About::size);
    }
    scene.size = size ? size->size : ours;
    scene.size_origin = size ? size->origin : Origin::guessed;
    scene.size_is_default = !size && !reading.directives.stated(&Settings::size);
    if (!size && scene.sizing != Sizing::fixed) scene.size_origin = Origin::stated;
    if (scene.own_launch) supply_size(reading, painter);

    open.size = scene.sizing == Sizing::fixed && !reading.directives.stated(&Settings::size);
    open.sides_known = size && size->is_allocated;
    if (scene.own_launch) {
        const double bytes = evaluate(allocated_bytes(reading, picture_of(painter))).value_or(0);
        open.allocated_bytes = static_cast<std::size_t>(std::clamp(bytes, 0.0, 1e12));
    }
}

/// Whether the type leaves open more than the number of channels, which the player finds out.
bool has_several_readings(const Scene& scene, const Type& element) {
    if (element.bytes <= 1) return true;
    if (element.fields.empty() || !format_of(element)) return false;
    const Member& first = element.fields[0];
    if (first.scalar == Scalar::f32) return scene.format.channels > 1 || scene.own_launch;
    // Where no host code says otherwise, an `unsigned` is a colour by convention.
    return element.is_plain() && first.components == 1 &&
           (first.scalar == Scalar::i32 || (first.scalar == Scalar::u32 && scene.own_launch));
}

void read_format(const Reading& reading, const Call& painter, OpenQuestions& open) {
    Scene& scene = reading.scene;
    const Parameter& picture = picture_of(painter);
    if (const auto stated = reading.directives.stated(&Settings::format)) {
        scene.format = *stated;
        return;
    }
    const auto declared = format_of(picture.type);
    scene.format = declared.value_or(PixelFormat{});
    open.format = has_several_readings(scene, picture.type);
    const auto& seen = reading.observed.format;
    // The channels that a declaration leaves open are no news.
    if (seen && (!declared || seen->element != declared->element)) {
        scene.format = *seen;
        scene.format_origin = reading.observed.format_origin;
        const char* what = seen->element == Scalar::f32   ? "floats"
                           : seen->element == Scalar::i32 ? "numbers, not colours"
                           : seen->element == Scalar::u16 ? "two bytes for each channel"
                           : declared                     ? "a colour packed into each element"
                                                          : "bytes";
        scene.format.bgr = *seen == PixelFormat{} && starts_with_blue(reading, painter);
        reading.note(scene.format_origin, picture.declarator.name,
                     fmt::format("A trial run wrote {}, so the format of '{}' is {}.", what, picture.name,
                                 to_string(scene.format)),
                     Note::About::format);
    } else if (!declared) {
        scene.format_origin = Origin::guessed;
        reading.assume(
            picture.declarator.name,
            fmt::format("Nothing gives the format of '{}', so it is {}.", picture.name, to_string(scene.format)),
            Note::About::format);
    } else if (scene.format == PixelFormat{} && starts_with_blue(reading, painter)) {
        scene.format.bgr = true;
        scene.format_origin = Origin::read;
        reading.found(picture.declarator.name, "The file has blue in the first byte of a pixel.", Note::About::format);
    }
}

void read_order(const Reading& reading, const Call& painter, OpenQuestions& open) {
    Scene& scene = reading.scene;
    const Parameter& picture = picture_of(painter);
    const HostOutput host = scene.own_launch && !scene.uses_image ? read_host_output(reading, picture) : HostOutput{};
    const auto stated = reading.directives.column_major;
    // With no host code, rows are the convention, and a kernel that writes columns has made a mistake. An input image
    // is laid out in rows too.
    open.order =
        scene.own_launch && !stated && !host.column_major && !scene.uses_image && scene.size.width != scene.size.height;
    scene.column_major = stated.value_or(host.column_major.value_or(reading.observed.column_major));
    if (scene.column_major && !stated) {
        reading.note(host.column_major ? Origin::read : Origin::observed,
                     host.column_major ? host.place : picture.declarator.name,
                     fmt::format("{} '{}' a column at a time, so it is shown that way.",
                                 host.column_major ? "The host reads" : "A trial run wrote", picture.name),
                     Note::About::order);
    }
    if (host.bottom_up && !reading.directives.view_keys.contains("flip") && !reading.observed.vertex_height) {
        scene.view.flip = true;
        reading.found(host.place, "The host shows row 0 at the bottom, so the view is flipped.", Note::About::flip);
    }
}

/// What the host puts into the picture, with a run of equal pixels cut to one.
std::vector<std::byte> picture_start(const Reading& reading, const Parameter& picture) {
    for (const std::vector<Tokens>& arguments : reading.values.calls_of("cudaMemset")) {
        if (arguments.size() != 3 || reading.values.origin_of(arguments[0]) != host_variable(picture.buffer)) continue;
        const auto value = static_cast<std::uint8_t>(
            static_cast<int>(std::fmod(evaluate(reading.values.of(arguments[1])).value_or(0), 256)));
        if (value != 0) return {std::byte{value}};
    }
    std::vector<std::byte> bytes = host_contents(reading, picture);
    const std::size_t whole = reading.scene.size.area() * picture.type.bytes;
    if (std::ranges::all_of(bytes, [](std::byte byte) { return byte == std::byte{0}; })) return {};
    if (bytes.size() < whole) bytes.resize(whole);
    const auto period = static_cast<std::ptrdiff_t>(picture.type.bytes);
    if (std::equal(bytes.begin() + period, bytes.end(), bytes.begin())) bytes.resize(picture.type.bytes);
    return bytes;
}

void read_observed_colours(const Reading& reading, const Parameter& picture) {
    Scene& scene = reading.scene;
    const auto tell = [&](std::string_view what) {
        reading.note(Origin::observed, picture.declarator.name,
                     fmt::format("A trial run wrote {} to '{}', so it is shown that way.", what, picture.name),
                     Note::About::format);
    };
    if (reading.observed.planar.contains(Observed::picture) && !scene.in_place) {
        scene.planar = true;
        scene.format.channels = 3;
        tell("all the reds, then the greens, then the blues");
    }
    if (reading.observed.floats_to_255 && !std::exchange(scene.floats_to_255, true)) tell("colours from 0 to 255");
}

}  // namespace

OpenQuestions read_picture(const Reading& reading, const std::vector<Call>& calls, const Call& painter) {
    // Before `supply_size` gives the host's open variables a value.
    OpenQuestions open{.integers = possible_sides(reading, painter)};
    if (reading.scene.own_launch) supply_channels(reading);
    const auto before = std::pair(reading.values.bound, reading.scene.notes);
    read_size(reading, painter, default_size, open);
    // A program with a block for each row works for narrow pictures alone.
    const auto is_too_wide = [&](const Call& call) { return has_too_large_block(reading, call); };
    if (reading.scene.own_launch && reading.scene.size_is_default && std::ranges::any_of(calls, is_too_wide)) {
        std::tie(reading.values.bound, reading.scene.notes) = before;
        read_size(reading, painter, narrow_size, open);
    }
    if (reading.scene.own_launch) read_picture_margin(reading, picture_of(painter), open);
    read_format(reading, painter, open);
    return open;
}

void finish_picture(const Reading& reading, const std::vector<Call>& calls, const Call& painter, OpenQuestions& open) {
    Scene& scene = reading.scene;
    const Call& first = *std::ranges::find_if(calls, &Call::paints);
    open.in_place = (calls.size() == 1 || scene.own_launch) && read_in_place(reading, picture_of(first));
    open.channels = std::ranges::any_of(scene.buffers, [](const BufferSpec& it) {
        return it.use == BufferSpec::Use::image && it.element.members.size() == 1 &&
               it.element.members[0].components == 1;
    });
    for (const Call& call : calls) {
        for (const Parameter& parameter : call.parameters)
            open.channels = open.channels || parameter.held_at || !stepped_image(reading, parameter).empty();
    }
    // The trial's image is of one colour, so a filter's whole numbers tell nothing.
    if (scene.uses_image && picture_of(painter).type.bytes == sizeof(std::int32_t) && !is_real(scene.format.element))
        open.format = false;
    read_order(reading, painter, open);
    read_image_scale(reading);
    open.tables = stand_in_for_tables(reading, calls);
    open.unfilled = unfilled_arrays(reading, calls);
    read_observed_colours(reading, picture_of(painter));
    if (scene.own_launch && !scene.in_place) scene.picture_start = picture_start(reading, picture_of(painter));

    scene.vertex_height = reading.observed.vertex_height;
    if (scene.vertex_height) {
        if (!reading.directives.view_keys.contains("mode")) scene.view.mode = ViewMode::surface;
        reading.note(Origin::observed, picture_of(painter).declarator.name,
                     fmt::format("A trial run wrote the vertices of a mesh to '{}', so their .{} is shown as a height.",
                                 picture_of(painter).name, std::string_view("xyz").substr(*scene.vertex_height, 1)),
                     Note::About::format);
    }
    // A reduction or a smaller copy is told the size of its input, which its output does not share.
    if (scene.size_origin != Origin::guessed && open.allocated_bytes % scene.size.area() != 0) {
        reading.assume(picture_of(painter).declarator.name,
                       fmt::format("'{}' is taken to be {} pixels, although the host allocates {} bytes for it.",
                                   picture_of(painter).name, to_string(scene.size), open.allocated_bytes),
                       Note::About::buffer, picture_of(painter).name);
    }
    const Type& pixel = picture_of(painter).type;
    if (open.format && scene.own_launch && !reading.observed.format && pixel.is_plain() &&
        pixel.fields[0].scalar == Scalar::u32 && pixel.fields[0].components == 1) {
        reading.assume(picture_of(painter).declarator.name,
                       fmt::format("Nothing shows whether '{}' holds colours or numbers, so its format is {}.",
                                   picture_of(painter).name, to_string(scene.format)),
                       Note::About::format);
    }
    // A filter's one channel is a brightness, which false colours would hide.
    if (scene.uses_image && scene.format.channels <= 1 && !reading.directives.view_keys.contains("colormap"))
        scene.view.colormap = "gray";
}

void shrink_to_limit(const Reading& reading, const Call& painter) {
    constexpr int roomy_side = 2048;
    Scene& scene = reading.scene;
    const Size asked = scene.size;
    const int longer = std::max(asked.width, asked.height);
    if (longer <= max_picture_side || scene.sizing == Sizing::fixed || scene.size_origin != Origin::read) return;
    const int parts = (longer - 1) / roomy_side + 1;
    if (std::min(asked.width, asked.height) < parts * smallest_side) return;
    scene.size = {asked.width / parts, asked.height / parts};
    scene.size_origin = Origin::guessed;
    std::erase_if(scene.notes, [](const Note& note) { return note.about == Note::About::size; });
    reading.assume(painter.place,
                   fmt::format("The host asks for {}, but a side may be at most {}, so the size is {}.",
                               to_string(asked), max_picture_side, to_string(scene.size)),
                   Note::About::size);
}

}  // namespace wf::reader

#include "reader/kernel/pointers.hpp"

#include <fmt/format.h>

#include <utility>

#include "reader/arrays/buffers.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/margins.hpp"
#include "reader/kernel/roles.hpp"
#include "reader/kernel/textures.hpp"
#include "reader/stand_ins.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t most_listed_pixels = 256;

/// Whether it counts bytes by the size of a type other than the element.
bool has_other_sizeof(const Expression& bytes, std::size_t element) {
    return (bytes.label == "sizeof" && bytes.value != static_cast<double>(element) && bytes.operands.empty()) ||
           std::ranges::any_of(bytes.operands, [&](const Expression& part) { return has_other_sizeof(part, element); });
}

/// The channels that the host's allocation for a pointer implies; 0 if it implies none.
int allocated_channels(const Reading& reading, const Parameter& parameter) {
    if (parameter.argument.empty()) return 0;
    const double channels = evaluate(allocated_bytes(reading, parameter)).value_or(0) /
                            static_cast<double>(reading.scene.size.area() * parameter.type.bytes);
    return channels == 1 || channels == 3 || channels == 4 ? static_cast<int>(channels) : 0;
}

/// The same, unless it may only be generous, as with `sizeof(int)` for each byte. A trial run then tells.
int exact_channels(const Reading& reading, const Parameter& parameter) {
    const int channels = allocated_channels(reading, parameter);
    return channels > 1 && has_other_sizeof(allocated_bytes(reading, parameter), parameter.type.bytes) ? 0 : channels;
}

/// Whether the host takes back one number for each pixel, whatever room it has made.
bool is_copied_back_as_grey(const Reading& reading, const Parameter& picture) {
    const auto one_each = static_cast<double>(reading.scene.size.area() * picture.type.bytes);
    bool found = false;
    for (const std::vector<Tokens>& arguments : reading.values.calls_of("cudaMemcpy")) {
        if (arguments.size() != 4 || arguments[1].size() != 1 || !arguments[3].mentions("cudaMemcpyDeviceToHost") ||
            reading.values.origin_of(arguments[1]) != host_variable(picture.buffer) ||
            reading.outline.function_around(arguments[1].begin()) !=
                reading.outline.function_around(picture.argument.begin()))
            continue;
        if (evaluate(reading.values.of(arguments[2])) != one_each) return false;
        found = true;
    }
    // Where the kernel writes colours, such a copy is the mistake.
    return found && observed_channels(reading, picture) == 1;
}

bool decodes_images(const Reading& reading) {
    return reading.code.tokens().mentions("stbi_load") || reading.code.tokens().mentions("imread");
}

bool reads_files(const Reading& reading) {
    const Tokens all = reading.code.tokens();
    for (std::size_t at = 0; at < all.size() && reading.scene.own_launch; ++at) {
        // `main` may declare `argv[]`, or hand it to a library, and never look into it.
        const bool is_number = all[at - 2].text.starts_with("ato") || all[at - 2].text.starts_with("sto") ||
                               all[at - 2].text.starts_with("strto");
        if (all[at] == "argv" && all[at + 1] == "[" && !all[at + 2].is_any({"]", "0"}) && !is_number) return true;
    }
    return reading.scene.own_launch && opens_files(reading);
}

bool is_image(const Reading& reading, const std::vector<Call>& calls, const Parameter& parameter) {
    if (parameter.texture) {
        return image_format_of_texture(parameter) &&
               parameter.stated.role.value_or(ArgumentRole::image) == ArgumentRole::image &&
               !reading.directives.buffers.contains(parameter.name);
    }
    const auto format = format_of(parameter.type);
    if (parameter.stated.role)
        return parameter.stated.role == ArgumentRole::image && (format || parameter.stated.format);
    if (!format || reading.directives.buffers.contains(parameter.name)) return false;
    if (reading.observed.images.contains(parameter.buffer)) return true;
    const bool of_bytes = format->element == Scalar::u8 && parameter.type.fields[0].scalar == Scalar::u8;
    const bool filled = std::ranges::any_of(calls, [&](const Call& call) {
        return std::ranges::any_of(call.parameters, [&](const Parameter& other) {
            return other.buffer == parameter.buffer && other.written &&
                   !(names_input(other.name) && &other == &parameter);
        });
    });
    if (filled) return false;
    if (parameter.argument.empty()) return of_bytes ? names_image(parameter.name) : names_input(parameter.name);
    // The host would have loaded a picture into it.
    const bool like_input = of_bytes || names_input(parameter.name);
    if (!allocated_bytes(reading, parameter).known()) return like_input;
    return (allocated_channels(reading, parameter) != 0 || allocated_margin(reading, parameter)) &&
           (like_input || decodes_images(reading) || !copied_into(reading, parameter).empty());
}

void describe_image(const Reading& reading, const Parameter& parameter, BufferSpec& buffer) {
    buffer.use = BufferSpec::Use::image;
    buffer.format = parameter.stated.format ? *parameter.stated.format : *format_of(parameter.type);
    if (parameter.texture) buffer.format = *image_format_of_texture(parameter);
    if (const auto margin = parameter.texture ? std::nullopt : allocated_margin(reading, parameter)) {
        buffer.shape = {fmt::format("height + {}", margin->pixels), fmt::format("width + {}", margin->pixels)};
        buffer.shape_origin = Origin::read;
        if (buffer.format.channels == 0) buffer.format.channels = margin->channels;
    }
    if (buffer.format.channels != 0) return;
    if (reading.observed.planar.contains(parameter.buffer)) {
        buffer.planar = true;
        buffer.format.channels = 3;
        buffer.format_origin = Origin::observed;
        return;
    }
    buffer.format.channels = exact_channels(reading, parameter);
    buffer.format_origin = buffer.format.channels != 0 ? Origin::read : Origin::guessed;
    const int seen = observed_channels(reading, parameter);
    if (buffer.format.channels != 0 || seen == 0) return;
    buffer.format_origin = Origin::observed;
    // Where threads step through both alike, as with a thread for each byte, the image has the picture's channels.
    const auto pictures = reading.observed.channels.find(Observed::picture);
    if (pictures == reading.observed.channels.end() || pictures->second != seen) buffer.format.channels = seen;
}

/// The image that the host computes. Empty if that is unknown, or if it is large and all of one value.
std::vector<std::byte> computed_image(const Reading& reading, const Parameter& pointer) {
    const std::vector<Note> notes = reading.scene.notes;
    std::vector<std::byte> bytes = host_contents(reading, pointer);
    if (bytes.empty() && !opens_files(reading)) {
        const GuessedInputs guessed(reading);
        bytes = host_contents(reading, pointer);
    }
    const auto period = static_cast<std::ptrdiff_t>(std::min(pointer.type.bytes, bytes.size()));
    if (reading.scene.size.area() > most_listed_pixels &&
        std::equal(bytes.begin() + period, bytes.end(), bytes.begin())) {
        reading.scene.notes = notes;
        bytes.clear();
    }
    return bytes;
}

/// Says that the input image stands in for what the host gives the pointer, and returns how sure that is.
Origin note_stand_in(const Reading& reading, const Parameter& parameter) {
    // A whole program that opens no file makes its own input.
    const bool is_made = !reading.scene.size_is_default && !reading.values.calls_of("cudaMemcpy").empty() &&
                         std::ranges::any_of(reading.outline.named("main"), &Item::has_body);
    const Origin origin = reads_files(reading) || (names_image(parameter.name) && !is_made &&
                                                   !reading.observed.images.contains(parameter.buffer))
                              ? Origin::read
                              : Origin::guessed;
    if (std::ranges::count(reading.scene.buffers, parameter.buffer, &BufferSpec::name) == 0) {
        reading.note(origin, parameter.declarator.name,
                     fmt::format("The input image stands in for what {} into '{}'.",
                                 parameter.argument.empty() ? "a host would put" : "the host puts", parameter.name),
                     Note::About::image, parameter.name);
    }
    return origin;
}

}  // namespace

bool opens_files(const Reading& reading) {
    return decodes_images(reading) || std::ranges::any_of(reading.code.tokens(), [](const Token& token) {
               return token.is_any({"fread", "fscanf", "fgetc", "getc", "ifstream", "lodepng", "VideoCapture", "CImg"});
           });
}

Binding bind_pointer(const Reading& reading, const std::vector<Call>& calls, const Call& call,
                     const Parameter& parameter) {
    using Role = Binding::Role;
    Scene& scene = reading.scene;
    Binding binding{
        .name = parameter.name, .role = Role::buffer, .bytes = parameter.type.bytes, .buffer = parameter.buffer};
    if (!scene.has_picture) return binding;
    if (parameter.is_picture) {
        binding.role = Role::picture;
        if (scene.format.channels == 0) {
            scene.format.channels = is_copied_back_as_grey(reading, parameter) ? 1 : exact_channels(reading, parameter);
            if (scene.format.channels != 0) scene.format_origin = std::min(scene.format_origin, Origin::read);
        }
        return binding;
    }

    BufferSpec buffer = plain_buffer(parameter);
    // Where `next` is a whole program's picture, `previous` is what its host made it.
    const bool paints_state = scene.own_launch && std::ranges::any_of(call.parameters, [](const Parameter& it) {
                                  return it.is_picture && state_name(it.name);
                              });
    if (const auto state = state_of(parameter);
        state && !parameter.texture && (!paints_state || parameter.stated.role)) {
        binding.role = state->is_next ? Role::next : Role::previous;
        buffer.use = BufferSpec::Use::state;
        binding.buffer = buffer.array_name = buffer.name = "state" + state->pair;
        scene.stateful = scene.uses_time = true;
    } else if (is_image(reading, calls, parameter)) {
        binding.role = Role::image;
        const bool stands_in = !parameter.argument.empty() || reading.observed.images.contains(parameter.buffer) ||
                               (parameter.texture && parameter.name != "input");
        const bool is_new = std::ranges::count(scene.buffers, parameter.buffer, &BufferSpec::name) == 0;
        if (stands_in && !parameter.stated.role) {
            if (is_new && !parameter.texture) buffer.contents.table = computed_image(reading, parameter);
            if (buffer.contents.table.empty()) {
                binding.origin = note_stand_in(reading, parameter);
            } else {
                buffer.contents.kind = Contents::Kind::table;
            }
        }
        describe_image(reading, parameter, buffer);
        scene.uses_image = true;
    }
    add_buffer(reading, calls, parameter, std::move(buffer));
    return binding;
}

bool read_in_place(const Reading& reading, const Parameter& picture) {
    Scene& scene = reading.scene;
    const bool is_unseen = picture.argument.empty() || !allocated_bytes(reading, picture).known();
    const bool loaded = !copied_into(reading, picture).empty() || (is_unseen && names_image(picture.name));
    if (scene.uses_image || scene.uses_time || scene.uses_mouse || !loaded || scene.format.element != Scalar::u8)
        return false;
    if (!decodes_images(reading) && picture.written && !reading.observed.reads_picture) return true;
    scene.in_place = scene.uses_image = true;
    const Origin origin = decodes_images(reading)          ? Origin::read
                          : reading.observed.reads_picture ? Origin::observed
                                                           : Origin::guessed;
    reading.note(origin, picture.declarator.name,
                 fmt::format("The kernel filters '{}' in place, so it starts as the input image.", picture.name),
                 Note::About::image, picture.name);
    return false;
}

void read_image_scale(const Reading& reading) {
    Scene& scene = reading.scene;
    const auto image = std::ranges::find_if(scene.buffers, [](const BufferSpec& it) {
        return it.use == BufferSpec::Use::image && it.format.element == Scalar::f32;
    });
    if (image == scene.buffers.end() || !image->contents.table.empty() || !reads_files(reading)) return;
    const Tokens all = reading.code.tokens();
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (all[at].is_any({"stbi_loadf", "sdkLoadPGM", "wbImport", "normalize", "cudaReadModeNormalizedFloat"}))
            return;
        const bool divides = all[at].is_any({"/", "/="}) && parse_literal(all[at + 1].text).value == 255;
        const Item* item = divides ? reading.outline.around(&all[at]) : nullptr;
        if (item != nullptr && !item->on_device) return;
    }
    scene.floats_to_255 = true;
    reading.assume(
        {.line = image->line},
        fmt::format("The host is not seen to divide by 255, so the floats of '{}' span 0..255.", image->array_name),
        Note::About::image, image->array_name);
}

int observed_channels(const Reading& reading, const Parameter& pointer) {
    const auto seen = reading.observed.channels.find(pointer.is_picture ? Observed::picture : pointer.buffer);
    return seen == reading.observed.channels.end() ? 0 : seen->second;
}

std::string stepped_image(const Reading& reading, const Parameter& parameter) {
    if (parameter.type.pointers > 0 || parameter.argument.empty()) return {};
    const std::string source = reading.values.open_name(parameter.argument);
    return source.ends_with(".step") ? source : "";
}

}  // namespace wf::reader

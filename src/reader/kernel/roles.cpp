#include "reader/kernel/roles.hpp"

#include <array>

#include "core/text.hpp"

namespace wf::reader {
namespace {

/// `d_imageWidth` and `IMAGE_WIDTH` both become `width`.
std::string plain_name(std::string_view name) {
    std::string plain = lowercase(name.substr(name.rfind('.') + 1));
    for (const std::string_view prefix : {"d_", "dev_", "device_", "g_", "c_", "m_"}) {
        if (plain.starts_with(prefix)) plain.erase(0, prefix.size());
    }
    if (plain.ends_with("_d")) plain.resize(plain.size() - 2);
    std::erase(plain, '_');
    for (const std::string_view noun : {"image", "img", "screen", "window", "canvas", "picture"}) {
        if (plain.size() > noun.size() && plain.starts_with(noun)) plain.erase(0, noun.size());
        if (plain.size() > noun.size() && plain.ends_with(noun)) plain.resize(plain.size() - noun.size());
    }
    return plain;
}

}  // namespace

Meaning meaning_of(std::string_view name, const Member& field) {
    const std::string plain = plain_name(name);
    const Token word{.text = plain};
    if (field.components == 2 && word.is_any({"mouse", "pos", "mousepos"})) return Meaning::mouse;
    if (field.components == 2 && word.is_any({"size", "dim", "dims", "resolution", "res", "image", "screen", "window"}))
        return Meaning::extent;
    if (field.components != 1 || field.scalar == Scalar::boolean) return Meaning::none;
    if (word.is_any({"width", "w", "iwidth", "nwidth"})) return Meaning::width;
    if (word.is_any({"height", "h", "iheight", "nheight"})) return Meaning::height;
    // As floats, the other names are more often coordinates or lengths.
    if (is_real(field.scalar)) return word.is_any({"t", "time", "seconds"}) ? Meaning::seconds : Meaning::none;
    if (word.is_any(
            {"cols", "nx", "maxx", "numcols", "ncols", "columns", "dimx", "xdim", "sizex", "xsize", "resx", "xres"}))
        return Meaning::width;
    if (word.is_any({"rows", "ny", "maxy", "numrows", "nrows", "dimy", "ydim", "sizey", "ysize", "resy", "yres"}))
        return Meaning::height;
    if (word.is_any({"size", "dim", "side"})) return Meaning::side;
    if (word.is_any({"n", "numpixels", "npixels", "pixelcount", "totalpixels"})) return Meaning::count;
    if (word == "pitch") return Meaning::pitch;
    return word.is_any({"ticks", "tick", "time", "frame"}) ? Meaning::ticks : Meaning::none;
}

Meaning meaning_of(std::string_view name) {
    // `kWidth` is how some styles spell a constant, whereas a parameter `kW` or `kSize` is a filter's.
    if (name.starts_with('k') && (name.ends_with("Width") || name.ends_with("Height"))) name.remove_prefix(1);
    return meaning_of(name, Member{});
}

bool is_side_name(std::string_view name) {
    const Meaning meaning = meaning_of(name);
    return meaning == Meaning::width || meaning == Meaning::height || meaning == Meaning::side;
}

bool names_channels(std::string_view name) {
    const std::string plain = plain_name(name);
    return Token{.text = plain}.is_any(
        {"channels", "numchannels", "nchannels", "nrchannels", "ch", "comp", "components"});
}

bool names_input(std::string_view name) {
    // In `src.data`, it is the struct's name that tells.
    const std::string plain = plain_name(name.substr(0, name.find('.')));
    return Token{.text = plain}.is_any({"input", "in", "src", "source", "pin", "idata"});
}

bool names_image(std::string_view name) {
    const std::string lower = lowercase(name);
    return names_input(name) ||
           std::ranges::any_of(std::array{"image", "img", "rgb", "pixels", "input", "src", "data"},
                               [&](const char* part) { return lower.find(part) != std::string::npos; });
}

std::optional<StateName> state_name(std::string_view name) {
    for (const std::string_view word : {"previous", "prev", "next"}) {
        if (name.starts_with(word) && (name.size() == word.size() || name[word.size()] == '_')) {
            return StateName{word == "next", std::string(name.substr(word.size()))};
        }
    }
    return std::nullopt;
}

std::optional<StateName> state_of(const Parameter& pointer) {
    auto named = state_name(pointer.name);
    const auto role = pointer.stated.role;
    if (!role) return named;
    if (role != ArgumentRole::previous && role != ArgumentRole::next) return std::nullopt;
    return StateName{role == ArgumentRole::next, named ? named->pair : ""};
}

std::optional<PixelFormat> format_of(const Type& element) {
    if (element.fields.empty() || element.holds_pointer) return std::nullopt;
    const Scalar scalar = element.fields[0].scalar;
    if (std::ranges::any_of(element.fields, [&](const Member& field) { return field.scalar != scalar; }))
        return std::nullopt;
    const auto channels = static_cast<int>(element.bytes / bytes_of(scalar));
    if (channels != 1 && channels != 3 && channels != 4) return std::nullopt;
    if (scalar == Scalar::u32 && channels == 1) return PixelFormat{Scalar::u8, 4};

    PixelFormat format{.channels = channels == 1 ? 0 : channels};
    format.bgr = channels > 1 && lowercase(element.fields[0].path).starts_with(".b");
    if (scalar <= Scalar::u8) return format;
    format.element = scalar == Scalar::u32 ? Scalar::i32 : scalar;
    return format;
}

bool is_usual_for_pictures(const Type& element) {
    const auto format = format_of(element);
    return format && (format->element_bytes() == 1 || format->element_bytes() == 4);
}

}  // namespace wf::reader

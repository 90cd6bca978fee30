#include "reader/kernel/host_output.hpp"

#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "reader/cuda/device_code.hpp"

namespace wf::reader {
namespace {

/// A `for` loop that counts one variable up or down.
struct CountingLoop {
    std::string counter;
    bool descends = false;
    Tokens body;
};

std::optional<CountingLoop> counting_loop_at(Tokens tokens, std::size_t at) {
    if (tokens[at] != "for") return std::nullopt;
    const Tokens head = tokens.inside(at + 1);
    const std::size_t equals = head.find("=");
    if (equals >= head.find(";")) return std::nullopt;
    std::size_t end = tokens.after(at + 1);
    while (tokens[end].is_any({"for", "if"})) end = tokens.after(end + 1);
    end = tokens[end] == "{" ? tokens.after(end) : tokens.find(";", end);
    return CountingLoop{std::string(head[equals - 1].text), head.mentions("--") || head.mentions("-="),
                        tokens.slice(tokens.after(at + 1), end)};
}

/// The picture's pointer, and the host's arrays that it is copied to.
std::set<std::string_view> names_of_picture(const Reading& reading, const Parameter& picture) {
    std::set<std::string_view> names{host_variable(picture.buffer)};
    for (const char* copier : {"cudaMemcpy", "cudaMemcpyAsync"}) {
        for (const std::vector<Tokens>& arguments : reading.values.calls_of(copier)) {
            if (arguments.size() > 2 && reading.values.origin_of(arguments[1]) == host_variable(picture.buffer))
                names.insert(reading.values.origin_of(arguments[0]));
        }
    }
    return names;
}

/// How much the subscript grows with each turn of the two loops.
struct Strides {
    double outer = 0;
    double inner = 0;
};

std::optional<Strides> strides_of(const Reading& reading, Tokens subscript, const CountingLoop& outer,
                                  const CountingLoop& inner) {
    const auto before = reading.values.bound;
    reading.values.bound[outer.counter] = Expression::variable("outer");
    reading.values.bound[inner.counter] = Expression::variable("inner");
    const Expression index = reading.values.of(subscript);
    reading.values.bound = before;
    const auto at = [&](double turns, double inner_turns) {
        const NamedNumbers numbers{{"outer", turns}, {"inner", inner_turns}};
        return evaluate(index, {.numbers = &numbers});
    };
    const auto start = at(0, 0);
    const auto down = at(1, 0);
    const auto along = at(0, 1);
    if (!start || !down || !along || down == start || along == start) return std::nullopt;
    return Strides{(*down - *start) * (outer.descends ? -1 : 1), (*along - *start) * (inner.descends ? -1 : 1)};
}

bool writes_to_stream(Tokens body) {
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (body[at].is_any({"printf", "fprintf", "putchar", "fputc", "putc", "fwrite", "cout"})) return true;
        if (body[at] == "." && body[at + 1].is_any({"write", "put"})) return true;
        // A statement that starts with a shift is no arithmetic.
        if (body[at + 1] == "<<" && body[at].is_name() && (at == 0 || body[at - 1].is_any({";", "{", "}"})))
            return true;
    }
    return false;
}

std::optional<HostOutput> output_of_loops(const Reading& reading, const std::set<std::string_view>& names,
                                          const CountingLoop& outer, const CountingLoop& inner) {
    const Tokens body = inner.body;
    const Size size = reading.scene.size;
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (!body[at].is_name() || body[at + 1] != "[" || body[body.after(at + 1)] == "=") continue;
        if (!names.contains(reading.values.origin_of(body.slice(at, at + 1)))) continue;
        const auto strides = strides_of(reading, body.inside(at + 1), outer, inner);
        if (!strides) continue;
        const double ratio = std::abs(strides->outer / strides->inner);
        const bool by_rows = ratio == size.width;
        const bool by_columns = std::abs(strides->inner / strides->outer) == size.height;
        // A stream takes the top row first. Other loops may visit the pixels in any order, and show only the stride.
        if (writes_to_stream(body) && (by_rows || by_columns))
            return HostOutput{by_columns, strides->outer < 0, body[at]};
        if (size.width != size.height && (by_columns || ratio == size.height)) return HostOutput{true, false, body[at]};
        if (by_rows || std::abs(strides->inner / strides->outer) == size.width)
            return HostOutput{false, false, body[at]};
    }
    return std::nullopt;
}

HostOutput output_of_any_loops(const Reading& reading, const std::set<std::string_view>& names) {
    constexpr int most_loops = 200;
    int loops = 0;
    HostOutput found;
    for (const Item& function : reading.outline.items()) {
        if (function.kind != Item::Kind::function || function.on_device) continue;
        for (std::size_t at = 0; at < function.body.size() && loops < most_loops; ++at) {
            const auto outer = counting_loop_at(function.body, at);
            for (std::size_t within = 0; outer && within < outer->body.size() && loops < most_loops; ++within) {
                const auto inner = counting_loop_at(outer->body, within);
                if (!inner) continue;
                ++loops;
                const auto output = output_of_loops(reading, names, *outer, *inner);
                if (output && writes_to_stream(inner->body)) return *output;
                found = output.value_or(found);
            }
        }
    }
    return found;
}

/// A library function that takes a whole picture in rows.
struct RowWriter {
    const char* name;
    std::size_t width_argument;
    bool bottom_up;
};

constexpr RowWriter row_writers[] = {{"stbi_write_png", 1, false},
                                     {"stbi_write_jpg", 1, false},
                                     {"stbi_write_bmp", 1, false},
                                     {"stbi_write_tga", 1, false},
                                     {"glDrawPixels", 0, true}};

}  // namespace

HostOutput read_host_output(const Reading& reading, const Parameter& picture) {
    HostOutput output = output_of_any_loops(reading, names_of_picture(reading, picture));
    for (const RowWriter& writer : row_writers) {
        for (const std::vector<Tokens>& arguments : reading.values.calls_of(writer.name)) {
            if (output.column_major || arguments.size() <= writer.width_argument) continue;
            const Tokens width = arguments[writer.width_argument];
            if (evaluate(reading.values.of(width)) == reading.scene.size.width)
                output = {false, writer.bottom_up, width[0]};
        }
    }
    for (const std::vector<Tokens>& arguments : reading.values.calls_of("stbi_flip_vertically_on_write")) {
        if (arguments.size() != 1 || evaluate(reading.values.of(arguments[0])).value_or(0) == 0) continue;
        output.bottom_up = true;
        output.place = arguments[0][0];
    }
    return output;
}

bool starts_with_blue(const Reading& reading, const Call& painter) {
    if (!reading.scene.own_launch) return false;
    // SDL names the bytes of a 32-bit word from the highest.
    const auto says_so = [](const Token& token) {
        return token.is_any({"GL_BGRA", "GL_BGRA_EXT", "SDL_PIXELFORMAT_ARGB8888", "SDL_PIXELFORMAT_RGB888",
                             "SDL_PIXELFORMAT_XRGB8888", "SDL_PIXELFORMAT_BGRA32", "XPutImage"});
    };
    const auto packs_red_third = [](const Item* item) {
        const Tokens body = item->body;
        for (std::size_t at = 0; at < body.size(); ++at) {
            const std::size_t shift = body[at + 1] == ")" ? at + 2 : at + 1;
            if (body[at].is_any({"r", "R", "red"}) && body[shift] == "<<" && body[shift + 1] == "16") return true;
        }
        return false;
    };
    return std::ranges::any_of(reading.code.tokens(), says_so) ||
           std::ranges::any_of(reached_from(reading.outline, {painter.kernel}), packs_red_third);
}

}  // namespace wf::reader

#include "reader/arrays/open_shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <tuple>
#include <utility>

#include "reader/arrays/buffers.hpp"
#include "reader/kernel/meanings.hpp"
#include "reader/kernel/uses.hpp"

namespace wf::reader {
namespace {

/// The first output; else, in its place, the first that is written, and one whose shape is known before any other.
std::size_t choose_first_output(const std::vector<BufferSpec>& buffers) {
    const auto best = std::ranges::max_element(
        buffers, {}, [](const BufferSpec& it) { return std::tuple(it.output, !it.shape.empty(), it.written); });
    return static_cast<std::size_t>(best - buffers.begin());
}

/// The shape where no array has one: what the kernel's size arguments suggest, else one block's worth.
std::vector<std::string> shape_from_arguments(const Reading& reading, const Call& main) {
    std::map<Meaning, std::string> lengths;
    for (const Parameter& parameter : main.parameters) {
        if (parameter.type.pointers > 0 || !parameter.type.is_plain() || is_real(parameter.type.fields[0].scalar))
            continue;
        const Meaning meaning = meaning_of(parameter.name, parameter.type.fields[0]);
        const auto set = reading.directives.values.find(parameter.name);
        if (set != reading.directives.values.end() && !parse_expression(set->second).has_variables()) {
            lengths.emplace(meaning == Meaning::side ? Meaning::count : meaning, parameter.name);
        } else if (meaning == Meaning::width || meaning == Meaning::height) {
            lengths.emplace(meaning, meaning == Meaning::width ? "width" : "height");
        }
    }
    if (lengths.contains(Meaning::width) && lengths.contains(Meaning::height))
        return {lengths[Meaning::height], lengths[Meaning::width]};
    if (lengths.contains(Meaning::count)) return {lengths[Meaning::count]};
    if (reading.directives.stated(&Settings::size)) return BufferSpec::per_pixel();
    return {"256"};
}

void fill_open_shapes(const Reading& reading, const Call& main) {
    Scene& scene = reading.scene;
    scene.first_output = choose_first_output(scene.buffers);
    const BufferSpec* model = &scene.buffers[scene.first_output];
    if (model->shape.empty()) {
        const auto shaped = std::ranges::find_if(scene.buffers, [](const BufferSpec& it) { return !it.shape.empty(); });
        model = shaped == scene.buffers.end() ? nullptr : &*shaped;
    }
    const std::vector<std::string> shape = model != nullptr ? model->shape : shape_from_arguments(reading, main);
    for (BufferSpec& buffer : scene.buffers) {
        if (!buffer.shape.empty()) continue;
        buffer.shape = shape;
        buffer.shape_origin = Origin::guessed;
        reading.assume(
            {.line = buffer.line},
            fmt::format("Nothing gives the shape of '{}', so it is [{}]{}.", buffer.array_name, fmt::join(shape, "]["),
                        model != nullptr ? fmt::format(", like that of '{}'", model->array_name) : ""),
            Note::About::buffer, buffer.array_name);
    }
}

bool follows_size(const Reading& reading, const BufferSpec& buffer) {
    return std::ranges::any_of(buffer.shape, [&](const std::string& extent) {
        return std::ranges::any_of(variables_in(parse_expression(extent)), [&](const std::string& name) {
            return (name == "width" || name == "height") && !reading.directives.values.contains(name);
        });
    });
}

}  // namespace

void read_arrays(const Reading& reading, const std::vector<Call>& calls, const Call& main) {
    Scene& scene = reading.scene;
    // No number of the host's is then mistaken for a side.
    scene.size = {1, 1};
    scene.sizing = Sizing::fixed;
    for (const Call& call : calls) {
        for (const Parameter& parameter : call.parameters) {
            if (parameter.type.pointers > 0) add_buffer(reading, calls, parameter, plain_buffer(parameter));
        }
    }
    if (!scene.buffers.empty()) {
        fill_open_shapes(reading, main);
        scene.size_origin = scene.buffers[scene.first_output].shape_origin;
    }
    const auto stated = reading.directives.stated(&Settings::size);
    if (!stated && (scene.buffers.empty() || !follows_size(reading, scene.buffers[scene.first_output]))) return;
    const auto passed = scene.own_launch ? size_arguments(reading, main).size() : std::nullopt;
    scene.sizing = Sizing::any;
    scene.size = stated.value_or(passed.value_or(default_size));
    scene.size_origin = passed && !stated ? Origin::read : Origin::stated;
}

std::optional<std::size_t> covered_array(const Scene& scene, const Call& call) {
    if (scene.buffers.empty()) return std::nullopt;
    for (std::size_t index = 0; index < scene.buffers.size(); ++index) {
        const BufferSpec& buffer = scene.buffers[index];
        if (buffer.output && std::ranges::count(call.parameters, buffer.name, &Parameter::buffer) > 0) return index;
    }
    return scene.first_output;
}

void follow_shape(const Reading& reading, const Call& call, const Parameter& parameter, Meaning meaning, Binding part,
                  Binding& whole) {
    const BufferSpec& array = reading.scene.buffers[covered_array(reading.scene, call).value()];
    const std::vector<std::string>& shape = array.shape;
    const std::string rows = shape.size() > 1 ? shape[shape.size() - 2] : "1";
    part.role = Binding::Role::expression;
    part.origin = Origin::guessed;
    part.expression = shape.back();
    std::string_view words = "the length of a row of";
    if (meaning == Meaning::count) {
        part.expression = fmt::format("int({})", fmt::join(shape, ") * int("));
        words = "the number of elements of";
    } else if (meaning == Meaning::height) {
        part.expression = rows;
        words = "the number of rows of";
    } else if (meaning == Meaning::pitch) {
        part.expression = fmt::format("int({}) * {}", shape.back(), array.element.bytes);
        words = "the bytes in a row of";
    } else if (meaning == Meaning::extent) {
        whole.members.push_back(part);
        part.expression = rows;
        part.offset += part.bytes;
        words = "the columns and rows of";
    }
    if (is_used(reading.outline, call.kernel->body, parameter.name)) {
        reading.assume(parameter.declarator.name,
                       fmt::format("'{}' is taken to be {} '{}'.", part.name, words, array.array_name),
                       Note::About::value, part.name);
    }
    whole.members.push_back(std::move(part));
}

}  // namespace wf::reader

#include "reader/kernel/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reader/controls.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/roles.hpp"
#include "reader/stand_ins.hpp"

namespace wf::reader {
namespace {

bool is_guessed(const Scene& scene, const BufferSpec& buffer, Note::About about) {
    return std::ranges::any_of(scene.notes, [&](const Note& note) {
        return note.origin == Origin::guessed && note.about == about && note.name == buffer.array_name;
    });
}

/// The number that a pointer points to, if the host copies in one variable that it knows.
Expression copied_number(const Reading& reading, const Parameter& pointer, Tokens source) {
    if (!pointer.type.is_plain() || pointer.type.fields[0].components != 1) return {};
    if (source[source.size() - 2] == "&") return reading.values.of(source.slice(source.size() - 1));
    const Item* function = reading.outline.function_around(source.begin());
    const Tokens body = function == nullptr || source.size() != 1 ? Tokens() : function->body;
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (body[at] != source[0].text || body[at + 1] != "=" || body[at + 2] != "&" || body[at + 4] != ";") continue;
        return reading.values.named(std::string(body[at + 3].text), source.begin());
    }
    return {};
}

bool is_one_struct(const Reading& reading, const Parameter& pointer) {
    return !pointer.type.is_plain() && !pointer.type.fields.empty() &&
           pointer.type.fields.size() <= max_argument_fields &&
           evaluate(allocated_bytes(reading, pointer)) == static_cast<double>(pointer.type.bytes);
}

/// A struct of settings, member by member, with a guess for each that the host learns as it runs.
std::vector<std::byte> copied_struct(const Reading& reading, const Parameter& pointer, Tokens copied) {
    Scene& scene = reading.scene;
    std::vector<std::byte> bytes(pointer.type.bytes);
    const ValueSource source = host_source(reading, copied.slice(copied.size() - 1), pointer.type);
    std::vector<std::string> guesses;
    for (const Member& field : pointer.type.fields) {
        const Expression given = source(field);
        std::vector<std::optional<double>> numbers = evaluate_all(given);
        numbers.resize(static_cast<std::size_t>(field.components));
        const Meaning meaning = is_real(field.scalar) ? Meaning::none : meaning_of(field.path, field);
        const double guess = meaning == Meaning::width    ? scene.size.width
                             : meaning == Meaning::height ? scene.size.height
                                                          : guess_for(field.path, field.scalar);
        if (!numbers[0]) guesses.push_back(fmt::format("{} = {}", field.path.substr(1), guess));
        for (std::size_t part = 0; part < numbers.size(); ++part)
            store(field.scalar, numbers[part].value_or(guess), &bytes[field.offset + part * bytes_of(field.scalar)]);
        // A table cannot follow the size.
        if (meaning != Meaning::width && meaning != Meaning::height) continue;
        scene.size_is_default = false;
        scene.sizing = Sizing::fixed;
    }
    if (!guesses.empty()) {
        reading.assume(pointer.declarator.name,
                       fmt::format("Host code is not run, so '{}' has {}.", pointer.name, fmt::join(guesses, ", ")),
                       Note::About::contents, pointer.name);
    }
    return bytes;
}

void fill_table(const Reading& reading, const Parameter& pointer, BufferSpec& buffer) {
    Scene& scene = reading.scene;
    const Tokens copied = copied_into(reading, pointer);
    const auto forget = [&] {
        std::erase_if(scene.notes, [&](const Note& note) {
            return note.about == Note::About::contents && note.name == buffer.array_name;
        });
    };
    const Expression given = copied_number(reading, pointer, copied);
    if (const auto number = evaluate(given)) {
        forget();
        buffer.contents = {.kind = Contents::Kind::table, .table = std::vector<std::byte>(pointer.type.bytes)};
        store(pointer.type.fields[0].scalar, *number, buffer.contents.table.data());
        // A table cannot follow the size of a photo.
        if (in_terms_of_size(given, scene.size).has_variables()) {
            scene.size_is_default = false;
            scene.sizing = Sizing::fixed;
        }
        return;
    }
    if (is_one_struct(reading, pointer) && copied.back().is_name()) {
        forget();
        buffer.contents = {.kind = Contents::Kind::table, .table = copied_struct(reading, pointer, copied)};
        return;
    }
    HostTable table{buffer.array_name, pointer.type, copied.empty() ? pointer.argument : copied};
    {
        const GuessedInputs guessed(reading);
        table.bytes = allocated_bytes(reading, pointer);
    }
    if (const auto seen = reading.observed.table_lengths.find(buffer.name);
        seen != reading.observed.table_lengths.end())
        table.bytes = Expression::number(static_cast<double>(seen->second * pointer.type.bytes));
    const std::vector<Note> notes = scene.notes;
    forget();
    StandIn stand_in = stand_in_for(reading, table);
    if (stand_in.bytes.empty()) {
        scene.notes = notes;
        return;
    }
    buffer.contents = {.kind = Contents::Kind::table, .table = std::move(stand_in.bytes)};
    if (stand_in.what.empty()) return;
    reading.assume(
        pointer.declarator.name,
        fmt::format("{}, so '{}' starts as {}.", pointer.argument.empty() ? "Nothing fills it" : "Host code is not run",
                    pointer.name, stand_in.what),
        Note::About::contents, buffer.array_name);
}

}  // namespace

std::vector<std::string> stand_in_for_tables(const Reading& reading, const std::vector<Call>& calls) {
    std::vector<std::string> open;
    for (BufferSpec& buffer : reading.scene.buffers) {
        const bool has_no_host = !reading.scene.own_launch && reading.scene.uses_image;
        const bool is_open =
            is_guessed(reading.scene, buffer, has_no_host ? Note::About::buffer : Note::About::contents);
        if (!is_open || buffer.contents.kind != Contents::Kind::zeros || buffer.written ||
            buffer.use != BufferSpec::Use::scratch)
            continue;
        for (const Call& call : calls) {
            const auto pointer = std::ranges::find(call.parameters, buffer.name, &Parameter::buffer);
            if (pointer == call.parameters.end()) continue;
            fill_table(reading, *pointer, buffer);
            if (reading.scene.uses_image && pointer->type.is_plain() && is_real(pointer->type.fields[0].scalar))
                open.push_back(buffer.name);
            break;
        }
    }
    return open;
}

std::vector<std::string> unfilled_arrays(const Reading& reading, const std::vector<Call>& calls) {
    const Scene& scene = reading.scene;
    std::vector<std::string> names;
    for (const Call& call : calls) {
        for (const Parameter& pointer : call.parameters) {
            const auto buffer = std::ranges::find(scene.buffers, pointer.buffer, &BufferSpec::name);
            if (buffer == scene.buffers.end() || buffer->use != BufferSpec::Use::scratch || pointer.stated.role ||
                pointer.texture || buffer->contents.kind != Contents::Kind::zeros || !format_of(pointer.type) ||
                reading.directives.buffers.contains(pointer.name))
                continue;
            // With no host code, zeros are the convention, unless that leaves a filter with nothing to filter.
            const bool is_open = scene.own_launch ? is_guessed(scene, *buffer, Note::About::contents)
                                                  : !scene.uses_image && !buffer->written;
            if (is_open) names.push_back(buffer->name);
        }
    }
    return names;
}

}  // namespace wf::reader

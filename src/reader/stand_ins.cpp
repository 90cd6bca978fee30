#include "reader/stand_ins.hpp"

#include "core/text.hpp"
#include "reader/host/filled_array.hpp"
#include "reader/kernel/roles.hpp"

namespace wf::reader {
namespace {

constexpr double most_weights = 10'000;
constexpr double fewest_colours = 8;
constexpr double most_colours = 200'000;

std::vector<std::byte> equal_weights(Scalar scalar, std::size_t count) {
    std::vector<std::byte> bytes(count * bytes_of(scalar));
    for (std::size_t index = 0; index < count; ++index)
        store(scalar, 1.0 / static_cast<double>(count), &bytes[index * bytes_of(scalar)]);
    return bytes;
}

std::vector<std::byte> grey_ramp(std::size_t element_bytes, std::size_t count) {
    std::vector<std::byte> bytes(count * element_bytes);
    for (std::size_t index = 0; index < bytes.size(); ++index)
        bytes[index] = static_cast<std::byte>(index / element_bytes * 255 / (count - 1));
    return bytes;
}

}  // namespace

double guess_for(std::string_view name, Scalar scalar) {
    const std::string lower = lowercase(name);
    const auto has = [&](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(parts, [&](std::string_view part) { return lower.find(part) != std::string::npos; });
    };
    if (scalar == Scalar::boolean) return 0;
    if (is_real(scalar)) return has({"min"}) ? -1 : has({"offset", "cent"}) ? 0 : 1;
    if (has({"thresh"})) return has({"low", "min"}) ? 50 : 100;
    if (has({"channel", "filter", "kernel", "mask", "windowsize", "window_size"})) return 3;
    return has({"iter", "dwell", "steps"}) ? 100 : 1;
}

GuessedInputs::GuessedInputs(const Reading& reading) : values_(reading.values) {
    values_.stand_in = [&values = values_, size = reading.scene.size](const std::string& path) {
        const std::string name = path.substr(path.rfind('.') + 1);
        const Tokens type = values.declared_type(name);
        const bool real = type.mentions("float") || type.mentions("double");
        const Meaning meaning = real ? Meaning::none : meaning_of(name);
        if (meaning == Meaning::width) return Expression::number(size.width);
        if (meaning == Meaning::height) return Expression::number(size.height);
        return Expression::number(guess_for(name, real ? Scalar::f64 : Scalar::i32), !real);
    };
}

StandIn stand_in_for(const Reading& reading, const HostTable& table) {
    const auto format = format_of(table.element);
    {
        const GuessedInputs guessed(reading);
        std::vector<std::byte> bytes = filled_array(reading, table.source, table.element, table.name);
        if (!bytes.empty()) return {std::move(bytes)};
    }
    if (!format) return {};
    const double count = evaluate(table.bytes).value_or(0) / static_cast<double>(table.element.bytes);
    const bool is_filter = reading.scene.uses_image;
    if (is_filter && is_real(format->element) && format->channels == 0 && count >= 1 && count <= most_weights)
        return {equal_weights(format->element, static_cast<std::size_t>(count)), "equal weights"};
    if (!is_filter && format->element == Scalar::u8 && count >= fewest_colours && count <= most_colours)
        return {grey_ramp(table.element.bytes, static_cast<std::size_t>(count)), "a grey ramp"};
    return {};
}

}  // namespace wf::reader

#include "ptx/printf.hpp"

#include <fmt/format.h>
#include <fmt/printf.h>

#include <algorithm>

#include "core/text.hpp"

namespace wf::ptx {
namespace {

constexpr int max_field_width = 512;

std::string_view take_any_of(std::string_view& text, std::string_view characters) {
    const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(taken.size());
    return taken;
}

/// A width or a precision, capped so that a format cannot ask for any amount of memory.
std::string take_amount(std::string_view& format, PrintArguments& arguments) {
    const std::string_view written = take_any_of(format, format.starts_with('*') ? "*" : "0123456789");
    if (written.empty()) return {};
    const int amount = written == "*" ? arguments.next<int>() : to_number<int>(written).value_or(max_field_width);
    return std::to_string(std::clamp(amount, -max_field_width, max_field_width));
}

/// Takes what follows a `%` from `format`. A conversion that makes no sense is printed as it stands.
std::string take_conversion(std::string_view& format, PrintArguments& arguments) {
    const std::string_view whole = format;
    std::string spec = "%" + std::string(take_any_of(format, "-+ #0"));
    spec += take_amount(format, arguments);
    if (!take_any_of(format, ".").empty()) {
        if (const std::string precision = take_amount(format, arguments); !precision.starts_with('-'))
            spec += "." + precision;
    }
    const std::string_view length = take_any_of(format, "hlzjtL");
    const char conversion = format.empty() ? '\0' : format.front();
    format.remove_prefix(format.empty() ? 0 : 1);
    const auto is_one_of = [&](std::string_view set) { return set.find(conversion) != std::string_view::npos; };
    if (conversion == '%') return "%";
    if (conversion == 's') return fmt::sprintf(spec + 's', arguments.string(arguments.next<std::uint64_t>()));
    if (conversion == 'p') return fmt::sprintf(spec + 's', fmt::format("{:#x}", arguments.next<std::uint64_t>()));
    if (is_one_of("fFeEgGaA")) return fmt::sprintf(spec + conversion, arguments.next<double>());
    if (!is_one_of("diuoxXc")) return "%" + std::string(whole.substr(0, whole.size() - format.size()));
    if (length.empty() || length.starts_with('h')) {
        return fmt::sprintf(spec + std::string(length.substr(0, length == "hh" ? 2 : 1)) + conversion,
                            arguments.next<int>());
    }
    return fmt::sprintf(spec + "ll" + conversion, arguments.next<long long>());
}

}  // namespace

std::string format_printf(std::string_view format, PrintArguments& arguments) {
    std::string text;
    for (std::size_t percent = format.find('%'); percent != std::string_view::npos; percent = format.find('%')) {
        text += format.substr(0, percent);
        format.remove_prefix(percent + 1);
        text += take_conversion(format, arguments);
    }
    return text += format;
}

}  // namespace wf::ptx

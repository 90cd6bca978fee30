#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "inspect/explain/evidence.hpp"

namespace wf::inspect {
namespace {

std::vector<std::string_view> channel_names(unsigned channels, PixelFormat format) {
    constexpr std::array<std::string_view, 3> names{"red", "green", "blue"};
    std::vector<std::string_view> found;
    for (std::size_t index = 0; index < names.size() && format.channels > 1; ++index)
        if ((channels >> (format.bgr ? 2 - index : index) & 1) != 0) found.push_back(names[index]);
    return found;
}

/// Rounded down to three figures, so that the top of the range stays within a byte.
double fitting_scale(double span) {
    const double exact = 255 / span;
    const double unit = std::pow(10, std::floor(std::log10(exact)) - 2);
    return std::floor(exact / unit) * unit;
}

std::string fitting_expression(double low, double high) {
    const std::string shifted =
        low == 0 ? "value" : fmt::format("(value {} {:.0f})", low > 0 ? '-' : '+', std::abs(low));
    return fmt::format("{} * {:#.3g}f", shifted, fitting_scale(std::max(high - low, 1.0)));
}

Finding explain_wraps(const WriteMap& writes, const SpoiltElements& spoilt, const Narrowing& worst) {
    const double low = std::floor(worst.low);
    const double high = std::ceil(worst.high);
    const std::vector<std::string_view> channels =
        channel_names(spoilt.wrapped_channels, writes.array.pixels.value_or(PixelFormat()));
    const std::string subject = channels.empty()       ? "the value"
                                : channels.size() == 3 ? "the colour"
                                                       : fmt::format("{}", fmt::join(channels, " and "));
    const bool plural = channels.size() == 2;
    const std::string_view limit = high <= 255 ? "0" : low < 0 ? "both 0 and 255" : "255";
    const double extreme = std::trunc(high <= 255 ? worst.low : worst.high);
    const double becomes = extreme - 256 * std::floor(extreme / 256);

    Finding finding = about_elements(Kind::wraps, writes, spoilt.wrapped.flags(writes.writers.size()), worst.line);
    finding.message = fmt::format(
        "{} {} {} and {}: values range from {:.0f} to {:.0f}, but a byte holds 0 to 255, so {:.0f} turns into "
        "{:.0f}.",
        capitalised(subject), plural ? "pass" : "passes", limit, plural ? "wrap" : "wraps", std::trunc(worst.low) + 0.0,
        std::trunc(worst.high) + 0.0, extreme, becomes);
    const std::string clamp = "fminf(fmaxf(value, 0), 255)";
    const bool mostly = writes.array.pixels && 2 * finding.count > writes.writers.size();
    finding.fix = high - low < 2 ? fmt::format("Clamp it first: {}.", clamp)
                  : mostly       ? fmt::format(
                                       "Shift and scale the value before it is cut to a byte: {}. Clamping would leave most "
                                       "of the picture flat.",
                                       fitting_expression(low, high))
                                 : fmt::format(
                                       "Shift and scale the value before it is cut to a byte: {}. Or clamp it, which "
                                       "flattens what is beyond: {}.",
                                       fitting_expression(low, high), clamp);
    return finding;
}

}  // namespace

void explain_wrapping(const Evidence& evidence, std::vector<Finding>& findings) {
    for (const auto& [array, spoilt] : evidence.flow.spoilt)
        if (spoilt.wrapped.count() > 0)
            findings.push_back(explain_wraps(*evidence.writes[array], spoilt, evidence.flow.narrowings.front()));
}

}  // namespace wf::inspect

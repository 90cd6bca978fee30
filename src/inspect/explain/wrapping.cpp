#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "inspect/explain/evidence.hpp"
#include "inspect/fixes/proposals.hpp"
#include "inspect/fixes/writing.hpp"
#include "inspect/source/statements.hpp"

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

std::set<int> lines_of(const std::vector<Narrowing>& narrowings) {
    std::set<int> lines;
    for (const Narrowing& narrowing : narrowings) lines.insert(narrowing.line);
    return lines;
}

Explanation clamping(const std::vector<Tokens>& values) {
    Explanation remedy{.fix = "Clamp it to 0 to 255 before it is cut to a byte, with fminf and fmaxf."};
    Proposal& proposal = remedy.proposals.emplace_back();
    for (const Tokens value : values)
        proposal.replacements.push_back(
            in_place_of(value, fmt::format("fminf(fmaxf({}, 0.0f), 255.0f)", spell(unbracketed(value)))));
    return remedy;
}

/// Brings `low` to 0 and `high` to 255.
Explanation scaling(const std::vector<Tokens>& values, double low, double high) {
    const std::string scale = fmt::format("{:#.3g}f", fitting_scale(std::max(high - low, 1.0)));
    const std::string shift =
        low == 0 ? "" : fmt::format("{} {:.0f} and ", low > 0 ? "subtract" : "add", std::abs(low));
    Explanation remedy{.fix = fmt::format("Bring it into range before it is cut to a byte: {}multiply by {}. Clamping "
                                          "would leave most of the picture flat.",
                                          shift, scale)};
    Proposal& proposal = remedy.proposals.emplace_back();
    for (const Tokens value : values) {
        const std::string shifted =
            low == 0 ? as_operand(value)
                     : fmt::format("({} {} {:.0f})", as_operand(value), low > 0 ? '-' : '+', std::abs(low));
        proposal.replacements.push_back(in_place_of(value, fmt::format("({} * {})", shifted, scale)));
    }
    return remedy;
}

Finding explain_overflow(const Evidence& evidence, const WriteMap& writes, const SpoiltElements& spoilt) {
    const Narrowing& worst = evidence.sums.narrowings.front();
    const SumType type = worst.sum;
    const double reached = worst.high > static_cast<double>(type.highest()) ? worst.high : worst.low;
    Finding finding = about_elements(Kind::overflow, writes, spoilt.wrapped.flags(writes.writers.size()), worst.line);
    finding.message =
        fmt::format("This sum reaches {:.0f}, but it is kept in {} bits, which hold {} to {}. So it wraps around.",
                    reached, type.bits, type.lowest(), type.highest());
    finding.fix = "Add up in an int, and divide or clamp the sum before it is stored in a smaller type.";
    finding.proposals = propose::wider_sums(evidence.listing.main_file(), lines_of(evidence.sums.narrowings));
    finding.basis.behaviour = Basis::Behaviour::results;
    return finding;
}

Finding explain_wraps(const Evidence& evidence, const WriteMap& writes, const SpoiltElements& spoilt) {
    const Narrowing& worst = evidence.flow.narrowings.front();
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
    const std::vector<Tokens> values = propose::narrowed_values(
        evidence.listing.main_file(), lines_of(evidence.flow.narrowings), spoilt.wrapped_channels);
    const bool mostly = writes.array.pixels && 2 * finding.count > writes.writers.size();
    Explanation remedy = mostly && high - low >= 2 ? scaling(values, low, high) : clamping(values);
    finding.fix = std::move(remedy.fix);
    if (!values.empty()) finding.proposals = std::move(remedy.proposals);
    finding.basis.behaviour = Basis::Behaviour::results;
    return finding;
}

}  // namespace

void explain_wrapping(const Evidence& evidence, std::vector<Finding>& findings) {
    for (const auto& [array, spoilt] : evidence.flow.spoilt)
        if (spoilt.wrapped.count() > 0) findings.push_back(explain_wraps(evidence, *evidence.writes[array], spoilt));
    for (const auto& [array, spoilt] : evidence.sums.spoilt)
        if (spoilt.wrapped.count() > 0) findings.push_back(explain_overflow(evidence, *evidence.writes[array], spoilt));
}

}  // namespace wf::inspect

#include "check/grading/mismatch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace wf::check {
namespace {

std::vector<double> numbers_at(const Result& result, std::size_t element) {
    return result.array.element.numbers(&result.bytes[element * result.array.element.bytes]);
}

std::string value_text(const Result& result, std::size_t element) {
    const std::vector<double> numbers = numbers_at(result, element);
    const bool reals = std::ranges::any_of(result.array.element.members, is_real, &Member::scalar);
    const std::string text =
        reals ? fmt::format("{:.7g}", fmt::join(numbers, ", ")) : fmt::format("{:.0f}", fmt::join(numbers, ", "));
    return numbers.size() == 1 ? text : "(" + text + ")";
}

/// Tries the usual ways of getting a picture right but for its arrangement. Empty if it is none of them.
std::string wrong_arrangement(const Result& actual, const Result& expected) {
    const std::size_t height = actual.array.shape[0];
    const std::size_t width = actual.array.shape[1];
    const bool whole = !is_real(actual.array.pixels.value().element);
    const auto close = [whole](double got, double wanted) {
        return std::abs(got - wanted) <= (whole ? 1 : 1e-3 * std::abs(wanted));
    };
    const auto matches = [&](auto&& numbers_of) {
        for (std::size_t y = 0; y < height; ++y)
            for (std::size_t x = 0; x < width; ++x)
                if (!std::ranges::equal(numbers_of(x, y), numbers_at(expected, y * width + x), close)) return false;
        return true;
    };
    const auto at = [&](std::size_t x, std::size_t y) { return numbers_at(actual, y * width + x); };
    // A picture that is right but for one level would match itself under any symmetry that it has.
    if (matches(at)) return {};
    if (matches([&](std::size_t x, std::size_t y) { return at(x, height - 1 - y); }))
        return "The picture is upside down: row 0 is the top one.";
    if (matches([&](std::size_t x, std::size_t y) { return at(width - 1 - x, y); }))
        return "The picture is mirrored: column 0 is the left one.";
    if (width == height && matches([&](std::size_t x, std::size_t y) { return at(y, x); }))
        return "x and y are swapped.";
    const auto reversed = [&](std::size_t x, std::size_t y) {
        std::vector<double> channels = at(x, y);
        std::ranges::reverse(channels);
        return channels;
    };
    return matches(reversed) ? "Red and blue are swapped: red comes first." : "";
}

std::vector<std::string_view> sorted_lines(std::string_view text) {
    std::vector<std::string_view> lines = split(text, "\n");
    std::erase(lines, "");
    std::ranges::sort(lines);
    return lines;
}

}  // namespace

inspect::Finding describe_mismatch(const Result& actual, const Result& expected, const inspect::ElementSet& wrong,
                                   std::optional<Time> time) {
    const bool of_picture = actual.array.pixels.has_value();
    const auto first = static_cast<std::size_t>(std::find(wrong.begin(), wrong.end(), true) - wrong.begin());
    std::string fix = of_picture ? wrong_arrangement(actual, expected) : "";
    if (fix.empty())
        fix = fmt::format("Work that {} out by hand, and compare each step with the kernel's.",
                          actual.is_colour() ? "pixel's colour"
                          : of_picture       ? "pixel"
                                             : "element");
    return {.kind = inspect::Kind::mismatch,
            .count = static_cast<std::uint64_t>(std::count(wrong.begin(), wrong.end(), true)),
            .message = fmt::format(
                "{}{} is {}, but {} in the reference.", time ? fmt::format("At {:g} s, ", time->seconds()) : "",
                inspect::element_in_words(actual.array, first), value_text(actual, first), value_text(expected, first)),
            .fix = std::move(fix),
            .array = of_picture ? "" : actual.array.name,
            .of_picture = of_picture};
}

std::optional<inspect::Finding> compare_printed(std::string_view actual, std::string_view expected) {
    const std::vector<std::string_view> own = sorted_lines(actual);
    const std::vector<std::string_view> theirs = sorted_lines(expected);
    std::vector<std::string_view> missing;
    std::vector<std::string_view> extra;
    std::ranges::set_difference(theirs, own, std::back_inserter(missing));
    std::ranges::set_difference(own, theirs, std::back_inserter(extra));
    if (missing.empty() && extra.empty()) return std::nullopt;
    const std::string_view line = missing.empty() ? extra.front() : missing.front();
    return inspect::Finding{.kind = inspect::Kind::mismatch,
                            .count = std::max(missing.size(), extra.size()),
                            .message = std::ranges::binary_search(own, line)
                                           ? fmt::format("It prints \"{}\" {} often than the reference.", line,
                                                         missing.empty() ? "more" : "less")
                                           : fmt::format("It does not print the reference's line \"{}\".", line),
                            .fix = "Print the reference's lines. Their order does not matter."};
}

}  // namespace wf::check

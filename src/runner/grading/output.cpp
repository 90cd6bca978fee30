#include "runner/grading/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/text.hpp"

namespace wf::runner {
namespace {

struct PrintedNumber {
    double value = 0;
    double last_digit = 0;  ///< What one in its last place is worth. 0 for a whole number, which is not rounded.
};

/// A line as its numbers, and what stands around them.
struct PrintedLine {
    std::string words;
    std::vector<PrintedNumber> numbers;
};

std::vector<std::string_view> lines_with_text(std::string_view text) {
    std::vector<std::string_view> lines = split(text, "\n");
    std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
    return lines;
}

double last_digit_of(std::string_view spelled) {
    const std::size_t exponent = std::min(spelled.find_first_of("eE"), spelled.size());
    const std::size_t point = spelled.find('.');
    if (point == std::string_view::npos && exponent == spelled.size()) return 0;
    const int decimals = point < exponent ? static_cast<int>(exponent - point - 1) : 0;
    return std::pow(
        10.0, (exponent < spelled.size() ? to_number<int>(spelled.substr(exponent + 1)).value_or(0) : 0) - decimals);
}

PrintedLine parse_printed(std::string_view line) {
    PrintedLine parsed;
    while (!line.empty()) {
        const auto is_digit = [&](std::size_t at) { return at < line.size() && line[at] >= '0' && line[at] <= '9'; };
        double value = 0;
        const auto [end, error] = is_digit(0) || (line[0] == '-' && is_digit(1))
                                      ? std::from_chars(line.data(), line.data() + line.size(), value)
                                      : std::from_chars_result{line.data() + 1, std::errc::invalid_argument};
        const std::string_view taken = line.substr(0, static_cast<std::size_t>(end - line.data()));
        if (error == std::errc()) parsed.numbers.push_back({value, last_digit_of(taken)});
        parsed.words += error == std::errc() ? std::string_view("\n") : trim(taken);
        line.remove_prefix(taken.size());
    }
    return parsed;
}

bool is_close(PrintedNumber got, PrintedNumber wanted, const std::optional<check::Tolerance>& tolerance) {
    constexpr double usual_share = 1e-4;
    const double gap = std::abs(got.value - wanted.value);
    if (tolerance) return gap <= std::max(tolerance->units, tolerance->share * std::abs(wanted.value));
    // Two numbers that are all but equal may be rounded to either side.
    const double rounding = got.last_digit == wanted.last_digit ? 1.001 * wanted.last_digit : 0;
    const bool is_real = got.last_digit > 0 || wanted.last_digit > 0;
    return gap <= (is_real ? std::max(std::min(rounding, 0.01), usual_share * std::abs(wanted.value)) : 0);
}

std::string quoted_line(std::string_view line) {
    constexpr std::size_t longest = 80;
    line = trim(line);
    return fmt::format("{:?}{}", line.substr(0, longest), line.size() > longest ? "…" : "");
}

}  // namespace

ExpectedOutput::ExpectedOutput(std::string first, std::string_view second) : text_(std::move(first)) {
    const std::vector<std::string_view> lines = lines_with_text(text_);
    const std::vector<std::string_view> again = lines_with_text(second);
    for (std::size_t index = 0; index < std::max(lines.size(), again.size()); ++index) {
        if (index >= std::min(lines.size(), again.size()) ||
            parse_printed(lines[index]).words != parse_printed(again[index]).words)
            throw Error(
                fmt::format("Line {} of what it prints differs from run to run in more than its numbers.", index + 1));
        varies_.push_back(lines[index] != again[index]);
    }
}

std::optional<inspect::Finding> ExpectedOutput::compare(std::string_view output,
                                                        const std::optional<check::Tolerance>& tolerance) const {
    const std::vector<std::string_view> wanted = lines_with_text(text_);
    const std::vector<std::string_view> got = lines_with_text(output);
    const auto agrees = [&](std::size_t index) {
        if (index >= std::min(got.size(), wanted.size())) return false;
        if (got[index] == wanted[index]) return true;
        const PrintedLine own = parse_printed(got[index]);
        const PrintedLine right = parse_printed(wanted[index]);
        return own.words == right.words &&
               (varies_[index] ||
                std::ranges::equal(own.numbers, right.numbers, [&](PrintedNumber one, PrintedNumber other) {
                    return is_close(one, other, tolerance);
                }));
    };
    std::optional<inspect::Finding> finding;
    for (std::size_t index = 0; index < std::max(got.size(), wanted.size()); ++index) {
        if (agrees(index)) continue;
        if (!finding) {
            finding = {.kind = inspect::Kind::mismatch,
                       .message = fmt::format("The output differs: it prints {} where the reference prints {}.",
                                              index < got.size() ? quoted_line(got[index]) : "nothing more",
                                              index < wanted.size() ? quoted_line(wanted[index]) : "nothing more"),
                       .of_output = true};
        }
        ++finding->count;
    }
    return finding;
}

}  // namespace wf::runner

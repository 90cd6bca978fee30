#include "lab/comparison_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "check/report_text.hpp"
#include "check/totals.hpp"
#include "core/json.hpp"

namespace wf::lab {
namespace {

std::string version_line(char letter, const Version& version) {
    const inspect::Report& report = version.report;
    const std::string launch = report.launch ? ": " + check::launch_text(report) : "";
    return fmt::format("{}  {}{}\n", letter, report.scene, launch);
}

std::string totals_lines(const Statistics& a, const Statistics& b) {
    const auto grouped = [](std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); };
    std::size_t width = 0;
    for (const check::Total& total : check::totals)
        width = std::max(width, grouped(std::max(a.*total.count, b.*total.count)).size());
    const auto line = [&](std::string_view label, std::string_view left, std::string_view right,
                          std::string_view ratio) {
        return fmt::format("{0:<16} {1:>{4}}  {2:>{4}}  {3}\n", label, left, right, ratio, width);
    };
    std::string text = line("Totals", "A", "B", "B against A");
    for (const check::Total& total : check::totals)
        text += line(total.label, grouped(a.*total.count), grouped(b.*total.count),
                     check::ratio_text(a.*total.count, b.*total.count));
    return text;
}

nlohmann::ordered_json version_json(const Version& version) {
    nlohmann::ordered_json json = check::json_of(version.report, check::Graded::no);
    json["time"] = nullptr;
    if (const std::optional<Timing>& time = version.time)
        json["time"] = {{"median_us", time->median * 1e6}, {"low_us", time->low * 1e6}, {"high_us", time->high * 1e6}};
    return json;
}

}  // namespace

std::string agreement_text(const Comparison& comparison) {
    if (!comparison.uncompared.empty()) return "The results were not compared. " + comparison.uncompared;
    const Difference& difference = comparison.difference;
    if (difference.pixels == 0) return "The results agree.";
    return fmt::format("The results differ in {}.",
                       counted(difference.pixels, difference.array.empty() ? "pixel" : "element"));
}

std::string to_text(const Comparison& comparison) {
    const Version& a = comparison.a;
    const Version& b = comparison.b;
    std::string text = version_line('A', a) + version_line('B', b) + '\n';
    if (a.report.statistics && b.report.statistics)
        text += totals_lines(*a.report.statistics, *b.report.statistics) + '\n';
    text += agreement_text(comparison) + '\n';
    if (a.time && b.time)
        text +=
            fmt::format("On the GPU, A takes {:.1f} us and B {:.1f} us.\n", a.time->median * 1e6, b.time->median * 1e6);
    for (const auto& [letter, caution] : {std::pair('A', a.caution()), std::pair('B', b.caution())})
        if (!caution.empty()) text += fmt::format("{} {} `warpfield check` says more.\n", letter, caution);
    return fmt::format("{}{}\n", text, statistics_caveat);
}

std::string to_json(const Comparison& comparison) {
    using Json = nlohmann::ordered_json;
    Json json{{"totals", nullptr}, {"agree", nullptr}, {"differing", nullptr}};
    const std::optional<Statistics>& a = comparison.a.report.statistics;
    const std::optional<Statistics>& b = comparison.b.report.statistics;
    if (a && b) {
        for (const check::Total& total : check::totals) {
            const std::optional<double> ratio = check::ratio_of(*a.*total.count, *b.*total.count);
            json["totals"][total.key] = {
                {"a", *a.*total.count}, {"b", *b.*total.count}, {"ratio", ratio ? Json(*ratio) : Json()}};
        }
    }
    if (comparison.uncompared.empty()) {
        json["agree"] = comparison.difference.pixels == 0;
        json["differing"] = comparison.difference.pixels;
    }
    json["a"] = version_json(comparison.a);
    json["b"] = version_json(comparison.b);
    return json_text(json) + '\n';
}

}  // namespace wf::lab

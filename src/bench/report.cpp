#include "bench/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/json.hpp"
#include "studio/stopwatch.hpp"

namespace wf::bench {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

std::vector<double> median_seconds(const std::vector<std::function<void()>>& work, int repeats) {
    for (const auto& piece : work) piece();
    std::vector<std::vector<double>> samples(work.size());
    for (int repeat = 0; repeat < repeats; ++repeat) {
        for (std::size_t i = 0; i < work.size(); ++i) {
            const studio::Stopwatch watch;
            work[i]();
            samples[i].push_back(watch.seconds());
        }
    }
    std::vector<double> medians(samples.size());
    std::ranges::transform(samples, medians.begin(), median);
    return medians;
}

std::string to_text(const BenchSection& section) {
    std::string text = fmt::format("{}\n", section.title.empty() ? section.name : section.title);
    if (!section.skipped.empty()) text += fmt::format("  skipped: {}\n", section.skipped);
    std::size_t width = 0;
    for (const Measurement& row : section.rows) width = std::max(width, row.label.size());
    for (const Measurement& row : section.rows) {
        const int decimals = row.value < 10 ? 2 : (row.value < 1000 ? 1 : 0);
        text += fmt::format("  {:<{}} {:>9.{}f} {}", row.label, width, row.value, decimals, row.unit);
        if (row.goal && !row.goal->json_only) {
            text += fmt::format("{:{}}goal {} {}: {}", "", 6 - std::min<std::size_t>(row.unit.size(), 5),
                                row.goal->bound == SpeedGoal::Bound::at_most ? "<=" : ">=", row.goal->limit,
                                row.goal->met_by(row.value) ? "met" : "MISSED");
        }
        text += '\n';
    }
    return text;
}

std::string to_json(const std::vector<BenchSection>& sections) {
    using Json = nlohmann::ordered_json;
    Json list = Json::array();
    for (const BenchSection& section : sections) {
        Json rows = Json::array();
        for (const Measurement& row : section.rows) {
            Json entry{{"id", row.id}, {"label", row.label}, {"value", row.value}, {"unit", row.unit}};
            if (row.goal) {
                entry[row.goal->bound == SpeedGoal::Bound::at_most ? "at_most" : "at_least"] = row.goal->limit;
                entry["met"] = row.goal->met_by(row.value);
            }
            rows.push_back(entry);
        }
        list.push_back({{"name", section.name}, {"title", section.title}, {"rows", rows}});
        if (!section.skipped.empty()) list.back()["skipped"] = section.skipped;
    }
    return json_text(Json{{"sections", list}});
}

}  // namespace wf::bench

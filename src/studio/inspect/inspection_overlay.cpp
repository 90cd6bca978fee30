#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "check/report_text.hpp"
#include "picture/palette.hpp"
#include "studio/inspect/overlays.hpp"

namespace wf::studio {
namespace {

constexpr std::string_view cost_colours = "inferno";

/// Tints each written element by a function of its writer.
template <typename Tint>
std::shared_ptr<OverlayLayer> tint_by_writer(const inspect::WriteMap& writes, Tint&& tint) {
    auto layer = std::make_shared<OverlayLayer>(writes.size, std::vector(writes.size.area(), Rgba{0, 0, 0, 0}));
    for (std::size_t index = 0; index < writes.writers.size(); ++index)
        if (writes.writers[index] != inspect::no_thread) layer->tint[index] = tint(writes.writers[index]);
    return layer;
}

/// `cost` is 0 for a thread that has none. The scale spans at least `usual`, so that a cheap kernel looks cheap.
Annotation draw_costs(const inspect::WriteMap& writes, std::string title, std::optional<Range> usual,
                      std::string_view none, const std::function<double(inspect::ThreadId)>& cost) {
    std::optional<Range> seen;
    for (const inspect::ThreadId writer : writes.writers) {
        const double value = writer == inspect::no_thread ? 0 : cost(writer);
        if (value > 0)
            seen = seen ? Range{std::min(seen->low, value), std::max(seen->high, value)} : Range{value, value};
    }
    if (!seen) return {nullptr, {.title = std::string(none)}};
    Range scale = usual ? Range{usual->low, std::max(usual->high, seen->high)} : *seen;
    if (scale.low == scale.high) scale = {0, 2 * scale.high};
    const Colormap& map = Colormap::named(cost_colours);
    auto layer = tint_by_writer(writes, [&](inspect::ThreadId writer) {
        const double value = cost(writer);
        return value > 0 ? palette::with_alpha(map.lookup(value, scale), 235) : Rgba{0, 0, 0, 0};
    });
    const auto number = [](double value) {
        return value < 100 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
    };
    if (seen->low == seen->high) title += ": " + number(seen->low) + " everywhere";
    return {std::move(layer), {std::move(title), std::string(cost_colours), number(scale.low), number(scale.high)}};
}

Annotation draw_divergence(const inspect::Inspection& inspection, const inspect::WriteMap& writes) {
    const Statistics& statistics = *inspection.report.statistics;
    auto layer = tint_by_writer(writes, [&](inspect::ThreadId writer) {
        return inspection.costs.warp_splits[writes.numbering.place(writer).warp_id()] > 0
                   ? palette::with_alpha(palette::orange, 215)
                   : palette::with_alpha(palette::blue, 200);
    });
    return {
        std::move(layer),
        {.title = fmt::format("{} of {} diverge", fmt::group_digits(statistics.divergent_warps),
                              counted(statistics.warps, "warp")),
         .swatches = {{palette::orange, "lanes ran different statements"}, {palette::blue, "lanes stayed together"}}}};
}

Rgba colour_of(inspect::Kind kind) {
    using enum inspect::Kind;
    switch (kind) {
    case unwritten: return palette::purple;
    case overwritten: return palette::sky;
    case out_of_bounds:
    case misaligned: return palette::vermilion;
    case race: return palette::orange;
    case barrier: return palette::blue;
    case uninitialised:
    case not_finite: return palette::green;
    case wraps: return palette::yellow;
    default: return palette::white;
    }
}

Annotation draw_findings(const inspect::Report& report, const inspect::WriteMap& writes,
                         std::optional<inspect::Kind> chosen) {
    const Size size = writes.size;
    auto layer = std::make_shared<OverlayLayer>(size, std::vector(size.area(), Rgba{0, 0, 0, 0}));
    OverlayBorders outlines{std::vector<std::uint32_t>(size.area()), palette::with_alpha(palette::white, 230), 1.5F};
    output::Legend legend;
    // The root cause goes on top.
    for (std::size_t number = report.findings.size(); number-- > 0;) {
        const inspect::Finding& finding = report.findings[number];
        const auto here = finding.elements.find(writes.index);
        if (here == finding.elements.end() || here->second.size() != writes.count ||
            chosen.value_or(finding.kind) != finding.kind)
            continue;
        const inspect::ElementSet& elements = here->second;
        const Rgba colour = colour_of(finding.kind);
        const auto count = static_cast<std::size_t>(std::count(elements.begin(), elements.end(), true));
        if (count == 0) continue;
        // The larger the area, the fainter its tint, for the picture is the evidence.
        const auto alpha = static_cast<std::uint8_t>(std::clamp<std::size_t>(2 * size.area() / count, 20, 200));
        for (std::size_t index = 0; index < elements.size(); ++index) {
            if (!elements[index]) continue;
            layer->tint[index] = palette::with_alpha(colour, alpha);
            outlines.regions[index] = static_cast<std::uint32_t>(number + 1);
        }
        legend.swatches.insert(legend.swatches.begin(),
                               {colour, fmt::format("{}: {}", to_string(finding.kind), check::count_text(finding))});
    }
    if (legend.swatches.empty())
        return {nullptr,
                {.title = report.findings.empty() ? "No findings" : "This has no one place in " + writes.whole()}};
    legend.title = "Findings";
    layer->hatched = true;
    layer->borders.push_back(std::move(outlines));
    return {std::move(layer), std::move(legend)};
}

}  // namespace

Annotation draw_inspection_overlay(const inspect::Inspection& inspection, std::string_view array, Overlay overlay,
                                   std::optional<inspect::Kind> chosen) {
    if (!inspection.report.statistics) return {nullptr, {.title = "No map: the kernel did not run to its end"}};
    const std::shared_ptr<const inspect::WriteMap> map = inspection.writes_of(array);
    if (!map) return {nullptr, {.title = "No map: the kernel is not given this array"}};
    const inspect::WriteMap& writes = *map;
    const std::string none = "No thread writes to " + writes.whole();
    const inspect::Costs& costs = inspection.costs;
    const auto of_warp = [&](const inspect::LargeArray<float>& values) {
        return [&](inspect::ThreadId thread) { return values[writes.numbering.place(thread).warp_id()]; };
    };
    switch (overlay) {
    case Overlay::instructions:
        return draw_costs(writes, "Instructions a thread", {}, none,
                          [&](inspect::ThreadId thread) { return costs.thread_instructions[thread]; });
    case Overlay::sectors:
        return draw_costs(writes, "Sectors a warp access", Range{1, warp_size}, none, of_warp(costs.warp_sectors));
    case Overlay::banks:
        return draw_costs(writes, "Passes a shared access (1 is no conflict)", Range{1, 8},
                          "The threads that write here use no shared memory", of_warp(costs.warp_passes));
    case Overlay::divergence: return draw_divergence(inspection, writes);
    default: return draw_findings(inspection.report, writes, chosen);
    }
}

}  // namespace wf::studio

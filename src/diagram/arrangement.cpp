#include "diagram/arrangement.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

namespace wf::diagram {
namespace {

/// Lays the needs out from the origin, with cells of that size.
using Placing = std::function<std::vector<Area>(float)>;

Area area_at(Point corner, Point size) { return {corner.x, corner.y, corner.x + size.x, corner.y + size.y}; }

Point extent_of(std::span<const Area> areas) {
    Point extent;
    for (const Area& area : areas) extent = {std::max(extent.x, area.right), std::max(extent.y, area.bottom)};
    return extent;
}

void move(std::span<Area> areas, Point by) {
    for (Area& area : areas) area = area_at({area.left + by.x, area.top + by.y}, {area.width(), area.height()});
}

/// With the largest cells that fit, in the middle of the room.
Arrangement fitted(const Placing& place, const Room& room) {
    const auto fits = [&](float unit) {
        const Point extent = extent_of(place(unit));
        return extent.x <= room.area.width() && extent.y <= room.area.height();
    };
    float low = 0.25F;
    float high = room.largest_unit;
    for (int round = 0; round < 12; ++round) (fits((low + high) / 2) ? low : high) = (low + high) / 2;
    // Cells of whole pixels are all alike.
    const float unit = low > 8 ? std::floor(low) : low;
    Arrangement arrangement{unit, place(unit)};
    const Point extent = extent_of(arrangement.areas);
    move(arrangement.areas, {std::round(room.area.left + std::max(room.area.width() - extent.x, 0.0F) / 2),
                             std::round(room.area.top + std::max(room.area.height() - extent.y, 0.0F) / 2)});
    return arrangement;
}

/// A row starts at each need for which `breaks` holds. Rows are centred on each other.
std::vector<Area> rows_of(std::span<const Need> needs, const std::function<bool(std::size_t)>& breaks, float unit,
                          float gap) {
    std::vector<Area> areas;
    std::vector<std::size_t> starts;
    Point pen;
    for (std::size_t index = 0; index < needs.size(); ++index) {
        if (index == 0 || breaks(index)) starts.push_back(index);
        if (index > 0 && breaks(index)) pen = {0, extent_of(areas).y + 0.6F * gap};
        pen.x = areas.emplace_back(area_at(pen, needs[index].at(unit))).right + gap;
    }
    const float width = extent_of(areas).x;
    starts.push_back(needs.size());
    for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
        const std::span<Area> in_row = std::span(areas).subspan(starts[row], starts[row + 1] - starts[row]);
        move(in_row, {std::round((width - in_row.back().right) / 2), 0});
    }
    return areas;
}

}  // namespace

Point Need::at(float unit) const { return {std::max(cells.x * unit + words.x, least_width), cells.y * unit + words.y}; }

Arrangement in_rows(std::span<const Need> needs, std::size_t group_start, const Room& room) {
    // Of a few, every way to break them is tried; of many, only rows of equal length.
    constexpr std::size_t few = 7;
    const bool all_ways = needs.size() <= few;
    const std::size_t ways = all_ways ? (std::size_t{1} << needs.size()) / 2 : needs.size();
    Arrangement best;
    float best_score = 0;
    for (std::size_t way = 0; way < ways; ++way) {
        const auto breaks = [&](std::size_t index) {
            return all_ways ? (way >> (index - 1) & 1) != 0 : index % (way + 1) == 0;
        };
        Arrangement tried = fitted([&](float unit) { return rows_of(needs, breaks, unit, room.gap); }, room);
        float score = tried.unit;
        for (std::size_t index = 1; index < needs.size(); ++index)
            if (breaks(index) != (index == group_start)) score *= 0.93F;
        if (score <= best_score) continue;
        best_score = score;
        best = std::move(tried);
    }
    return best;
}

Arrangement in_column(std::span<const Need> needs, const Room& room) {
    return fitted(
        [&](float unit) {
            std::vector<Area> areas;
            for (const Need& need : needs)
                areas.push_back(area_at({0, areas.empty() ? 0 : areas.back().bottom + 0.6F * room.gap}, need.at(unit)));
            return areas;
        },
        room);
}

Arrangement as_product(std::span<const Need> needs, const Room& room) {
    return fitted(
        [&](float unit) {
            const Point left = needs[0].at(unit);
            const Point above = needs[1].at(unit);
            // The corner's arrays take larger cells if it has the room.
            const auto corner_at = [&](float own) {
                return rows_of(needs.subspan(3), [](std::size_t) { return false; }, own, room.gap);
            };
            const float free_width = room.area.width() - above.x - room.gap;
            float own = unit;
            while (needs.size() > 3 && own + 1 <= std::min(room.largest_unit, 1.9F * unit) &&
                   extent_of(corner_at(own + 1)).x <= free_width && extent_of(corner_at(own + 1)).y <= above.y)
                ++own;
            std::vector<Area> corner = corner_at(own);
            const Point taken = extent_of(corner);
            const Point first{std::max(left.x, taken.x), std::max(above.y, taken.y)};
            move(corner, {std::round((first.x - taken.x) / 2), std::round((first.y - taken.y) / 2)});

            const Point second{first.x + room.gap, first.y + 0.4F * room.gap};
            std::vector areas{area_at({first.x - left.x, second.y}, left),
                              area_at({second.x, first.y - above.y}, above), area_at(second, needs[2].at(unit))};
            areas.insert(areas.end(), corner.begin(), corner.end());
            return areas;
        },
        room);
}

}  // namespace wf::diagram

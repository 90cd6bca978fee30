#include "picture/colormap.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/error.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"

namespace wf {
namespace {

double saturate(double value) { return value > 0 ? std::min(value, 1.0) : 0.0; }

}  // namespace

Colormap::Colormap(std::string_view name, std::string_view rows) : name_(name) {
    std::istringstream stream{std::string(rows)};
    for (std::array<double, 3> stop{}; stream >> stop[0] >> stop[1] >> stop[2];) stops_.push_back(stop);
    for (int i = 0; i < table_size; ++i) table_[i] = exact(i / (table_size - 1.0));
}

const std::vector<Colormap>& Colormap::all() {
    static const std::vector<Colormap> maps = [] {
        std::vector<Colormap> loaded;
        for (const Resource& file : resources_under("assets/colormaps/")) {
            const Colormap map(file.stem(), file.content);
            loaded.push_back(map);
        }
        return loaded;
    }();
    return maps;
}

const Colormap& Colormap::named(std::string_view name) {
    const std::string wanted = lowercase(name) == "grey" ? "gray" : lowercase(name);
    const auto found = std::ranges::find(all(), wanted, &Colormap::name);
    if (found != all().end()) return *found;
    std::vector<std::string> names;
    for (const Colormap& map : all()) names.push_back(map.name());
    throw Error(fmt::format("There is no colour map '{}'. Choose from {}.", name, fmt::join(names, ", ")));
}

Rgba Colormap::lookup(double value, Range range) const {
    return table_[std::lrint(saturate((value - range.low) / (range.high - range.low)) * (table_size - 1))];
}

Rgba Colormap::exact(double fraction) const {
    const double position = saturate(fraction) * static_cast<double>(stops_.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), stops_.size() - 2);
    const auto level = [&](int channel) {
        const double blend = position - static_cast<double>(below);
        return static_cast<std::uint8_t>(
            std::lround(255 * std::lerp(stops_[below][channel], stops_[below + 1][channel], blend)));
    };
    return {level(0), level(1), level(2), 255};
}

}  // namespace wf

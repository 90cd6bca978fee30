#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"

namespace wf {

struct Rgba {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;
    std::uint8_t a = 255;

    bool operator==(const Rgba&) const = default;
};

/// A path through colour, read from `assets/colormaps/NAME.txt`: evenly spaced `r g b` rows in 0..1.
class Colormap {
  public:
    /// Fine enough that the nearest entry is within one level of the exact colour.
    static constexpr int table_size = 1024;
    using Table = std::array<Rgba, table_size>;

    /// Throws an Error that lists the names, if `name` is not one.
    static const Colormap& named(std::string_view name);
    static const std::vector<Colormap>& all();

    const std::string& name() const { return name_; }
    /// Entry i is the colour at i / (table_size - 1). Kernels, shaders and exports all use this one table.
    const Table& table() const { return table_; }
    /// The nearest entry. Values outside the range take its ends; NaN takes the low end.
    Rgba lookup(double value, Range range) const;
    /// The colour at `fraction` (0..1), interpolated without the table.
    Rgba exact(double fraction) const;

  private:
    Colormap(std::string_view name, std::string_view rows);

    std::string name_;
    std::vector<std::array<double, 3>> stops_;
    Table table_;
};

}  // namespace wf

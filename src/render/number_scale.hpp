#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>

#include "picture/frame.hpp"

namespace wf::render {

/// The shaders calculate in floats, which cannot tell 1,000,000,001 from 1,000,000,002 and cannot hold 1e-300. So they
/// measure a wider number from an origin and in a unit that suit the colour map's range.
class NumberScale {
  public:
    NumberScale(const Layout& layout, const View& view);

    bool shifted() const { return origin_ != 0; }
    /// The bits of a 64-bit number of the picture's kind, low word first.
    glm::uvec2 origin_words() const { return {origin_words_[0], origin_words_[1]}; }
    /// The unit is 2 to this power.
    int unit_exponent() const { return unit_exponent_; }

    /// The low end and one over the span, as the shaders take a range.
    glm::vec2 offset_and_factor(Range range) const;
    /// The number that a shader has measured so.
    double value_of(float measured) const;

  private:
    double origin_ = 0;
    std::array<std::uint32_t, 2> origin_words_{};
    int unit_exponent_ = 0;
};

}  // namespace wf::render

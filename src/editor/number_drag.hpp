#pragma once

#include <optional>
#include <string>

#include "editor/syntax.hpp"

namespace wf::ui {

/// A number in the source, which can be written again with another value but in the same style and type.
class DraggedNumber {
  public:
    /// The number that holds that byte, in code or in a directive.
    static std::optional<DraggedNumber> at(const TextModel& model, Highlighter& highlighter, std::size_t offset);

    /// With its minus sign, unless that subtracts.
    TextSpan span() const { return span_; }
    bool in_directive() const { return in_directive_; }
    /// The text after so many steps of its last digit, or of its second if it is a float written with one.
    std::string stepped(int steps) const;
    /// How far to drag for one step, in ems: a small whole number must not jump.
    float ems_per_step() const;

    bool operator==(const DraggedNumber&) const = default;

  private:
    bool read(std::string_view text, bool is_float);

    TextSpan span_;
    std::string original_;
    double value_ = 0;
    int decimals_ = 0;
    double step_ = 1;
    std::string suffix_;  ///< The exponent and the type's letters.
    int hex_digits_ = 0;
    bool in_directive_ = false;
    bool follows_minus_ = false;
};

}  // namespace wf::ui

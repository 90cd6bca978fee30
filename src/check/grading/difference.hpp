#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "check/grading/results.hpp"
#include "check/grading/tolerance.hpp"
#include "scene/contents.hpp"

namespace wf::check {

/// The numbers in which a result lies too far from the reference's, less those that rounding is seen to explain.
class Difference {
  public:
    /// Both must outlive it, and have one shape and type. With no tolerance, each type gets its usual one, or `level`
    /// if that is more: what one level of colour stands for in a picture.
    Difference(const Result& actual, const Result& expected, const std::optional<Tolerance>& tolerance, double level);

    /// How many numbers differ.
    std::size_t count() const { return count_; }
    /// The elements that they belong to.
    inspect::ElementSet elements() const;

    /// `moved` is what the kernel that made `usual` makes with other rounding errors. Wherever that moves a number
    /// about as far as the two results lie apart, they no longer count as different.
    void forgive(const Result& usual, const Result& moved);
    /// The share of the elements that were forgiven although they differ plainly.
    double share_forgiven_widely() const;

  private:
    double allowed(std::size_t slot, double wanted) const;

    const Result& actual_;
    const Result& expected_;
    std::optional<Tolerance> tolerance_;
    double level_;
    std::vector<scene::NumberSlot> slots_;
    std::vector<double> typical_;  ///< For each slot: the middle size of the reference's numbers there.
    std::vector<bool> differs_;    ///< For each slot of each element.
    std::size_t count_ = 0;
    inspect::ElementSet forgiven_widely_;
};

}  // namespace wf::check

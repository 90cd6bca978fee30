#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reader/cuda/types.hpp"
#include "scene/contents.hpp"

namespace wf::reader {

/// Thrown for host code that is not plain arithmetic, and when the work allowed runs out.
struct NotArithmetic {};

/// A number, a struct or an array of the host's.
struct HostVariable {
    std::vector<scene::NumberSlot> slots;  ///< The numbers of one element.
    std::vector<std::string> members;      ///< Their names, such as `.x`; empty for a plain number.
    std::size_t bytes = 0;                 ///< Of one element; 0 if that is unknown.
    bool is_array = false;
    bool is_pointer = false;   ///< It is an array that can be moved along another.
    std::vector<double> rows;  ///< The extents after the first.
    std::vector<double> numbers;
    std::vector<bool> is_set;  ///< For each of `numbers`.
    /// A pointer or a reference has no numbers of its own, but those of this variable, from `offset` on.
    HostVariable* target = nullptr;
    double offset = 0;

    static HostVariable of(const Type& element);
    static HostVariable number(bool integer);
    /// Grows the array as far as that.
    double& at(double index);
    void set(double index, double value);
    void point_at(HostVariable& other, double index);
    /// The first of an element's numbers that lies within the member with that path, such as `.centre`.
    std::size_t slot_of(std::string_view path) const;
    /// A new variable of that member's type.
    HostVariable like(std::string_view path) const;
};

/// Whether the member's path is that one, or lies within it.
bool is_within(std::string_view member, std::string_view path);

}  // namespace wf::reader

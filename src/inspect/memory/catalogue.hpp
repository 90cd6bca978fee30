#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inspect/memory/survey.hpp"
#include "inspect/run/probe.hpp"
#include "inspect/source/declarations.hpp"

namespace wf::inspect {

/// Stands for memory that is none of a survey's arrays: a stack, the heap, or a table of the maths library.
inline constexpr std::uint32_t no_array = std::numeric_limits<std::uint32_t>::max();

/// The part of an access that lies in one element.
struct ElementPart {
    std::uint32_t element = 0;
    std::uint32_t first = 0;  ///< In bytes from the element's start.
    std::uint32_t size = 0;
    std::uint32_t skipped = 0;  ///< The bytes of the access that come before it.
};

/// Visits the `ElementPart`s of some bytes of an array. Padding has none.
template <typename Visit>
void for_each_part_of(const Array& array, std::size_t array_bytes, std::int64_t offset, std::uint32_t size,
                      Visit visit) {
    const auto each = static_cast<std::uint32_t>(array.element.bytes);
    const auto end = static_cast<std::uint32_t>(std::min(static_cast<std::size_t>(offset) + size, array_bytes));
    for (auto at = static_cast<std::uint32_t>(offset); at < end;) {
        ElementPart part;
        if (array.strides.empty()) {
            part.element = std::has_single_bit(each) ? at >> std::countr_zero(each) : at / each;
            part.first = at - part.element * each;
        } else if (const std::optional<std::size_t> element = array.element_at(at)) {
            part = {static_cast<std::uint32_t>(*element), at - static_cast<std::uint32_t>(array.offset_of(*element))};
        } else {
            ++at;
            continue;
        }
        part.size = std::min(each - part.first, end - at);
        part.skipped = at - static_cast<std::uint32_t>(offset);
        visit(part);
        at += part.size;
    }
}

/// A region of the simulator's memory, as one of a survey's arrays.
struct MappedRegion {
    std::uint32_t index = no_array;
    const SurveyedArray* array = nullptr;
    std::size_t bytes = 0;  ///< Up to the end of its last element.

    template <typename Visit>
    void for_each_part(std::int64_t offset, std::uint32_t size, Visit visit) const {
        for_each_part_of(*array, bytes, offset, size, visit);
    }
};

/// A survey's arrays: those of its sequence, and the variables that its launches can reach.
class Catalogue {
  public:
    /// The sequence must outlive it.
    explicit Catalogue(const LaunchSequence& sequence);

    /// Adds the `__device__` and `__constant__` variables.
    void add_variables(const ptx::Module& module);
    /// Adds the variables among the regions, unless they are there.
    void add_variables(std::span<const sim::Region> regions);
    /// One for each of the launch's regions. They hold until variables are next added.
    std::vector<MappedRegion> map(const WatchedLaunch& launch) const;

    const LaunchSequence& sequence() const { return sequence_; }
    std::span<const SurveyedArray> arrays() const { return arrays_; }
    /// A variable's name in the PTX. It is empty for an array of the sequence.
    const std::string& symbol(std::uint32_t array) const { return identities_[array].symbol; }
    /// Variables are declared in the order of this number.
    std::size_t position(std::uint32_t array) const { return identities_[array].position; }

  private:
    /// Shared memory with another length or place, in another launch, is another array.
    struct Identity {
        std::string symbol;
        std::size_t size = 0;
        std::size_t shared_offset = 0;
        std::size_t position = 0;

        bool operator==(const Identity&) const = default;
    };

    static Identity identity_of(const sim::Region& region);
    std::optional<Array> declared(const sim::Region& region);
    void add(SurveyedArray array, Identity identity);

    const LaunchSequence& sequence_;
    std::optional<Declarations> declarations_;
    std::vector<SurveyedArray> arrays_;
    std::vector<Identity> identities_;
};

}  // namespace wf::inspect

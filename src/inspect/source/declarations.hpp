#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "inspect/run/probe.hpp"
#include "launch/declared_arrays.hpp"
#include "launch/sequence.hpp"

namespace wf::inspect {

/// Puts memory into the source's terms, from a sequence's arrays and from what its `-G` code declares.
class Declarations {
  public:
    /// The sequence must outlive it. Throws SceneError.
    explicit Declarations(const LaunchSequence& sequence);

    std::optional<Array> of(const TouchedMemory& touched) const;
    /// `tile[3][5]`; where the declaration is not known, only the memory's name.
    std::string name_at(const TouchedMemory& touched, std::int64_t offset) const;

  private:
    const LaunchSequence& sequence_;
    DeclaredArrays variables_;
};

}  // namespace wf::inspect

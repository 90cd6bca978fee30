#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "inspect/memory/catalogue.hpp"
#include "inspect/memory/value_graph.hpp"

namespace wf::inspect {

/// One thread's write to some bytes of one element.
struct CellWrite {
    enum class Kind : std::uint8_t {
        store,
        update,  ///< An atomic that builds on what was there.
        kept,    ///< No write after all: the thread read the element, and a condition chose to leave it.
    };

    Cell cell;
    std::uint32_t first = 0;  ///< In bytes from the element's start.
    std::uint8_t size = 0;
    Kind kind = Kind::store;
    std::uint16_t thread = 0;  ///< Its number in the block.
    std::uint32_t phase = 0;
    int line = 0;
    ValueId own = 0;    ///< What the thread brought.
    ValueId value = 0;  ///< What the bytes then hold.
};

/// What an element's value came from, as far as one block's run tells.
struct CellOrigin {
    const CellWrite* last = nullptr;  ///< Null if the block did not write it.
    std::vector<ValueId> values;
    bool only_updated = false;  ///< All the block's writes were updates, so those of other blocks count too.
};

/// The values of one block's run, and its writes in the order in which they took effect.
struct BlockValues {
    ValueGraph graph;
    std::vector<CellWrite> writes;

    /// After that many phases.
    CellOrigin origin_of(Cell cell, std::size_t element_bytes, std::size_t phases) const;
    std::size_t bytes() const { return graph.bytes() + writes.size() * sizeof(CellWrite); }
};

/// The value that each byte of memory holds, for the bytes that one block has written.
class HeldValues {
  public:
    /// Some bytes of one access, as its thread sees them.
    struct Bytes {
        std::uint32_t region = 0;
        std::uint32_t thread = 0;
        std::int64_t offset = 0;
        std::uint32_t size = 0;
    };

    HeldValues(BlockValues& values, std::span<const sim::Region> regions, std::vector<MappedRegion> mapped);

    /// Forgets all that was written.
    void clear();
    std::size_t bytes() const { return pages_.size() * sizeof(Page); }

    ValueId load(Bytes from, std::uint32_t phase);
    /// `write` gives the kind, the thread, the phase, the line and the `own` value.
    void store(Bytes to, CellWrite write);

  private:
    static constexpr std::uint32_t page_bytes = 64;
    using Page = std::array<ValueId, page_bytes>;

    /// Null if nothing near them was written, unless `make` is set.
    ValueId* find(Bytes bytes, bool make);
    /// With `ValueGraph::stored_bit`, if any of them has it.
    ValueId joined(const ValueId* held, std::uint32_t size);

    BlockValues& values_;
    std::span<const sim::Region> regions_;
    std::vector<MappedRegion> mapped_;
    std::vector<std::vector<ValueId>> shared_;  ///< For each region of shared memory, all its bytes.
    std::vector<bool> written_;                 ///< For each region.
    std::unordered_map<std::uint64_t, Page> pages_;
};

}  // namespace wf::inspect

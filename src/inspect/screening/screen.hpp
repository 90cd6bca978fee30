#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "inspect/run/batch_probe.hpp"
#include "inspect/screening/doubt.hpp"

namespace wf::inspect {

// A screen is a quick probe that looks for anything from which a finding could come. It never explains one: it throws
// `Doubted`, and the launches are then watched warp by warp. So it may doubt correct code, and must doubt all the rest.

struct Doubted {
    Doubt doubt;
};

/// How closely a region must be watched. Each starts with the cheapest way, which suits nearly all.
struct Closeness {
    bool readers = false;     ///< It is read while it is written, so each read must be noted.
    std::uint32_t grain = 4;  ///< Of shared memory: the bytes of its smallest access.
};

/// Thrown by a screen that must start again, to watch a region of a kernel more closely.
struct TooCoarse {
    std::size_t entry = 0;
    std::uint32_t region = 0;
    Closeness needed;
};

/// By kernel and region.
class ClosenessTable {
  public:
    Closeness of(const WatchedLaunch& launch, std::uint32_t region) const {
        const auto found = table_.find({launch.entry, region});
        return found == table_.end() ? Closeness() : found->second;
    }
    void refine(const TooCoarse& request) { table_[{request.entry, request.region}] = request.needed; }

  private:
    std::map<std::pair<std::size_t, std::uint32_t>, Closeness> table_;
};

}  // namespace wf::inspect

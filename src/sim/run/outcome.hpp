#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "launch/executor.hpp"
#include "sim/memory.hpp"

namespace wf::sim {

/// The faults and the printed text of one worker. What they add up to does not depend on how work was shared out.
class Outcome {
  public:
    /// What `Usage` is to gain.
    struct Touched {
        ByteRange loaded;
        ByteRange stored;
    };

    /// Faults that agree in all this are counted as one.
    struct Cause {
        Fault::Kind kind = Fault::Kind::trap;
        int line = 0;
        std::uint64_t detail = 0;
        bool ends_launch = false;

        auto operator<=>(const Cause&) const = default;
    };

    /// Returns the fault, for the caller to word, if this is the earliest thread to meet it; otherwise null.
    Fault* count(const Cause& cause, std::uint64_t block, std::uint32_t thread, std::uint64_t times);
    bool can_print(std::size_t limit) const { return printed_size_ <= limit; }
    void print(std::uint64_t block, const std::string& text);

    Touched& touched(std::uint32_t region) {
        if (region >= touched_.size()) touched_.resize(region + 1);
        return touched_[region];
    }
    std::span<const Touched> touched() const { return touched_; }
    void add_work(std::uint64_t work) {
        work_ += work;
        longest_batch_ = std::max(longest_batch_, work);
    }

    void merge(const Outcome& other);
    void append_to(RunReport& report, std::size_t print_limit) const;

  private:
    struct Record {
        std::tuple<std::uint64_t, std::uint32_t> earliest;
        Fault fault;
    };

    std::map<Cause, Record> faults_;
    std::map<std::uint64_t, std::string> printed_;  ///< By block, in the order in which they start.
    std::size_t printed_size_ = 0;
    std::vector<Touched> touched_;  ///< By region.
    std::uint64_t work_ = 0;
    std::uint64_t longest_batch_ = 0;
};

}  // namespace wf::sim

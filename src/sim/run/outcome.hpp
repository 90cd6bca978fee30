#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "launch/executor.hpp"

namespace wf::sim {

/// The faults and the printed text of one worker. What they add up to does not depend on how work was shared out.
class Outcome {
  public:
    static constexpr std::size_t max_printed = 64 << 10;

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
    bool can_print() const { return printed_size_ <= max_printed; }
    void print(std::uint64_t block, const std::string& text);

    void merge(const Outcome& other);
    void append_to(RunReport& report) const;

  private:
    struct Record {
        std::tuple<std::uint64_t, std::uint32_t> earliest;
        Fault fault;
    };

    std::map<Cause, Record> faults_;
    std::map<std::uint64_t, std::string> printed_;  ///< By block.
    std::size_t printed_size_ = 0;
};

}  // namespace wf::sim

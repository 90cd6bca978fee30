#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "reader/context.hpp"

// How a file's own launches stand to each other, as seen from the function that leads to both.

namespace wf::reader {

/// As `Call::sites`, of any place in host code.
using Sites = std::vector<const Token*>;

/// Where each of the host's functions is first called from another.
class CallOrder {
  public:
    explicit CallOrder(const Outline& outline);

    Sites sites_of(const Token* place) const;

  private:
    const Outline& outline_;
    std::map<std::string_view, const Token*> first_calls_;
};

/// Gives each launch its `Call::sites`, and puts them in the order in which the host first makes them, if one function
/// leads to them all.
void put_in_host_order(const Outline& outline, std::vector<Call>& launches);

/// Whether the host makes only one of the two: they are in different branches of an `if` or a `switch`, outside loops.
bool are_alternatives(const Outline& outline, const Sites& one, const Sites& other);

/// Whether the host clears the buffer after the one launch and before the other.
bool is_cleared_between(const Reading& reading, std::string_view buffer, const Call& earlier, const Call& later);

}  // namespace wf::reader

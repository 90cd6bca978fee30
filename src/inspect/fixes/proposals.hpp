#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "inspect/edit.hpp"
#include "inspect/source/listing.hpp"

/// Changes that may mend the statement on a line. Each gives nothing where the source is not of the form that it knows.
namespace wf::inspect::propose {

/// A barrier before the later line.
std::vector<Proposal> barrier_between(const SourceFile& source, int earlier, int later);
/// A barrier after the line, within the loop that it is in.
std::vector<Proposal> barrier_after(const SourceFile& source, int line);
/// `atomicAdd` for `+=` or `++`.
std::vector<Proposal> atomic_update(const SourceFile& source, int line);
/// `= 0` for a variable of the function that the line is in.
std::vector<Proposal> first_value(const SourceFile& source, int line, std::string_view variable);
/// `(int)` on each unsigned value that the line's function compares with 0.
std::vector<Proposal> signed_tests(const SourceFile& source, int line);
/// `<` for the `!=` of a loop.
std::vector<Proposal> ordered_test(const SourceFile& source, int line);
/// `(float)` on each divisor in turn.
std::vector<Proposal> real_division(const SourceFile& source, int line);
/// `int` for the variables that the lines add to.
std::vector<Proposal> wider_sums(const SourceFile& source, const std::set<int>& lines);

/// The expressions on the lines that are cut to bytes. `channels` has a bit for each that is known to wrap.
std::vector<Tokens> narrowed_values(const SourceFile& source, const std::set<int>& lines, unsigned channels);

}  // namespace wf::inspect::propose

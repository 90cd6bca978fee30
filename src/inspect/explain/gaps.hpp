#pragma once

#include <string>

#include "inspect/explain/evidence.hpp"

// The elements of an output that no thread wrote.
namespace wf::inspect {

/// Those that ought to have been written, and were not.
ElementSet find_gaps(const Evidence& evidence, const WriteMap& writes);

/// Where they are, in a sentence. There must be one.
std::string describe_gaps(const WriteMap& writes, const ElementSet& gaps);

enum class GapPattern {
    cut_off,  ///< The writes stop short of an edge or of the end, or skip elements at even steps.
    border,   ///< Whole edges are left: opposite ones, or those that a filter has no neighbours for.
    shape,    ///< The threads choose where to draw.
};

GapPattern pattern_of_gaps(const Evidence& evidence, const WriteMap& writes, const ElementSet& gaps);

}  // namespace wf::inspect

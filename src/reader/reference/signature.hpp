#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "reader/model.hpp"

namespace wf::reader {

/// Whether the same bytes mean the same numbers in both types, whatever their members' names and signs.
bool same_layout(const ElementType& one, const ElementType& other);

/// For each of the work's parameters, the index of the reference's that it stands for; nothing if they do not fit.
/// Position decides where the types allow it. Otherwise each takes the next of its type.
std::optional<std::vector<std::size_t>> match_parameters(const LaunchSpec& work, const LaunchSpec& reference);

/// `add(const float*, float*, int)`
std::string signature_text(const LaunchSpec& launch);

}  // namespace wf::reader

#pragma once

#include <cstddef>
#include <vector>

#include "reader/context.hpp"

namespace wf::reader {

/// The kernel of a submission that takes the place of one launch of the reference.
struct Counterpart {
    Scene alone;  ///< What the submission says about that kernel, given the reference's roles.
    std::vector<const Item*> needed;
    std::vector<std::size_t> matches;  ///< As `match_parameters` gives them.
    bool states_size = false;          ///< Its own `@launch` or host code gives a size.
    bool states_format = false;        ///< Its own `@launch` gives one.

    const LaunchSpec& launch() const { return alone.launches.back(); }
};

/// One for each launch of `Settings::reference`: the kernel of the same name, or else the only one whose parameters
/// fit. Throws UnlikeReference and SceneError.
std::vector<Counterpart> find_counterparts(const Reading& reading, const Settings& settings);

}  // namespace wf::reader

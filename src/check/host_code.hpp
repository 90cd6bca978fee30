#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "inspect/source/listing.hpp"
#include "lexer/tokens.hpp"
#include "scene/scene.hpp"

namespace wf::check {

/// Whether the file has a function that only the host could run.
bool has_host_code(const scene::Scene& scene);

/// A `kernel<<<grid, block>>>(arguments)`, as a file spells it.
struct WrittenLaunch {
    int line = 0;
    std::vector<Tokens> configuration;
    std::vector<Tokens> arguments;
};

std::vector<WrittenLaunch> written_launches(Tokens file);

/// What a file's host code, which is never run, may do to an array beside the frame's launches.
class HostCode {
  public:
    explicit HostCode(const scene::Scene& scene);

    /// The line of a `cudaMemset` or a copy that fills the array; 0 if there is none.
    int filling_line(std::string_view array) const;
    /// The line of a copy into the array; 0 if there is none.
    int copying_line(std::string_view array) const;
    /// The line of a launch that is given the array at an offset, as in `data + RADIUS`; 0 if there is none.
    int offset_line(std::string_view array) const;
    /// The line of a launch that the frame lacks, or that the host makes several times; 0 if there is none.
    int unrun_launch_line() const;

  private:
    int filling_line(std::string_view array, bool only_copies) const;
    bool repeats(int line, int depth = 0) const;

    const scene::Scene& scene_;
    inspect::SourceFile file_;
};

}  // namespace wf::check

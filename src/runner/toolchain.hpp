#pragma once

#include <filesystem>
#include <string>

namespace wf::runner {

/// The programs that build a whole program, and look into it.
struct Toolchain {
    std::filesystem::path nvcc;
    std::filesystem::path compiler;  ///< For the host's code.
    std::filesystem::path objcopy;
    std::filesystem::path addr2line;
    std::filesystem::path runtime;      ///< Our `libwarpfield_cudart.so`.
    std::filesystem::path environment;  ///< The folder whose `lib` holds the libraries that Warpfield runs on.

    /// The folder whose `bin` holds nvcc.
    std::filesystem::path cuda() const { return nvcc.parent_path().parent_path(); }
    /// Whether a source is someone's own, rather than CUDA's or the system's.
    bool is_users(const std::filesystem::path& source) const;
};

/// From Warpfield's own environment, or else from `PATH`. Throws an Error that says how to get what is missing.
Toolchain find_toolchain();

/// In the same places. Empty if there is none.
std::filesystem::path find_program(const std::string& name);

}  // namespace wf::runner

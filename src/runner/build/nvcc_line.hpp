#pragma once

#include <span>
#include <string>
#include <vector>

namespace wf::runner {

/// An nvcc command line, taken apart. What chooses a card or a runtime library is left out.
struct NvccLine {
    enum class Goal {
        executable,  ///< Or a library.
        objects,
        device_link,
        other,  ///< Nothing that could run, as with `-E`, `-ptx` or `--version`.
    };
    struct Input {
        enum class Kind { cuda, host_source, for_linker };

        Kind kind = Kind::for_linker;
        std::string word;  ///< A file, or `-lNAME`.
    };

    Goal goal = Goal::executable;
    bool relocatable = false;
    bool archive = false;  ///< `-lib`
    std::string output;
    std::vector<Input> inputs;
    std::vector<std::string> options;             ///< For every step.
    std::vector<std::string> dependency_options;  ///< Such as `-MD`, for the step that makes an object.
    std::vector<std::string> link_options;
};

/// Throws UsageError.
NvccLine parse_nvcc_line(std::span<const std::string> words);

}  // namespace wf::runner

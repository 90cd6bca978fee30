#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "launch/array.hpp"
#include "launch/executor.hpp"

namespace wf {

/// A text that the device code was compiled from.
struct SourceText {
    enum class Kind : std::uint8_t { main, header, generated };

    std::string name;  ///< How its path ends in the PTX's `.file` table.
    Kind kind = Kind::main;
    std::string text;
};

/// The same code compiled with `-G`.
struct DebugCode {
    std::string ptx;
    std::map<std::string, std::string> symbols;  ///< Its names for the optimised PTX's kernels and variables.
};

/// An array of a launch sequence, and what it holds before the first launch.
struct InitialArray : Array {
    std::vector<std::byte> contents;  ///< Empty if nothing was put there, and then it is all zeros.
    /// It gets the numbers that this other array's colours are made from. The kernels also take a null pointer for it,
    /// which is what they get when they are watched, so that it adds nothing to their statistics.
    std::optional<std::size_t> numbers_behind;
    /// For each byte, whether nothing has written it yet. Empty if all of them count as written.
    std::vector<bool> unset;
    /// Bytes after its last element that kernels may touch too, as in the last row of pitched memory.
    std::size_t padding = 0;
};

/// What one parameter of a kernel gets.
struct LaunchArgument {
    enum class Meaning : std::uint8_t { none, width, height };

    std::string name;
    std::optional<std::size_t> array;          ///< For a pointer: its index in `LaunchSequence::arrays`.
    std::size_t pointee_bytes = 0;             ///< For a pointer: what the kernel's subscripts count. 0 if unknown.
    std::vector<std::byte> value;              ///< Otherwise, or if it may point into the middle of the array.
    std::optional<std::int64_t> whole_number;  ///< The value, if it is one.
    Meaning meaning = Meaning::none;           ///< Which side of the output it is known to be.
};

struct KernelLaunch {
    std::string kernel;  ///< As C++ names it.
    std::string symbol;  ///< As the optimised PTX does.
    LaunchShape shape;
    std::vector<LaunchArgument> arguments;
    int line = 0;  ///< Where the launch is written, or else the kernel.
    int kernel_line = 0;
    /// If there are any, probes see only these blocks, numbered with x first. The launch is too large to watch whole.
    std::vector<std::uint64_t> sampled_blocks;
};

/// Device code, arrays with their first contents, and the launches that work on them. It holds all that is needed to
/// run them again and again with the same result, and never changes, so threads share it freely.
struct LaunchSequence {
    std::string name;                  ///< What messages call the main source.
    std::vector<SourceText> sources;   ///< The main one comes first.
    std::vector<Diagnostic> warnings;  ///< The compiler's.
    std::string ptx;                   ///< Optimised.
    /// Compiles at the first call, from any thread. Throws SceneError.
    std::function<const DebugCode&()> debug_code;
    /// `__constant__` and `__device__` variables that do not start as the PTX says, by their names there.
    std::map<std::string, std::vector<std::byte>> variables;
    /// Those of them that are one number, by their names in the source and as it would spell them.
    std::map<std::string, std::string> constants;
    std::vector<InitialArray> arrays;
    std::vector<KernelLaunch> launches;
    /// The order in which the user sees it run. A replay follows it only if its simulator is given it, as
    /// `sim::Options::shuffle`. Checks do not, so that their findings never depend on it.
    Shuffle shuffle;

    /// The index of the array with that name; of several, the last.
    std::optional<std::size_t> find_array(std::string_view array_name) const;
    /// The array as one launch's source sees it, under the name of its parameter.
    Array seen_by(std::size_t launch, std::size_t array) const;
};

/// A kernel takes a picture as one row of whatever its pointer points to, so this is how to name what it reads there.
/// Any other array is only renamed.
Array through_pointer(Array array, std::string pointer_name, std::size_t pointee_bytes);

}  // namespace wf

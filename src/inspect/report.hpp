#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "launch/array.hpp"
#include "launch/executor.hpp"
#include "launch/statistics.hpp"

namespace wf::inspect {

/// In the order in which findings are listed: a kind comes before those that it tends to cause.
enum class Kind : std::uint8_t {
    compile,
    launch,
    unsupported,
    timeout,
    assertion,
    row_stride,
    barrier,
    race,
    uninitialised,
    misaligned,
    out_of_bounds,
    overwritten,
    unwritten,
    mismatch,
    goal,
    not_finite,
    wraps,
    truncated,
    still,
};

/// As the JSON spells it: `row-stride`.
std::string_view to_string(Kind kind);
Severity severity_of(Kind kind);

/// One flag for each element of an array, in their own order.
using ElementSet = std::vector<bool>;
/// By the array's index in the launch sequence.
using ElementSets = std::map<std::size_t, ElementSet>;

struct Finding {
    Kind kind = Kind::compile;
    std::uint64_t count = 0;
    int line = 0;  ///< In the user's source; 0 if no line is to blame.
    std::string message;
    std::string fix;
    std::string assumption;   ///< The guesses that it rests on, if any. `message` ends with this.
    std::string array;        ///< The one of the launch sequence that it is about, if any.
    bool of_picture = false;  ///< The elements that it counts are pixels.
    ElementSets elements;     ///< Where it shows; empty if nowhere in particular.
    int fix_line = 0;         ///< Where the fix goes, if that is not `line`.
    int column = 0;
    std::string file;  ///< Only if it is not the scene's own.
    /// The `ThreadId` that the message names first, if it is of the frame that was asked for.
    std::optional<std::uint32_t> thread;

    Severity severity() const { return severity_of(kind); }
    /// A few words that name its kind to a learner.
    std::string_view headline() const;
    /// What `count` counts, in the singular; empty for a kind with no count.
    std::string_view unit() const;
};

struct LaunchSummary {
    std::optional<Size> size;  ///< Of the picture, if there is one.
    LaunchShape shape;         ///< Of the last launch that is given an output, or else of the last.
};

enum class Verdict { pass, fail, ungraded };

std::string_view to_string(Verdict verdict);

struct Report {
    std::string scene;                    ///< `Source::name`.
    std::optional<LaunchSummary> launch;  ///< Unset if the scene could not be read.
    std::vector<Array> arrays;
    std::vector<Finding> findings;         ///< Root cause first.
    std::optional<Statistics> statistics;  ///< Unset unless a frame ran to its end.

    bool has_error() const;
    /// The first of that kind, or null.
    const Finding* find(Kind kind) const;
    /// `ungraded` if the simulator could not run the scene, else `fail` if there is an error.
    Verdict verdict() const;
};

}  // namespace wf::inspect

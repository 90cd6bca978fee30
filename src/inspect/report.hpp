#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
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
    not_finite,
    wraps,
    truncated,
    still,
};

/// As the JSON spells it: `row-stride`.
std::string_view to_string(Kind kind);
Severity severity_of(Kind kind);
/// A few words that name the kind to a learner.
std::string_view headline(Kind kind);
/// What `Finding::count` counts, in the singular; empty for a kind with no count.
std::string_view unit_of(Kind kind);

/// One flag for each pixel, row by row.
using PixelSet = std::vector<bool>;

struct Finding {
    Kind kind = Kind::compile;
    std::uint64_t count = 0;
    int line = 0;  ///< In the user's source; 0 if no line is to blame.
    std::string message;
    std::string fix;
    std::string assumption;  ///< The guesses that it rests on, if any. `message` ends with this.
    PixelSet pixels;         ///< Where it shows in the picture; empty if nowhere in particular.
    int fix_line = 0;        ///< Where the fix goes, if that is not `line`.
    int column = 0;
    std::string file;  ///< Only if it is not the scene's own.
    /// The `ThreadId` that the message names first, if it is of the frame that was asked for.
    std::optional<std::uint32_t> thread;

    Severity severity() const { return severity_of(kind); }
};

struct LaunchSummary {
    Size size;
    LaunchShape shape;  ///< Of the last launch that is given the picture.
};

enum class Verdict { pass, fail, ungraded };

std::string_view to_string(Verdict verdict);

struct Report {
    std::string scene;                     ///< `Source::name`.
    std::optional<LaunchSummary> launch;   ///< Unset if the scene could not be read.
    std::vector<Finding> findings;         ///< Root cause first.
    std::optional<Statistics> statistics;  ///< Unset unless a frame ran to its end.

    bool has_error() const;
    /// The first of that kind, or null.
    const Finding* find(Kind kind) const;
    /// `ungraded` if the simulator could not run the scene, else `fail` if there is an error.
    Verdict verdict() const;
};

}  // namespace wf::inspect

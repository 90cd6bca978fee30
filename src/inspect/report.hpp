#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "inspect/basis.hpp"
#include "inspect/edit.hpp"
#include "launch/array.hpp"
#include "launch/executor.hpp"
#include "launch/statistics.hpp"

namespace wf::inspect {

/// In the order in which findings are listed: a kind comes before those that it tends to cause.
enum class Kind : std::uint8_t {
    compile,
    launch,
    unsupported,
    api,
    host_pointer,
    freed,
    unsynchronised,
    timeout,
    assertion,
    row_stride,
    barrier,
    race,
    uninitialised,
    misaligned,
    out_of_bounds,
    crash,
    overwritten,
    unwritten,
    mismatch,
    goal,
    not_finite,
    unread,
    wraps,
    overflow,
    truncated,
    still,
    flat,
    sampled,
};

/// As the JSON spells it: `row-stride`.
std::string_view to_string(Kind kind);

/// One flag for each element of an array, in their own order.
using ElementSet = std::vector<bool>;
/// By the array's index in the launch sequence.
using ElementSets = std::map<std::size_t, ElementSet>;

/// Something that had to be guessed about a scene.
struct Guess {
    std::string text;    ///< A sentence.
    std::string remedy;  ///< The option or the directive that settles it, if there is one: `--size WxH`.
};

struct Finding {
    Kind kind = Kind::compile;
    std::uint64_t count = 0;
    int line = 0;  ///< In the user's source; 0 if no line is to blame.
    std::string message;
    std::string fix;          ///< In words, with no name that the source lacks. Code comes only from `edit`.
    std::string array;        ///< The one of the launch sequence that it is about, if any.
    bool of_picture = false;  ///< The elements that it counts are pixels.
    bool of_output = false;   ///< They are lines that a program printed.
    ElementSets elements;     ///< Where it shows; empty if nowhere in particular.
    int fix_line = 0;         ///< Where the fix goes, if that is not `line`.
    int column = 0;
    std::string file;  ///< Only if it is not the scene's own.
    /// The `ThreadId` that the message names first, if it is of the frame that was asked for.
    std::optional<std::uint32_t> thread;
    Basis basis;
    std::vector<Guess> guesses;       ///< Those that it rests on. `message` ends with their `assumption()`.
    bool may_be_meant = false;        ///< CUDA allows it, and correct programs do it.
    bool names_slip = false;          ///< Its cause is known, and is nothing that a program would do on purpose.
    std::vector<Proposal> proposals;  ///< The likeliest first. They are never shown.
    std::optional<Edit> edit;         ///< That of the proposal that was seen to work on a copy.

    /// A warning if its kind is one, if it rests on a guess, or if it may be meant.
    Severity severity() const;
    bool rests_on_guess() const { return !guesses.empty(); }
    /// Whether it would be an error, but for a guess, or says that one may have gone unseen.
    bool leaves_open() const;
    /// Its guesses and what settles them, in sentences. Empty if it has none.
    std::string assumption() const;
    /// A few words that name its kind to a learner.
    std::string_view headline() const;
    /// What `count` counts, in the singular; empty for a kind with no count.
    std::string_view unit() const;
};

struct LaunchSummary {
    std::optional<Size> size;  ///< Of the picture, if there is one.
    LaunchShape shape;         ///< Of the last launch that is given an output, or else of the last.
};

/// What a shuffled run left in the arrays, beside a run in order. It is no finding, and decides no verdict.
struct ShuffleEffect {
    struct Change {
        Array array;
        std::uint64_t elements = 0;  ///< Those whose bytes differ.
    };

    Shuffle shuffle;
    std::vector<Change> changes;  ///< Only of arrays that differ.
    std::string failure;          ///< Why there is nothing to compare, if there is not.
};

enum class Verdict { pass, fail, ungraded };

std::string_view to_string(Verdict verdict);

struct Report {
    std::string scene;                    ///< `Source::name`.
    std::optional<LaunchSummary> launch;  ///< Unset if the scene could not be read.
    std::vector<Array> arrays;
    std::vector<Finding> findings;          ///< Root cause first.
    std::optional<Statistics> statistics;   ///< Unset unless a frame ran to its end.
    std::vector<Guess> guesses;             ///< All that the run rests on, whether or not a finding does.
    bool has_host_code = false;             ///< Which is never run, and so was not checked.
    std::optional<ShuffleEffect> shuffled;  ///< If a shuffle was asked for.

    bool has_error() const;
    /// Whether blocks were left unwatched, so that the statistics are of the others alone.
    bool is_sampled() const { return find(Kind::sampled) != nullptr; }
    /// The first of that kind, or null.
    const Finding* find(Kind kind) const;
    /// The first finding that the verdict is owed to, or null if it is `pass`.
    const Finding* decisive() const;
    /// `ungraded` if the simulator could not run the scene, else `fail` if there is an error, else `ungraded` if a
    /// finding `leaves_open`.
    Verdict verdict() const;
};

}  // namespace wf::inspect

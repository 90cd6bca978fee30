#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "launch/executor.hpp"

// What the runtime, inside a user's program, tells Warpfield. It knows addresses and bytes. Lines, names and types are
// added later, from the program's debug information.

namespace wf::recording {

/// A call stack of the host. 0 is none.
using SiteId = std::uint32_t;

struct Frame {
    std::string object;        ///< A library, or empty for the executable.
    std::uint64_t offset = 0;  ///< Of an instruction in it.
};

struct Site {
    SiteId id = 0;
    std::vector<Frame> frames;  ///< The innermost first.
};

/// A part of the recording's file of bytes.
struct Blob {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

struct Allocation {
    enum class Kind : std::uint8_t { device, managed, pinned, registered, array, graphics, variable, handle };

    std::uint64_t id = 0;  ///< Counts from 1, and is never used again.
    Kind kind = Kind::device;
    BufferPlace placement;
    std::uint64_t bytes = 0;
    /// For pitched memory and arrays; otherwise 0.
    std::uint64_t pitch = 0;
    std::uint64_t row_bytes = 0;
    std::string symbol;  ///< Of a variable.
    SiteId made = 0;
    SiteId freed = 0;
    /// The last copy or memset that wrote to it, and how far from its start that reached.
    SiteId filled = 0;
    std::uint64_t filled_bytes = 0;

    bool host_can_touch() const { return kind >= Kind::managed && kind <= Kind::registered; }
};

struct Launch {
    std::uint64_t number = 0;  ///< Counts from 1.
    SiteId site = 0;
    std::uint32_t code = 0;
    std::string symbol;
    std::string file;  ///< Where the kernel is written.
    int line = 0;
    LaunchShape shape;
    std::vector<std::vector<std::uint8_t>> arguments;
    std::vector<std::uint64_t> pointees;  ///< For each argument, the allocation that it points into, or 0.
};

/// Optimised PTX, linked if it was compiled in parts.
struct Code {
    std::uint32_t id = 0;
    std::string object;  ///< As in a `Frame`.
    Blob ptx;
};

/// One entry of the timeline.
struct Step {
    enum class Kind : std::uint8_t { allocate, free, copy, fill, launch, wait };

    Kind kind = Kind::allocate;
    std::string call;
    SiteId site = 0;
    std::uint64_t bytes = 0;
    std::uint64_t from = 0;  ///< An allocation, or 0 for the host's own memory.
    std::uint64_t stream = 0;
    std::uint64_t to = 0;
    std::optional<Allocation> made;
    std::optional<Launch> launch;
};

struct SavedMemory {
    Allocation allocation;
    Blob contents;        ///< Empty if nothing has written it.
    Blob written;         ///< A byte for each of its own, whose lowest bit says so. Empty if none or all have been.
    bool stored = false;  ///< The launch wrote to it.
};

struct SavedVariable {
    std::string symbol;
    Blob contents;
};

/// A launch, with the memory that it touched or was given, as that was before it.
struct KeptLaunch {
    Launch launch;
    bool first_of_its_kind = false;  ///< No earlier one had its site, kernel and shape, so it is to be checked.
    std::uint64_t work = 0;
    bool ran_to_end = false;
    std::vector<SavedMemory> memory;
    std::vector<SavedVariable> variables;
};

/// The same memory after a launch, for a film.
struct FilmFrame {
    Launch launch;
    std::vector<SavedMemory> memory;
};

/// What kernels wrote and the host then fetched or could see, as it was in the end.
struct Result {
    Allocation allocation;
    std::uint64_t offset = 0;
    Blob contents;
};

/// A mistake that the runtime can put into words by itself. In them, `{memory}` stands for the name of `memory`, and
/// `{cause}` for the line of `cause`.
struct Mistake {
    enum class Kind : std::uint8_t { api, launch, unsupported, freed, host_pointer, unsynchronised, unread, crash };

    Kind kind = Kind::api;
    std::string message;
    std::string fix;
    std::optional<Allocation> memory;
    SiteId cause = 0;
    bool fix_at_cause = false;
    SiteId site = 0;
};

/// The first fault of its kind at one line of a kernel.
struct KernelFault {
    enum class Target : std::uint8_t { other, freed, host };

    Launch launch;
    Fault fault;
    Target target = Target::other;
    std::optional<Allocation> memory;  ///< That the access was in or near.
};

/// The host fetched bytes that nothing had written.
struct Gaps {
    Allocation allocation;
    SiteId site = 0;
    Blob unwritten;                     ///< A byte for each of the allocation's: 1 if it is one of them.
    std::optional<Launch> last_launch;  ///< That wrote it or, if none did, was given it.
};

/// The only copy of some results took just their first bytes.
struct ShortCopy {
    Allocation allocation;
    SiteId site = 0;
    std::uint64_t copied = 0;
    std::uint64_t results = 0;
};

/// The program exits in an orderly way.
struct End {
    std::uint64_t launches = 0;
    std::uint64_t steps = 0;
};

using Event = std::variant<Site, Code, Step, KeptLaunch, FilmFrame, Result, Mistake, KernelFault, Gaps, ShortCopy, End>;

/// What Warpfield asks of the runtime.
struct Request {
    bool check = true;         ///< Look for mistakes, and keep the first launch of each kind.
    bool keep_all = false;     ///< Keep every launch, while there is room.
    std::uint64_t launch = 0;  ///< Keep and check this one in any case.
    bool film = false;
    /// Record the `Result`s, and give `srand` the same seed whatever it is asked for.
    bool grade = false;
    /// Take longer over the first launches and copies, which shows what part of the output is a time.
    bool dawdle = false;
    bool console = false;  ///< Someone reads the output as it comes, so it is not buffered.
    Shuffle shuffle;
};

/// The timeline has this many steps at most.
inline constexpr std::size_t max_steps = 10'000;

/// The environment variable that names a recording's folder, and the files in that.
inline constexpr const char* folder_variable = "WARPFIELD_RECORDING";
inline constexpr const char* request_file = "request";
inline constexpr const char* events_file = "events";
inline constexpr const char* bytes_file = "bytes";

// One line of JSON each. Those that read it throw Error.
std::string to_line(const Event& event);
std::string to_line(const Request& request);
Event parse_event(std::string_view line);
Request parse_request(std::string_view line);

}  // namespace wf::recording

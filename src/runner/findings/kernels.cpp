#include "runner/findings/kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "core/text.hpp"
#include "inspect/explain/failures.hpp"
#include "inspect/inspection.hpp"
#include "inspect/run/sampling.hpp"
#include "runner/replays.hpp"

namespace wf::runner {
namespace {

using inspect::Finding;
using inspect::Kind;
using recording::KernelFault;

// What keeps the watching of a run to some seconds for each kernel. The work is the simulator's own count, so the same
// blocks are chosen every time.
constexpr std::uint64_t most_watched_work = 30'000'000;
constexpr std::uint64_t most_watched_warps = 65'536;
constexpr std::uint64_t most_work_of_a_run = 10 * most_watched_work;
constexpr std::size_t most_watched_launches = 40;

/// Whether the number is what the launch counts its elements by: an argument, two of them multiplied, or its threads.
bool counts_elements(const Run& run, const recording::Launch& launch, std::uint64_t number) {
    std::vector<double> values{1};
    for (std::size_t index = 0; index < launch.arguments.size(); ++index)
        if (const auto value = whole_number(run.kernel_of(launch), launch, index))
            values.push_back(static_cast<double>(*value));
    for (const double one : values)
        if (std::ranges::any_of(values, [&](double other) { return one * other == static_cast<double>(number); }))
            return true;
    const std::uint64_t block = launch.shape.block.count();
    return divide_up(number, block) == launch.shape.grid.count();
}

/// Puts a cause that lies in the host's code into an `out-of-bounds`, and returns its place.
SourcePlace explain_overrun(const Run& run, const KernelFault& seen, Finding& finding) {
    const BadAccess& access = *seen.fault.access;
    if (!seen.memory || !access.offset || *access.offset < 0 || access.bytes == 0) return {};
    constexpr std::int64_t wrapped = std::int64_t{1} << 32;
    if (const std::int64_t index = *access.offset / access.bytes; index < wrapped && index >= wrapped - (1 << 24)) {
        finding.message += fmt::format(" That index is what {} becomes as an unsigned number.", index - wrapped);
        finding.fix =
            "An unsigned number is never below 0, so a test such as x - 1 >= 0 is always true. Use int, or test "
            "before subtracting.";
        return {};
    }
    const std::size_t element = std::max<std::size_t>(run.array_of(*seen.memory).element.bytes, access.bytes);
    if (element == 1 || seen.memory->made == 0 || !counts_elements(run, seen.launch, seen.memory->bytes)) return {};
    finding.message +=
        fmt::format(" It has {0} bytes, where {0} elements would need {1}.", fmt::group_digits(seen.memory->bytes),
                    fmt::group_digits(seen.memory->bytes * element));
    finding.fix =
        "An allocation counts bytes. If that number was meant as elements, multiply it by their sizeof, and "
        "do the same in the copies.";
    return run.record().place_of(seen.memory->made);
}

/// The same for an `uninitialised` array.
SourcePlace explain_unset(const Run& run, const recording::Allocation& allocation, const Array& array,
                          Finding& finding) {
    if (allocation.filled == 0) return run.record().place_of(allocation.made);
    const SourcePlace filled = run.record().place_of(allocation.filled);
    if (array.element.bytes == 1 || allocation.filled_bytes != array.count()) return filled;
    finding.message += fmt::format(" Only its first {} were filled, which is its number of elements.",
                                   counted(allocation.filled_bytes, "byte"));
    finding.fix = "A copy or a memset counts bytes: multiply the number of elements by their sizeof.";
    return filled;
}

/// The parameter whose pointer lies nearest below the address.
std::string parameter_before(const Run& run, const recording::Launch& launch, std::uint64_t address) {
    const std::vector<ptx::Parameter>& parameters = run.kernel_of(launch).parameters;
    std::string name;
    std::uint64_t nearest = std::uint64_t{1} << 32;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        std::uint64_t pointer = 0;
        if (!parameters[index].is_pointer || launch.arguments[index].size() != sizeof pointer) continue;
        std::memcpy(&pointer, launch.arguments[index].data(), sizeof pointer);
        if (address - pointer < nearest) std::tie(name, nearest) = std::pair(parameters[index].name, address - pointer);
    }
    return name;
}

class KernelFindings {
  public:
    KernelFindings(FindingCollector& findings, const std::stop_token& stop)
        : findings_(findings), run_(findings.run), stop_(stop), faults_(run_.record().all<KernelFault>()) {}

    std::map<std::uint64_t, WatchedLaunch> add_all() {
        std::set<std::uint64_t> spoilt;
        for (const KernelFault& seen : faults_) {
            if (seen.target == KernelFault::Target::other || !seen.fault.access) continue;
            add_wrong_memory(seen);
            spoilt.insert(seen.launch.number);
        }
        for (const recording::KeptLaunch& kept : run_.record().all<recording::KeptLaunch>()) {
            if (!kept.first_of_its_kind || !kept.ran_to_end || spoilt.contains(kept.launch.number) ||
                stop_.stop_requested())
                continue;
            try {
                watch(kept);
            } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is counted among those that were not watched.
            }
        }
        for (const KernelFault& seen : faults_)
            if (seen.target == KernelFault::Target::other) add_fault(seen);
        return std::move(watched_);
    }

  private:
    /// In a library's kernel, the line that called the library.
    SourcePlace place_of(const KernelFault& seen) const {
        const KernelFacts& kernel = run_.kernel_of(seen.launch);
        if (!kernel.is_users) return run_.record().place_of(seen.launch.site);
        return {kernel.file, seen.fault.line != 0 ? seen.fault.line : seen.launch.line};
    }

    static std::string thread_of(const KernelFault& seen) {
        return fmt::format("Thread {} of block {}", inspect::coordinates(seen.fault.thread, seen.launch.shape.block),
                           inspect::coordinates(seen.fault.block, seen.launch.shape.grid));
    }

    void add_wrong_memory(const KernelFault& seen) {
        const std::string_view verb = verb_of(seen.fault.access->kind);
        const SourcePlace place = place_of(seen);
        const std::string name = parameter_before(run_, seen.launch, seen.fault.access->address);
        if (seen.target == KernelFault::Target::freed && seen.memory) {
            const SourcePlace freed = run_.record().place_of(seen.memory->freed);
            return findings_.add({.kind = Kind::freed,
                                  .message = fmt::format("{} {} {}, which was freed on {}.", thread_of(seen), verb,
                                                         name.empty() ? run_.in_words(*seen.memory) : "'" + name + "'",
                                                         findings_.line_in_words(freed, place)),
                                  .fix = "Free memory only after the last launch that uses it.",
                                  .array = name},
                                 place, freed);
        }
        findings_.add(
            {.kind = Kind::host_pointer,
             .message = fmt::format("{} {} the host's own memory, {}.", thread_of(seen), verb,
                                    name.empty() ? "through a pointer that was copied to the device as it is"
                                                 : fmt::format("which the launch passes as '{}'", name)),
             .fix = "Allocate device memory with cudaMalloc, copy the values there, and pass that pointer. Or "
                    "use cudaMallocManaged.",
             .array = name},
            place, run_.record().place_of(seen.launch.site));
    }

    /// A fault that no watched launch has explained.
    void add_fault(const KernelFault& seen) {
        const SourcePlace place = place_of(seen);
        if (!seen.fault.access) {
            for (Finding& finding : inspect::findings_of(RunReport{.faults = {seen.fault}}, run_.source(place.file))) {
                if (finding.kind == Kind::unsupported && run_.sources().files.size() > 1)
                    finding.fix += " A __device__ function in another source needs -rdc=true, on a card too.";
                findings_.add(finding, run_.kernel_of(seen.launch).is_users && finding.line != 0
                                           ? SourcePlace{place.file, finding.line}
                                           : place);
            }
            return;
        }
        const Kind kind = seen.fault.kind == Fault::Kind::misaligned ? Kind::misaligned : Kind::out_of_bounds;
        if (explained_.contains({seen.launch.symbol, kind})) return;
        const BadAccess& access = *seen.fault.access;
        std::optional<Array> array;
        if (seen.memory && seen.memory->symbol.empty()) array = run_.array_of(*seen.memory);
        if (array && array->name.empty()) array->name = "memory";
        Finding finding{.kind = kind,
                        .count = seen.fault.count,
                        .message = fmt::format("{} {} That is in launch {}.", thread_of(seen),
                                               describe(access, array ? &*array : nullptr), seen.launch.number),
                        .fix = kind == Kind::misaligned
                                   ? "Cast the pointer first and index it afterwards."
                                   : "Keep the index within the elements: test it first, or clamp it.",
                        .array = array ? array->name : ""};
        const SourcePlace cause = kind == Kind::out_of_bounds ? explain_overrun(run_, seen, finding) : SourcePlace();
        findings_.add(std::move(finding), place, cause);
    }

    /// The fault of the real run that a finding stands for, if there was one.
    const KernelFault* fault_behind(const recording::Launch& launch, const Finding& finding) const {
        for (const KernelFault& seen : faults_)
            if (seen.launch.number == launch.number && seen.fault.access && seen.fault.line == finding.line &&
                (!seen.memory || finding.basis.memory.array.has_value()))
                return &seen;
        return nullptr;
    }

    void watch(const recording::KeptLaunch& kept) {
        const recording::Launch& launch = kept.launch;
        const KernelFacts& kernel = run_.kernel_of(launch);
        const std::uint64_t blocks = launch.shape.grid.count();
        if (!kernel.debug_code || watched_.size() == most_watched_launches || blocks == 0) return;
        const std::uint64_t block_work = kept.work / blocks + 1;
        const std::uint64_t block_warps =
            std::max<std::uint64_t>(divide_up<std::uint64_t>(launch.shape.block.count(), warp_size), 1);
        const std::uint64_t allowance = work_ < most_work_of_a_run ? most_watched_work : most_watched_work / 10;
        const std::uint64_t affordable = std::min(allowance / block_work, most_watched_warps / block_warps);
        if (affordable == 0) return;

        LaunchSequence sequence = sequence_of(run_, kept);
        if (affordable >= blocks) {
            observe_shapes(sequence, stop_);
        } else {
            sequence.launches.front().sampled_blocks = inspect::sample_blocks(launch.shape.grid, affordable / 2 + 1);
        }
        const std::vector<std::uint64_t>& sampled = sequence.launches.front().sampled_blocks;
        const WatchedLaunch seen{sampled.empty() ? blocks : sampled.size()};
        work_ += seen.blocks * block_work;
        inspect::Report report = inspect::examine(sequence, {.stop = stop_}).report;
        // The real launch ended, so a replay that does not has lost something, such as a block that it waits for.
        if (!report.statistics && report.find(Kind::overwritten) == nullptr) return;
        watched_[launch.number] = {seen.blocks, sampled.empty() ? report.statistics : std::nullopt};
        for (Finding& finding : report.findings) add_watched(kept, sequence, finding);
    }

    void add_watched(const recording::KeptLaunch& kept, const LaunchSequence& sequence, Finding& finding) {
        const recording::Launch& launch = kept.launch;
        const std::filesystem::path& file = run_.kernel_of(launch).file;
        SourcePlace cause{file, finding.fix_line};
        if (finding.fix_line == sequence.launches.front().line) cause = run_.record().place_of(launch.site);
        const std::optional<std::size_t> array = finding.basis.memory.array;
        if (finding.kind == Kind::out_of_bounds || finding.kind == Kind::misaligned) {
            const KernelFault* const real = fault_behind(launch, finding);
            // The -G code may load what it never uses, from memory that the real launch did not touch and we did not
            // keep.
            if (real == nullptr && finding.basis.behaviour == inspect::Basis::Behaviour::results) return;
            explained_.emplace(launch.symbol, finding.kind);
            if (real != nullptr && finding.kind == Kind::out_of_bounds)
                if (const SourcePlace host = explain_overrun(run_, *real, finding); host.line != 0) cause = host;
        } else if (finding.kind == Kind::uninitialised && array) {
            cause = explain_unset(run_, kept.memory[*array].allocation, sequence.arrays[*array], finding);
        } else if (finding.kind == Kind::unwritten) {
            return;
        }
        findings_.add(finding, {file, finding.line != 0 ? finding.line : launch.line}, cause);
    }

    FindingCollector& findings_;
    const Run& run_;
    const std::stop_token& stop_;
    std::vector<std::reference_wrapper<const KernelFault>> faults_;
    std::set<std::pair<std::string, Kind>> explained_;  ///< By kernel.
    std::map<std::uint64_t, WatchedLaunch> watched_;
    std::uint64_t work_ = 0;
};

}  // namespace

std::map<std::uint64_t, WatchedLaunch> add_kernel_findings(FindingCollector& findings, const std::stop_token& stop) {
    return KernelFindings(findings, stop).add_all();
}

}  // namespace wf::runner

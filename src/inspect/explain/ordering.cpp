#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/text.hpp"
#include "inspect/explain/evidence.hpp"
#include "inspect/fixes/proposals.hpp"

namespace wf::inspect {
namespace {

Finding about_threads(Kind kind, const Evidence& evidence, const IndexSet& threads, ThreadId named, int line,
                      Explanation mistake, Basis basis) {
    Finding finding{.kind = kind,
                    .count = threads.count(),
                    .line = line,
                    .elements = evidence.written_by(threads),
                    .thread = named};
    tell(finding, std::move(mistake));
    finding.basis = std::move(basis);
    return finding;
}

/// In a block of another shape, other threads would meet.
Basis of_this_launch(Basis::Behaviour behaviour, Basis::Memory memory = {}) {
    return {.behaviour = behaviour, .memory = memory, .launch = true, .particular_launch = true};
}

Basis basis_of(const Conflict& race) {
    Basis basis = of_this_launch(Basis::Behaviour::accesses, {race.touched.array, race.touched.memory.is_shared()});
    // A barrier or an atomic that is missing would be missing from any launch.
    basis.launch = basis.particular_launch = race.other.kind != AccessKind::load;
    return basis;
}

Explanation explain_barrier(const Numbering& numbering, const MissedBarrier& missed, bool skipped) {
    const std::string partial =
        fmt::format("Only {} of a block's {} threads reach this barrier. {}", missed.present,
                    numbering.place(missed.absent).grid->block_threads, capitalised(numbering.name(missed.absent)));
    if (missed.other_line != 0)
        return {fmt::format("{} waits at another, on line {}.", partial, missed.other_line),
                "Move __syncthreads() out of the branch or the loop, so that every thread of the block comes to the "
                "same one."};
    if (skipped)
        return {partial + " goes past it and works on, and CUDA promises nothing about such a barrier.",
                "Move __syncthreads() out of the branch: put the test around the work before and after it."};
    return {partial +
                " leaves the kernel first. That is allowed, since a barrier does not wait for threads that have "
                "finished.",
            "Nothing need change, unless the others need something that those threads would have stored."};
}

Explanation explain_race(const Evidence& evidence, const Conflict& race) {
    const Numbering& numbering = evidence.numbering;
    const SourceFile& source = evidence.listing.main_file();
    const bool shared = race.touched.memory.is_shared();
    const ThreadPlace writer = numbering.place(race.writer.thread);
    const ThreadPlace other = numbering.place(race.other.thread);
    const bool one_block = writer.block_id() == other.block_id();
    const std::string cause = fmt::format("{} {} {} on line {}, and {} {} it on line {}. {}, so either may come first.",
                                          capitalised(numbering.name(race.other.thread)), verb_of(race.other.kind),
                                          evidence.declarations().name_at(race.touched, race.offset), race.other.line,
                                          one_block ? "thread " + coordinates(writer.thread(), writer.grid->shape.block)
                                                    : numbering.name(race.writer.thread),
                                          verb_of(race.writer.kind), race.writer.line,
                                          one_block ? "No barrier lies between them" : "Blocks run in any order");
    if (race.writer.line == race.other.line && evidence.conflicts.lost_update)
        return {.cause = cause,
                .fix = "Threads that update one place must take turns: use an atomic, such as atomicAdd.",
                .proposals = propose::atomic_update(source, race.other.line)};
    if (!shared && !(one_block && writer.grid->blocks() == 1))
        return {cause, race.other.kind == AccessKind::load ? "Read from one buffer and write to another, or split the "
                                                             "work into two launches: no barrier reaches across blocks."
                                                           : "Give each thread a place of its own, or use an atomic."};
    if (race.writer.line == race.other.line)
        return {cause,
                race.other.kind == AccessKind::load
                    ? "Put __syncthreads() between one round's writes and the next round's reads; if one line "
                      "does both, read into a variable first."
                    : "Give each thread a place of its own, or let one thread of the block do it.",
                0,
                race.other.kind == AccessKind::load ? propose::barrier_after(source, race.other.line)
                                                    : std::vector<Proposal>()};
    const int earlier = std::min(race.writer.line, race.other.line);
    const int later = std::max(race.writer.line, race.other.line);
    if (std::ranges::any_of(std::views::iota(earlier, later),
                            [&](int line) { return source.line(line).mentions("__syncthreads"); }))
        return {cause,
                fmt::format("The loop's next round starts too soon: put another __syncthreads() after line {}.", later),
                0, propose::barrier_after(source, later)};
    return {cause,
            fmt::format("Put __syncthreads() between lines {} and {}, where every thread reaches it.", earlier, later),
            0, propose::barrier_between(source, earlier, later)};
}

constexpr std::string_view unset_fix = "Give it a value where it is declared.";

std::string describe_unset(std::string_view who, const std::string& name) {
    return fmt::format("{} uses {} before anything is assigned to it. Variables do not start at zero.", who,
                       name.empty() ? "a variable" : "'" + name + "'");
}

Explanation explain_unset(const Evidence& evidence, const UnsetUse& use) {
    const std::string who = capitalised(evidence.numbering.name(use.thread));
    if (use.memory && use.memory->array)
        return {fmt::format("{} uses {}, which nothing has written. New device memory does not start at zero.", who,
                            evidence.declarations().name_at(*use.memory, use.offset)),
                "Before the launch, clear it with cudaMemset, or fill it with cudaMemcpy."};
    if (use.memory)
        return {
            fmt::format("{} uses {}, which no thread of its block has written. Shared memory does not start at zero.",
                        who, evidence.declarations().name_at(*use.memory, use.offset)),
            "Fill every element that is read, edges included, and then call __syncthreads()."};
    return {.cause = describe_unset(who, use.name),
            .fix = std::string(unset_fix),
            .proposals = propose::first_value(evidence.listing.main_file(), use.line, use.name)};
}

/// The compiler may fold an unset variable away, even with `-G`, but it warns of it first.
std::optional<Finding> unset_by_warning(const Evidence& evidence) {
    for (const Diagnostic& warning : evidence.sequence.warnings) {
        // The line itself may have no code left, but the next in its block runs as often.
        auto line = static_cast<std::size_t>(warning.line);
        while (line < evidence.lines.size() && evidence.lines[line].threads == 0 &&
               !evidence.listing.main_file().line(static_cast<int>(line)).mentions("}"))
            ++line;
        if (warning.cause != Diagnostic::Cause::used_before_set || warning.file != evidence.sequence.name ||
            line >= evidence.lines.size() || evidence.lines[line].threads == 0)
            continue;
        Finding finding{.kind = Kind::uninitialised,
                        .count = std::min<std::uint64_t>(evidence.lines[line].threads, evidence.numbering.threads()),
                        .line = warning.line,
                        .message = describe_unset("This line", warning.subject),
                        .fix = std::string(unset_fix)};
        finding.proposals = propose::first_value(evidence.listing.main_file(), warning.line, warning.subject);
        return finding;
    }
    return std::nullopt;
}

}  // namespace

void explain_ordering(const Evidence& evidence, std::vector<Finding>& findings) {
    const Numbering& numbering = evidence.numbering;
    const bool skipped = evidence.barriers.skipped.first.has_value();
    if (const auto& [threads, missed] = skipped ? evidence.barriers.skipped : evidence.barriers.left; missed) {
        findings.push_back(about_threads(Kind::barrier, evidence, threads, missed->absent, missed->line,
                                         explain_barrier(numbering, *missed, skipped),
                                         of_this_launch(Basis::Behaviour::barriers)));
        findings.back().may_be_meant = !skipped;
    }

    const Conflicts& conflicts = evidence.conflicts;
    if (conflicts.race)
        findings.push_back(about_threads(Kind::race, evidence, conflicts.racing_threads, conflicts.race->other.thread,
                                         conflicts.race->other.line, explain_race(evidence, *conflicts.race),
                                         basis_of(*conflicts.race)));

    // A read that wins a race finds nothing written yet, which is no second mistake.
    UnsetUses unset = evidence.flow.unset_variables;
    if (const UnsetUses& shared = evidence.flow.unset_shared; shared.first && !conflicts.in_shared_memory) {
        for (ThreadId thread = 0; thread < numbering.threads(); ++thread)
            if (shared.threads.contains(thread)) unset.threads.add(thread);
        if (!unset.first) unset.first = shared.first;
    }
    if (unset.first)
        findings.push_back(about_threads(Kind::uninitialised, evidence, unset.threads, unset.first->thread,
                                         unset.first->line, explain_unset(evidence, *unset.first),
                                         unset.first->memory
                                             ? of_this_launch(Basis::Behaviour::accesses, {.shared = true})
                                             : Basis{.behaviour = Basis::Behaviour::branches}));
    else if (std::optional<Finding> warned = unset_by_warning(evidence))
        findings.push_back(std::move(*warned));

    if (const auto& [threads, use] = evidence.flow.unset_global; use && !conflicts.race) {
        findings.push_back(about_threads(Kind::uninitialised, evidence, threads, use->thread, use->line,
                                         explain_unset(evidence, *use), {.memory = {use->memory->array}}));
        findings.back().array = evidence.sequence.arrays[*use->memory->array].name;
    }
}

}  // namespace wf::inspect

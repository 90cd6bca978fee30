#include "inspect/explain/failures.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspect/fixes/proposals.hpp"

namespace wf::inspect {
namespace {

/// The nearest loop that starts on or above the line, in the same function.
int loop_around(const SourceFile& source, int line) {
    for (; line > 0; --line) {
        const Tokens tokens = source.line(line);
        if (tokens.mentions("for") || tokens.mentions("while") || tokens.mentions("do")) return line;
        if (tokens.mentions("__global__") || tokens.mentions("__device__")) break;
    }
    return 0;
}

std::optional<Finding> finding_of(const Fault& fault, const SourceFile& source) {
    Finding finding{.line = fault.line, .basis = {.behaviour = Basis::Behaviour::branches}};
    finding.basis.launch = finding.basis.particular_launch =
        fault.kind != Fault::Kind::timeout && fault.kind != Fault::Kind::stack_overflow;
    const auto place = [](Dim3 index) {
        return fmt::format("({}, {}{})", index.x, index.y, index.z == 0 ? "" : fmt::format(", {}", index.z));
    };
    finding.message =
        fmt::format("{} It happens in thread {} of block {}.", fault.message, place(fault.thread), place(fault.block));
    switch (fault.kind) {
    case Fault::Kind::out_of_bounds:
    case Fault::Kind::misaligned:
        if (fault.access) return std::nullopt;
        finding.kind = Kind::out_of_bounds;
        finding.count = fault.count;
        finding.basis.extent = true;
        finding.fix = "Pass the handle that the host made, and let the threads that have no texel leave first.";
        break;
    case Fault::Kind::timeout:
        finding.kind = Kind::timeout;
        if (const int loop = loop_around(source, fault.line)) finding.line = loop;
        finding.fix =
            source.statement(finding.line).mentions("!=")
                ? "A counter can step over the value that != waits for, above all a float. Test with < instead."
                : "Make sure that the loop's condition turns false for every thread, or cap its rounds.";
        finding.proposals = propose::ordered_test(source, finding.line);
        if (finding.proposals.empty()) finding.proposals = propose::signed_tests(source, finding.line);
        break;
    case Fault::Kind::stack_overflow:
        finding.kind = Kind::timeout;
        finding.fix = "Give the recursion a case that ends it, or write it as a loop.";
        break;
    case Fault::Kind::deadlock:
        finding.kind = Kind::barrier;
        finding.count = fault.count;
        finding.fix = "Every thread that a barrier or a warp's mask names must come to it.";
        break;
    case Fault::Kind::trap:
        finding.kind = Kind::assertion;
        finding.fix = "Follow that thread to this line, and look at the values that brought it there.";
        break;
    case Fault::Kind::assertion:
        finding.kind = Kind::assertion;
        finding.fix = "Find out why the condition is false for that thread. Spare threads past the edge count too.";
        break;
    case Fault::Kind::unsupported:
        finding.kind = Kind::unsupported;
        finding.message = fault.message;
        finding.basis = {};
        finding.fix = "This need not be a mistake, but only a GPU can run it.";
        break;
    }
    return finding;
}

}  // namespace

std::vector<Finding> findings_of(const Error& error, Kind kind, std::string_view scene_name) {
    std::vector<Finding> findings;
    if (const auto* refusal = dynamic_cast<const SceneError*>(&error)) {
        using enum SceneError::Kind;
        kind = refusal->kind() == compile  ? Kind::compile
               : refusal->kind() == launch ? Kind::launch
                                           : Kind::unsupported;
        for (const Diagnostic& diagnostic : refusal->diagnostics()) {
            if (diagnostic.severity != Severity::error) continue;
            findings.push_back({.kind = kind,
                                .line = diagnostic.line,
                                .message = diagnostic.message,
                                .fix = diagnostic.fix,
                                .column = diagnostic.column,
                                .file = diagnostic.file == scene_name ? "" : diagnostic.file,
                                .basis = {.launch = kind == Kind::launch, .particular_launch = kind == Kind::launch}});
        }
    }
    if (findings.empty()) findings.push_back({.kind = kind, .message = error.what()});
    return findings;
}

std::vector<Finding> findings_of(const RunReport& run, const SourceFile& source, const Numbering& numbering) {
    std::vector<Finding> findings;
    for (const Fault& fault : run.faults) {
        std::optional<Finding> finding = finding_of(fault, source);
        if (finding && finding->kind != Kind::unsupported && numbering.grids().size() == 1) {
            const Grid& grid = numbering.grids().front();
            finding->thread = grid.thread_id(fault.block, 0) + flatten(fault.thread, grid.shape.block);
        }
        if (finding && std::ranges::find(findings, finding->kind, &Finding::kind) == findings.end())
            findings.push_back(std::move(*finding));
    }
    return findings;
}

}  // namespace wf::inspect

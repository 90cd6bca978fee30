#include "inspect/explain/not_finite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "ptx/debug/names.hpp"

namespace wf::inspect {
namespace {

/// An operation that made a NaN or an infinity out of numbers.
struct NotFiniteCause {
    int line = 0;
    std::string operation;  ///< A PTX opcode, or the name of a library function.
    bool is_call = false;
    std::vector<double> operands;
    double result = 0;
};

/// Watches one thread's floats in the user's code.
class CauseProbe final : public Probe {
  public:
    CauseProbe(const Listing& listing, ThreadPlace thread) : listing_(listing), thread_(thread) {}

    std::optional<NotFiniteCause> cause;

    bool watches(const ptx::Function& /*function*/, const ptx::Instruction& instruction) override {
        const ptx::Type type = instruction.type();
        return watched.grid->launch == thread_.grid->launch && (type == ptx::Type::f32 || type == ptx::Type::f64) &&
               instruction.vector_size == 1 && instruction.opcode != "mov" && instruction.opcode != "setp" &&
               (instruction.address() == nullptr || instruction.space == ptx::Space::param) &&
               listing_.is_users(*watched.module, instruction.position);
    }

    void on_call(const sim::Step& step, const ptx::Function& callee) override {
        if (!follows(step) || !listing_.is_users(*watched.module, step.instruction->position)) return;
        call_ = {step.user_line, ptx::source_name(callee.name), true, std::exchange(arguments_, {})};
    }

    void before(const sim::Step& step) override {
        if (!follows(step)) return;
        const ptx::Instruction& instruction = *step.instruction;
        if (instruction.opcode == "st") {
            if (instruction.address()->elements[0].index >=
                step.function->parameter_count + step.function->result_count)
                arguments_.push_back(value_of(step, instruction.operands[1]));
        } else if (instruction.opcode == "ld") {
            pending_ = std::exchange(call_, {});
        } else {
            pending_ = {step.user_line, instruction.opcode};
            if (!is_float(instruction.types.back())) return;
            for (const ptx::Operand& operand : std::span(instruction.operands).subspan(1))
                pending_.operands.push_back(value_of(step, operand));
        }
    }

    void after(const sim::Step& step) override {
        if (!follows(step) || step.instruction->opcode == "st" || step.instruction->opcode == "cvt" ||
            pending_.line == 0)
            return;
        pending_.result = value_of(step, step.instruction->operands[0]);
        const auto finite = [](double value) { return std::isfinite(value); };
        if (!cause && !finite(pending_.result) && std::ranges::all_of(pending_.operands, finite)) cause = pending_;
    }

  private:
    sim::Interest begin() override {
        if (watched.grid->launch != thread_.grid->launch) return {.parallel = true};
        return {.calls = true, .only_block = thread_.block()};
    }

    bool follows(const sim::Step& step) const {
        return step.warp == thread_.warp() && (step.lanes & lane_bit(thread_.lane())) != 0;
    }

    double value_of(const sim::Step& step, const ptx::Operand& operand) const {
        return ptx::to_real(step.state->read(operand)[thread_.lane()], size_of(step.instruction->types.back()));
    }

    const Listing& listing_;
    ThreadPlace thread_;
    std::vector<double> arguments_;
    NotFiniteCause call_;
    NotFiniteCause pending_;
};

Explanation explain_cause(const NotFiniteCause& cause) {
    const std::string_view result = std::isnan(cause.result) ? "NaN, not a number" : "infinite";
    const auto calls = [&](std::string_view name) { return cause.operation.find(name) != std::string::npos; };
    if (cause.operation == "div" || cause.operation == "rcp")
        return {fmt::format("{:.4g} is divided by {:.4g}, which is {}",
                            cause.operation == "div" ? cause.operands.front() : 1, cause.operands.back(), result),
                "Keep the divisor away from 0: add a little, as in (d + 1e-6f), or treat that case apart."};
    if (!cause.is_call)
        return {fmt::format("a result is too large for a float, and so {}", result),
                "Limit the value, or leave the loop before it grows that far."};
    std::string fix = "Keep its argument within the range for which it has a value.";
    if (calls("sqrt") || calls("log") || calls("pow"))
        fix = "Keep its argument above 0, as with fmaxf(value, 1e-6f), or take fabsf of it.";
    if (calls("asin") || calls("acos")) fix = "Keep its argument within -1 and 1: fminf(fmaxf(value, -1), 1).";
    return {fmt::format("{}({:.4g}) is {}", cause.operation, fmt::join(cause.operands, ", "), result), fix};
}

void add_stored_values(const Frame& frame, IndexSet& pixels) {
    for (std::size_t index = 0; index < frame.heights.size(); ++index)
        if (!std::isfinite(frame.heights[index])) pixels.add(index);
    const PixelFormat format = frame.layout.format;
    if (format.element != Scalar::f32) return;
    for (std::size_t index = 0; index < frame.layout.size.area(); ++index) {
        const std::array<double, 4> channels = read_channels(&frame.picture[index * format.bytes()], format);
        if (!std::isfinite(channels[0] + channels[1] + channels[2])) pixels.add(index);
    }
}

}  // namespace

std::optional<Finding> find_not_finite(const Evidence& evidence, const Frame& frame, ObservedRun& observed) {
    IndexSet pixels = evidence.flow.not_finite_pixels;
    add_stored_values(frame, pixels);
    if (pixels.count() == 0) return std::nullopt;
    const WriteMap& writes = evidence.writes;
    const std::string place = to_string(writes.pixel(pixels.first()));
    Finding finding{
        .kind = Kind::not_finite,
        .count = pixels.count(),
        .line = writes.pattern.line,
        .message = fmt::format("The value at pixel {} is NaN or infinite, so its colour means nothing.", place),
        .fix = "Look for a division by 0, or a root, logarithm or power of a negative number.",
        .pixels = pixels.flags(writes.writers.size())};
    const ThreadId writer = writes.writers[pixels.first()];
    if (writer == no_thread) return finding;
    finding.thread = writer;
    CauseProbe probe(evidence.listing, writes.numbering.place(writer));
    observed.watch({&probe});
    if (!probe.cause) return finding;
    const Explanation mistake = explain_cause(*probe.cause);
    finding.line = probe.cause->line;
    finding.message = fmt::format("At pixel {}, {}. Its colour then means nothing.", place, mistake.cause);
    finding.fix = mistake.fix;
    return finding;
}

}  // namespace wf::inspect

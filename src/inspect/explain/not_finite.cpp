#include "inspect/explain/not_finite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "inspect/run/observed_run.hpp"
#include "inspect/run/parts.hpp"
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
        // A call that takes no float, such as `__int_as_float`, only spells a constant.
        if (!cause && !finite(pending_.result) && !pending_.operands.empty() &&
            std::ranges::all_of(pending_.operands, finite))
            cause = pending_;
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
                "Keep the divisor away from 0: add a little to it, such as 1e-6f, or treat that case apart."};
    if (!cause.is_call)
        return {fmt::format("a result is too large for a float, and so {}", result),
                "Limit the value, or leave the loop before it grows that far."};
    std::string fix = "Keep its argument within the range for which it has a value.";
    if (calls("sqrt") || calls("log") || calls("pow"))
        fix = "Keep its argument above 0, as fmaxf with 1e-6f does, or take fabsf of it.";
    if (calls("asin") || calls("acos")) fix = "Keep its argument within -1 and 1, with fminf and fmaxf.";
    return {fmt::format("{}({:.4g}) is {}", cause.operation, fmt::join(cause.operands, ", "), result), fix};
}

/// A quick test that most arrays of floats and doubles pass. Both have these bits set in the top word of such a value.
bool may_hold_not_finite(const Array& array, std::span<const std::byte> bytes) {
    if (std::ranges::count(array.element.members, Scalar::f16, &Member::scalar) > 0) return true;
    constexpr std::uint32_t exponent = 0x7f800000;
    const std::span words(reinterpret_cast<const std::uint32_t*>(bytes.data()), bytes.size() / sizeof exponent);
    return any_has_bits(words, exponent);
}

void add_stored_values(const Array& array, std::span<const std::byte> bytes, IndexSet& not_numbers,
                       IndexSet& infinite) {
    if (!may_hold_not_finite(array, bytes)) return;
    for (const Member& member : array.element.members) {
        if (!is_real(member.scalar)) continue;
        // A picture's alpha is never shown.
        const int components = array.pixels ? std::min(member.components, 3) : member.components;
        const std::size_t count = array.count();
        for (int component = 0; component < components; ++component) {
            const std::byte* first = &bytes[member.offset + component * bytes_of(member.scalar)];
            for (std::size_t element = 0; element < count; ++element) {
                const double value = load(member.scalar, first + array.offset_of(element));
                if (!std::isfinite(value)) (std::isnan(value) ? not_numbers : infinite).add(element);
            }
        }
    }
}

bool holds_reals(const Array& array) { return std::ranges::any_of(array.element.members, is_real, &Member::scalar); }

std::optional<Finding> find_not_finite(const Evidence& evidence, const WriteMap& writes,
                                       std::span<const std::shared_ptr<const Buffer>> finished,
                                       const sim::Options& options, const std::stop_token& stop) {
    const auto spoilt = evidence.flow.spoilt.find(writes.index);
    IndexSet elements = spoilt != evidence.flow.spoilt.end() ? spoilt->second.not_finite : IndexSet();
    IndexSet infinite;
    for (std::size_t index = 0; index < evidence.sequence.arrays.size(); ++index) {
        const InitialArray& array = evidence.sequence.arrays[index];
        if ((index == writes.index || array.numbers_behind == writes.index) && holds_reals(array))
            add_stored_values(array, sim::host_bytes(*finished[index]), elements, infinite);
    }
    const bool only_infinite = elements.count() == 0;
    for (std::size_t element = 0; infinite.count() > 0 && element < writes.writers.size(); ++element)
        if (infinite.contains(element)) elements.add(element);
    if (elements.count() == 0) return std::nullopt;

    const std::string place = element_in_words(writes.array, elements.first());
    const bool picture = writes.array.pixels.has_value();
    Finding finding =
        about_elements(Kind::not_finite, writes, elements.flags(writes.writers.size()), writes.pattern.line);
    finding.basis.behaviour = Basis::Behaviour::results;
    finding.message =
        fmt::format("The value at {} is NaN or infinite{}.", place, picture ? ", so its colour means nothing" : "");
    finding.fix = "Look for a division by 0, or a root, logarithm or power of a negative number.";
    if (const ThreadId writer = writes.writers[elements.first()]; writer != no_thread) {
        finding.thread = writer;
        CauseProbe probe(evidence.listing, evidence.numbering.place(writer));
        observe(evidence.sequence, Replay::Code::debug, {&probe}, stop, options);
        if (probe.cause) {
            const Explanation mistake = explain_cause(*probe.cause);
            finding.line = probe.cause->line;
            finding.message =
                fmt::format("At {}, {}.{}", place, mistake.cause, picture ? " Its colour then means nothing." : "");
            finding.fix = mistake.fix;
            return finding;
        }
    }
    // An infinity that no arithmetic made is put there on purpose, as for a place that no path reaches.
    return only_infinite && !picture ? std::nullopt : std::optional(std::move(finding));
}

}  // namespace

void explain_not_finite(const Evidence& evidence, std::span<const std::shared_ptr<const Buffer>> finished,
                        const sim::Options& options, const std::stop_token& stop, std::vector<Finding>& findings) {
    for (const std::shared_ptr<const WriteMap>& writes : evidence.writes) {
        if (!writes->array.output) continue;
        if (auto finding = find_not_finite(evidence, *writes, finished, options, stop))
            findings.push_back(std::move(*finding));
    }
}

}  // namespace wf::inspect

#include "ptx/precompute.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <set>

#include "ptx/flow.hpp"
#include "ptx/generated.hpp"
#include "ptx/splice.hpp"

namespace wf::ptx {
namespace {

/// A kernel's parameters may fill 4 KB, and the guards need room there too.
constexpr std::size_t most_precomputed = 256;

using Words = std::array<std::uint32_t, 3>;
using Operation = std::uint32_t (*)(const Words& operands);

float as_float(std::uint32_t bits) { return std::bit_cast<float>(bits); }
std::int32_t as_int(std::uint32_t bits) { return static_cast<std::int32_t>(bits); }
/// The card has only one NaN.
std::uint32_t as_word(float value) { return std::isnan(value) ? 0x7fffffff : std::bit_cast<std::uint32_t>(value); }
std::uint32_t flushed(std::uint32_t bits) { return (bits & 0x7f800000) == 0 ? bits & 0x80000000 : bits; }

/// Null if the host does not do that instruction. The exact result is a fine one for an approximate instruction.
Operation operation_of(const Instruction& instruction) {
    static const std::map<std::string, Operation, std::less<>> operations{
        {"mov.b32", [](const Words& w) { return w[0]; }},
        {"mov.f32", [](const Words& w) { return w[0]; }},
        {"mov.u32", [](const Words& w) { return w[0]; }},
        {"add.s32", [](const Words& w) { return w[0] + w[1]; }},
        {"sub.s32", [](const Words& w) { return w[0] - w[1]; }},
        {"min.s32", [](const Words& w) { return as_int(w[0]) < as_int(w[1]) ? w[0] : w[1]; }},
        {"cvt.f32.s32", [](const Words& w) { return as_word(static_cast<float>(as_int(w[0]))); }},
        {"cvt.rmi.f32.f32", [](const Words& w) { return as_word(std::floor(as_float(w[0]))); }},
        {"neg.f32", [](const Words& w) { return as_word(-as_float(w[0])); }},
        {"abs.f32", [](const Words& w) { return as_word(std::abs(as_float(w[0]))); }},
        {"add.f32", [](const Words& w) { return as_word(as_float(w[0]) + as_float(w[1])); }},
        {"sub.f32", [](const Words& w) { return as_word(as_float(w[0]) - as_float(w[1])); }},
        {"mul.f32", [](const Words& w) { return as_word(as_float(w[0]) * as_float(w[1])); }},
        {"div.f32", [](const Words& w) { return as_word(as_float(w[0]) / as_float(w[1])); }},
        {"rcp.f32", [](const Words& w) { return as_word(1 / as_float(w[0])); }},
        {"sqrt.f32", [](const Words& w) { return as_word(std::sqrt(as_float(w[0]))); }},
        {"fma.f32", [](const Words& w) { return as_word(std::fma(as_float(w[0]), as_float(w[1]), as_float(w[2]))); }},
    };
    std::string name = instruction.opcode;
    for (const std::string& modifier : instruction.modifiers) {
        if (modifier != "rn" && modifier != "ftz" && modifier != "approx") name += "." + modifier;
    }
    const auto found = operations.find(name);
    return found == operations.end() ? nullptr : found->second;
}

/// A word that is the same in every thread.
struct SharedWord {
    enum class Kind : std::uint8_t { literal, argument, constant, result };

    Kind kind = Kind::literal;
    std::uint32_t bits = 0;  ///< Of a literal.
    std::size_t holder = 0;  ///< The index of the argument, or of the module's variable.
    std::size_t offset = 0;
    Operation operation = nullptr;
    std::array<std::size_t, 3> operands{};  ///< Earlier words.
    bool flushes = false;                   ///< Subnormal numbers count as zero.
};

/// Finds those words, and rewrites the kernel to load the ones that its threads use.
class Precomputation {
  public:
    Precomputation(const Module& module, const Function& kernel) : module_(module), kernel_(kernel) {
        const std::vector<const Instruction*> assignments = only_assignments(kernel);
        for (const Instruction& instruction : kernel.body) {
            const std::vector<const Operand*> results = assigned_registers(instruction);
            const bool once = !results.empty() && std::ranges::all_of(results, [&](const Operand* result) {
                return assignments[result->index] && size_of(kernel.registers[result->index].type) == 4;
            });
            if (once && (add_load(instruction, results) || add_result(instruction))) continue;
            for (const Operand& operand : instruction.operands) note_use(operand);
        }
        for (const std::uint32_t used : used_) {
            if (passed.size() == most_precomputed) break;
            // Whole numbers stay on the card, so that no address depends on the host's arithmetic.
            if (assignments[used] == nullptr || assignments[used]->type() != Type::f32) continue;
            const auto word = by_register_.find(used);
            if (word == by_register_.end() || !is_worth_passing(*assignments[used])) continue;
            splice_.replace(assignments[used]->extent, fmt::format("ld.param.b32 {}, [__wf_precomputed+{}];",
                                                                   kernel.registers[used].name, 4 * passed.size()));
            passed.push_back(word->second);
        }
    }

    /// The assembler drops the instructions whose results are no longer used.
    std::string rewritten() {
        splice_.add_parameters(module_, kernel_,
                               fmt::format(".param .align 4 .b8 __wf_precomputed[{}]", 4 * passed.size()));
        return splice_.apply(module_.text);
    }

    std::vector<SharedWord> words;
    std::vector<std::size_t> passed;  ///< The words that the new argument holds.

  private:
    /// A slider is, too: the first load from `__constant__` memory takes longer than one from the arguments.
    static bool is_worth_passing(const Instruction& assignment) {
        return assignment.opcode != "mov" && assignment.space != Space::param && assignment.vector_size == 1;
    }

    void note_use(const Operand& operand) {
        if (operand.kind == Operand::Kind::reg) used_.insert(operand.index);
        for (const Operand& element : operand.elements) note_use(element);
    }

    void define(const Operand& result, const SharedWord& word) {
        by_register_[result.index] = words.size();
        words.push_back(word);
    }

    bool add_load(const Instruction& load, const std::vector<const Operand*>& results) {
        if (load.opcode != "ld" || size_of(load.type()) != 4 || results.size() != load.vector_size) return false;
        const Operand& name = load.address()->elements.front();
        const bool argument =
            load.space == Space::param && name.kind == Operand::Kind::variable && name.index < kernel_.parameter_count;
        if (!argument && (load.space != Space::constant || name.kind != Operand::Kind::global)) return false;
        const Variable& holder = argument ? kernel_.variables[name.index] : module_.variables[name.index];
        const std::int64_t offset = load.address()->offset + name.offset;
        // A bad access must still be made, so that it is reported.
        if (offset < 0 || offset % load.access_size() != 0 || !holder.relocations.empty() ||
            static_cast<std::size_t>(offset) + load.access_size() > holder.size) {
            return false;
        }
        for (std::size_t i = 0; i < results.size(); ++i) {
            define(*results[i], {.kind = argument ? SharedWord::Kind::argument : SharedWord::Kind::constant,
                                 .holder = name.index,
                                 .offset = static_cast<std::size_t>(offset) + 4 * i});
        }
        return true;
    }

    bool add_result(const Instruction& instruction) {
        const auto sources = std::span(instruction.operands).subspan(1);
        const auto is_shared = [&](const Operand& source) {
            if (source.kind == Operand::Kind::reg) return source.offset == 0 && by_register_.contains(source.index);
            return source.kind == (instruction.types.back() == Type::f32 ? Operand::Kind::f32 : Operand::Kind::integer);
        };
        if (instruction.types.empty() || instruction.operands[0].kind != Operand::Kind::reg || sources.size() > 3 ||
            !std::ranges::all_of(sources, is_shared)) {
            return false;
        }
        SharedWord word{.kind = SharedWord::Kind::result,
                        .operation = operation_of(instruction),
                        .flushes = instruction.has("ftz") && instruction.types.back() == Type::f32};
        if (word.operation == nullptr) return false;
        for (std::size_t i = 0; i < sources.size(); ++i) {
            const bool literal = sources[i].kind != Operand::Kind::reg;
            word.operands.at(i) = literal ? words.size() : by_register_.at(sources[i].index);
            if (literal) words.push_back({.bits = static_cast<std::uint32_t>(sources[i].bits)});
        }
        define(instruction.operands[0], word);
        return true;
    }

    const Module& module_;
    const Function& kernel_;
    std::map<std::uint32_t, std::size_t> by_register_;
    std::set<std::uint32_t> used_;  ///< The registers of the instructions that stay.
    Splice splice_;
};

class PrecomputingModule final : public wf::Module {
  public:
    PrecomputingModule(const ptx::Module& module, const Function& kernel, Precomputation found, const LoadText& load)
        : plain_(load(found.rewritten())),
          kernel_(kernel.name),
          words_(std::move(found.words)),
          passed_(std::move(found.passed)),
          values_(words_.size()),
          argument_(passed_.size()) {
        for (const Variable& variable : module.variables) {
            Constant& constant = constants_.emplace_back(Constant{variable.name});
            if (variable.space != Space::constant) continue;
            constant.bytes = variable.initial;
            constant.bytes.resize(variable.size);
        }
    }

    void write_variable(std::string_view name, std::span<const std::byte> bytes) override {
        plain_->write_variable(name, bytes);
        const auto constant = std::ranges::find(constants_, name, &Constant::name);
        if (constant != constants_.end() && bytes.size() <= constant->bytes.size())
            std::ranges::copy(bytes, constant->bytes.begin());
    }

    void launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                const std::stop_token& stop) override {
        if (entry != kernel_) return plain_->launch(entry, shape, arguments, stop);
        for (std::size_t i = 0; i < words_.size(); ++i) values_[i] = value_of(words_[i], arguments);
        for (std::size_t i = 0; i < passed_.size(); ++i) argument_[i] = values_[passed_[i]];
        arguments_.assign(arguments.begin(), arguments.end());
        arguments_.emplace_back(std::as_bytes(std::span(argument_)));
        plain_->launch(entry, shape, arguments_, stop);
    }

  private:
    struct Constant {
        std::string name;
        std::vector<std::byte> bytes;
    };

    /// 0 past the end, as for an argument of the wrong size, which the launch then refuses.
    static std::uint32_t word_at(std::span<const std::byte> bytes, std::size_t offset) {
        std::uint32_t word = 0;
        if (offset + sizeof word <= bytes.size()) std::memcpy(&word, &bytes[offset], sizeof word);
        return word;
    }

    std::uint32_t value_of(const SharedWord& word, std::span<const Argument> arguments) const {
        if (word.kind == SharedWord::Kind::literal) return word.bits;
        if (word.kind == SharedWord::Kind::constant) return word_at(constants_[word.holder].bytes, word.offset);
        if (word.kind == SharedWord::Kind::argument) {
            const auto* bytes = word.holder < arguments.size()
                                    ? std::get_if<std::span<const std::byte>>(&arguments[word.holder])
                                    : nullptr;
            return bytes ? word_at(*bytes, word.offset) : 0;
        }
        const auto settled = [&](std::uint32_t bits) { return word.flushes ? flushed(bits) : bits; };
        Words operands{};
        std::ranges::transform(word.operands, operands.begin(), [&](std::size_t at) { return settled(values_[at]); });
        return settled(word.operation(operands));
    }

    std::unique_ptr<wf::Module> plain_;
    std::string kernel_;
    std::vector<SharedWord> words_;
    std::vector<std::size_t> passed_;
    std::vector<Constant> constants_;  ///< In the order of `Module::variables`; the others there have no bytes.
    // Kept between launches, so that a frame allocates nothing.
    std::vector<std::uint32_t> values_;
    std::vector<std::uint32_t> argument_;
    std::vector<Argument> arguments_;
};

}  // namespace

std::unique_ptr<wf::Module> load_precomputing(std::string_view ptx, const LoadText& load) {
    if (ptx.find(generated_file) == std::string_view::npos) return load(ptx);
    const Module module = parse(ptx);
    const Function* kernel = generated_kernel(module);
    if (kernel == nullptr) return load(ptx);
    Precomputation found(module, *kernel);
    if (found.passed.empty()) return load(ptx);
    return std::make_unique<PrecomputingModule>(module, *kernel, std::move(found), load);
}

}  // namespace wf::ptx

#include "inspect/flow/flow_program.hpp"

#include <algorithm>

#include "ptx/opcodes.hpp"

namespace wf::inspect {
namespace {

using ptx::Instruction;
using ptx::Operand;
using ptx::Type;

/// The most instructions of a library function such as `fmaxf`.
constexpr std::size_t one_liner = 8;

bool keeps_low_byte(const Instruction& instruction) {
    return instruction.opcode == "and" && instruction.operands[2].kind == Operand::Kind::integer &&
           instruction.operands[2].bits == 0xff;
}

bool converts_float_to_integer(const Instruction& instruction) {
    return instruction.opcode == "cvt" && instruction.types.size() == 2 && !is_float(instruction.types[0]) &&
           is_float(instruction.types[1]);
}

/// A binary `&` or a `%`, which is what the compiler's own masks cannot be told from.
bool spells_a_mask(Tokens statement) {
    for (std::size_t at = 1; at < statement.size(); ++at) {
        const Token& left = statement[at - 1];
        const bool binary = left.kind != Token::Kind::symbol || left.is_any({")", "]"});
        if (binary && statement[at].is_any({"&", "&=", "%", "%="})) return true;
    }
    return false;
}

/// `sum += ...` or `sum = sum + ...`
bool spells_accumulation(Tokens statement) {
    for (std::size_t at = 1; at < statement.size(); ++at) {
        const bool repeats = statement[at] == "=" && statement[at - 1].text == statement[at + 1].text;
        if (statement[at] == "+=" || (repeats && statement[at + 2] == "+")) return true;
    }
    return false;
}

/// The type that the instruction widens to an `int`, if it does.
SumType widened_type(const Instruction& instruction) {
    if (keeps_low_byte(instruction)) return {8, false};
    if (instruction.opcode != "cvt" || instruction.types.size() != 2 || is_float(instruction.types[1]) ||
        size_of(instruction.types[1]) > 2)
        return {};
    return {static_cast<std::uint8_t>(8 * size_of(instruction.types[1])), is_signed(instruction.types[1])};
}

class FlowTranslator {
  public:
    FlowTranslator(const ptx::Module& module, const ptx::Function& function, const Listing& listing)
        : module_(module),
          function_(function),
          listing_(listing),
          readers_(function.registers.size()),
          writers_(function.registers.size()) {}

    FlowFunction translate() {
        flow_.is_users = listing_.is_users(module_, function_.position);
        place_parameters();
        for (const Instruction& instruction : function_.body) index_registers(instruction);
        place_bundles();
        flow_.summarised = is_plain_maths();
        for (const Instruction& instruction : function_.body) {
            flow_.first_step.push_back(static_cast<std::uint32_t>(flow_.steps.size()));
            flow_.checkpoints.push_back(checkpoint(instruction));
            flow_.summarised ? add_summary(instruction) : add_steps(instruction);
        }
        flow_.first_step.push_back(static_cast<std::uint32_t>(flow_.steps.size()));
        return std::move(flow_);
    }

  private:
    void place_parameters() {
        flow_.slot_count = slots::registers + static_cast<FlagSlot>(function_.registers.size());
        flow_.variables.assign(function_.variables.size(), slots::clean);
        for (const Instruction& instruction : function_.body) {
            if (instruction.opcode != "call") continue;
            for (const Operand& result : instruction.operands[0].elements)
                if (result.kind == Operand::Kind::variable &&
                    function_.variables[result.index].size <= slots::returned_bytes)
                    flow_.variables[result.index] = slots::returned;
        }
        for (std::size_t index = function_.is_entry ? function_.parameter_count : 0; index < function_.variables.size();
             ++index) {
            if (function_.variables[index].space != ptx::Space::param || flow_.variables[index] != slots::clean)
                continue;
            flow_.variables[index] = flow_.slot_count;
            flow_.slot_count += static_cast<FlagSlot>(function_.variables[index].size);
        }
    }

    void index_registers(const Instruction& instruction) {
        for (std::size_t at = 0; at < instruction.operands.size(); ++at) {
            auto& lists = at == 0 && writes_first_operand(instruction) ? writers_ : readers_;
            for (const Operand& part : parts_of(instruction.operands[at]))
                if (part.kind == Operand::Kind::reg) lists[part.index].push_back(&instruction);
        }
    }

    void place_bundles() {
        flow_.bundles.assign(function_.registers.size(), slots::clean);
        for (std::size_t index = 0; index < writers_.size(); ++index) {
            if (writers_[index].size() != 1 || writers_[index][0]->opcode != "ld" || readers_[index].empty()) continue;
            const Type type = writers_[index][0]->type();
            const auto stores_whole = [&](const Instruction* reader) {
                return reader->opcode == "st" && size_of(reader->type()) == size_of(type);
            };
            if (is_float(type) || size_of(type) == 1 || !std::ranges::all_of(readers_[index], stores_whole)) continue;
            flow_.bundles[index] = flow_.slot_count;
            flow_.slot_count += size_of(type);
        }
    }

    Tokens statement_of(const Instruction& instruction) const {
        const SourceFile* file = listing_.file_of(module_, instruction.position);
        return file == nullptr ? Tokens() : file->statement(instruction.position.line);
    }

    template <typename Test>
    bool any_reader(const Instruction& instruction, Test&& test) const {
        const Operand& result = instruction.operands[0];
        return result.kind == Operand::Kind::reg &&
               std::ranges::any_of(readers_[result.index], [&](const Instruction* reader) { return test(*reader); });
    }

    /// A `char` lives in a 16-bit register just as a `short` does: only what reads it tells them apart.
    bool is_read_as_byte(const Instruction& instruction) const {
        // Each branch and loop on the way adds a copy, and a loop's copies lead back to themselves.
        std::vector<const Instruction*> copies{&instruction};
        const auto reads_byte = [&](const Instruction& reader) {
            if (reader.opcode == "st") return size_of(reader.type()) == 1;
            if ((reader.opcode == "cvt" && size_of(reader.types.back()) == 1) || keeps_low_byte(reader)) return true;
            if (is_one_of(reader, {"mov", "cvt"}) && std::ranges::count(copies, &reader) == 0)
                copies.push_back(&reader);
            return false;
        };
        std::size_t next = 0;
        while (next < copies.size())
            if (any_reader(*copies[next++], reads_byte)) return true;
        return false;
    }

    /// Whether `store` fills an argument that its callee declares as a byte.
    bool passes_byte(const Instruction& store) const {
        if (store.opcode != "st" || store.space != ptx::Space::param) return false;
        const Instruction* end = function_.body.data() + function_.body.size();
        const Instruction* call =
            std::find_if(&store, end, [](const Instruction& next) { return next.opcode == "call"; });
        if (call == end || call->operands[1].kind != Operand::Kind::function) return false;
        const std::vector<Operand>& arguments = call->operands[2].elements;
        const auto position =
            std::ranges::find(arguments, store.address()->elements[0].index, &Operand::index) - arguments.begin();
        return std::ranges::any_of(module_.functions[call->operands[1].index].body, [&](const Instruction& load) {
            return load.opcode == "ld" && load.space == ptx::Space::param && size_of(load.type()) == 1 &&
                   load.address()->elements[0].index == position;
        });
    }

    bool narrows(const Instruction& instruction) const {
        if (instruction.opcode == "st") return size_of(instruction.type()) == 1 && instruction.vector_size == 1;
        if (instruction.opcode == "cvt" && std::ranges::none_of(instruction.types, ptx::is_float)) {
            const std::uint32_t narrowest = std::min(size_of(instruction.types[0]), size_of(instruction.types[1]));
            return narrowest == 1 || (size_of(instruction.types[0]) == 2 && is_read_as_byte(instruction));
        }
        return keeps_low_byte(instruction) &&
               (!spells_a_mask(statement_of(instruction)) ||
                any_reader(instruction, [&](const Instruction& reader) { return passes_byte(reader); }));
    }

    /// The one instruction that computes the operand, past any copies. Null if there are several, or none.
    const Instruction* maker_of(const Operand& operand, int depth = 0) const {
        if (operand.kind != Operand::Kind::reg || writers_[operand.index].size() != 1 || depth > 8) return nullptr;
        const Instruction* writer = writers_[operand.index][0];
        return writer->opcode == "mov" ? maker_of(writer->operands[1], depth + 1) : writer;
    }

    /// The types of the terms of `a + b + c`, from the left. One that is no widened byte or short has 0 bits.
    std::vector<SumType> terms_of(const Operand& sum) const {
        std::vector<SumType> terms;
        const auto add_term = [&](const Instruction* maker) {
            const bool masked = maker != nullptr && keeps_low_byte(*maker) && spells_a_mask(statement_of(*maker));
            terms.insert(terms.begin(), maker == nullptr || masked ? SumType() : widened_type(*maker));
        };
        constexpr std::size_t most_terms = 64;
        const Instruction* maker = maker_of(sum);
        for (; maker != nullptr && maker->opcode == "add" && terms.size() < most_terms;
             maker = maker_of(maker->operands[1]))
            add_term(maker_of(maker->operands[2]));
        add_term(maker);
        return terms;
    }

    /// Whether the instruction cuts a running total, or a sum of bytes or shorts. Other integers may wrap on purpose.
    SumType cut_sum(const Instruction& instruction, bool to_byte) const {
        const bool to_short = instruction.opcode == "cvt" && instruction.types.size() == 2 &&
                              size_of(instruction.types[0]) == 2 && size_of(instruction.types[1]) == 4 &&
                              std::ranges::none_of(instruction.types, ptx::is_float);
        if (!to_byte && !to_short) return {};
        const std::vector<SumType> terms = terms_of(instruction.operands[1]);
        if (terms.size() < 2) return {};
        const std::uint8_t bits = to_byte ? 8 : 16;
        const bool any_signed = std::ranges::any_of(terms, &SumType::is_signed);
        if (terms.size() == 2 && spells_accumulation(statement_of(instruction)))
            return terms[0].bits == bits ? terms[0] : SumType();
        return std::ranges::count(terms, 0, &SumType::bits) == 0 ? SumType{bits, any_signed} : SumType();
    }

    Checkpoint checkpoint(const Instruction& instruction) const {
        // The maths library meets NaNs and infinities on purpose, but its one-liners stand for the user.
        if (function_.position.file == 0 && function_.body.size() > one_liner) return {};
        if (instruction.operands.size() < 2) return {};
        const Operand& value = instruction.operands[1];
        if (converts_float_to_integer(instruction)) return {Checkpoint::Kind::to_integer, false, &value};
        if (is_float(instruction.type()) && (instruction.has("sat") || is_one_of(instruction, {"min", "max"})))
            return {Checkpoint::Kind::clamp, false, &value};
        if (value.kind != Operand::Kind::reg || !listing_.is_users(module_, instruction.position)) return {};
        const bool to_byte = narrows(instruction);
        const SumType sum = cut_sum(instruction, to_byte);
        if (!to_byte)
            return sum.bits == 0 ? Checkpoint() : Checkpoint{Checkpoint::Kind::short_sum, false, &value, nullptr, sum};
        const std::vector<const Instruction*>& writers = writers_[value.index];
        const bool direct = writers.size() == 1 && converts_float_to_integer(*writers[0]) &&
                            writers[0]->operands[1].kind == Operand::Kind::reg && size_of(writers[0]->types[1]) >= 4;
        return {Checkpoint::Kind::narrowing, instruction.has("s8"), &value, direct ? &writers[0]->operands[1] : nullptr,
                sum};
    }

    /// The compiler folds a sum with an unassigned float into a quiet NaN.
    FlagSlot source_slot(const Instruction& instruction, const Operand& operand) const {
        const bool quiet_nan = (operand.kind == Operand::Kind::f32 && operand.bits == 0x7fc00000) ||
                               (operand.kind == Operand::Kind::f64 && operand.bits == 0x7ff8000000000000);
        if (!quiet_nan || !listing_.is_users(module_, instruction.position)) return slot_of(operand);
        const bool meant = std::ranges::any_of(statement_of(instruction), [](const Token& token) {
            return token.is_any({"NAN", "nanf", "nan", "quiet_NaN", "__int_as_float"});
        });
        return meant ? slots::clean : slots::undefined;
    }

    FlowStep::Kind kind_of(const Instruction& instruction) const {
        using enum FlowStep::Kind;
        if (converts_float_to_integer(instruction)) return from_float;
        if (is_one_of(instruction, {"mov", "selp", "cvta", "shfl"})) return copy;
        if (is_one_of(instruction, {"setp", "set", "testp", "vote", "bar", "barrier"}) ||
            instruction.type() == Type::pred)
            return test;
        if (std::ranges::any_of(instruction.types, ptx::is_float)) return other;
        // The compiler sign-extends even unsigned bytes on their way, after which their size says nothing.
        if (instruction.opcode == "cvt") return instruction.has("s8") ? mask : copy;
        if (keeps_low_byte(instruction))
            return flow_.checkpoints.back().kind == Checkpoint::Kind::narrowing ? copy : mask;
        if (is_one_of(instruction, {"and", "or", "bfi", "prmt"})) return bits;
        return is_one_of(instruction, {"add", "sub", "mul", "mad", "div", "neg", "abs", "min", "max", "shl"})
                   ? arithmetic
                   : other;
    }

    void add(const Instruction& instruction, FlowStep step) {
        step.guarded = instruction.guard.has_value();
        flow_.has_guards = flow_.has_guards || step.guarded;
        if (step.to == slots::clean) {
            step.to = slots::discarded;
            step.width = 1;
        }
        flow_.steps.push_back(step);
    }

    void add_parameter_steps(const Instruction& instruction) {
        const Operand& address = *instruction.address();
        const Operand& base = address.elements[0];
        const std::uint32_t size = size_of(instruction.type());
        const bool loads = instruction.opcode == "ld";
        const FlagSlot first = base.kind == Operand::Kind::variable ? flow_.variables[base.index] : slots::clean;
        auto offset = static_cast<std::size_t>(address.offset);
        for (const Operand& part : parts_of(instruction.operands[loads ? 0 : 1])) {
            const bool known = first != slots::clean && offset + size <= function_.variables[base.index].size;
            const FlagSlot parameter = known ? first + static_cast<FlagSlot>(offset) : slots::clean;
            add(instruction, loads
                                 ? FlowStep{.kind = instruction.has("s8") ? FlowStep::Kind::mask : FlowStep::Kind::copy,
                                            .to = slot_of(part),
                                            .a = parameter}
                                 : FlowStep{.width = static_cast<std::uint8_t>(size),
                                            .to = parameter,
                                            .a = source_slot(instruction, part)});
            const FlagSlot bundle = flow_.bundle_of(part);
            for (FlagSlot byte = 0; bundle != slots::clean && byte < size; ++byte) {
                const FlagSlot other = known ? parameter + byte : slots::clean;
                add(instruction,
                    loads ? FlowStep{.to = bundle + byte, .a = other} : FlowStep{.to = other, .a = bundle + byte});
            }
            offset += size;
        }
    }

    bool is_plain_maths() const {
        const auto moves_other_than_floats = [](const Instruction& instruction) {
            return instruction.opcode == "call" ||
                   (instruction.space == ptx::Space::param && !is_float(instruction.type()));
        };
        return function_.position.file == 0 && function_.result_count == 1 && function_.parameter_count <= 3 &&
               function_.body.size() > one_liner &&
               function_.variables[function_.parameter_count].size <= sizeof(float) &&
               std::ranges::none_of(function_.body, moves_other_than_floats);
    }

    void add_summary(const Instruction& instruction) {
        if (instruction.opcode != "st" || instruction.space != ptx::Space::param) return;
        const auto parameter = [&](std::uint32_t index) {
            return index < function_.parameter_count ? flow_.variables[index] : slots::clean;
        };
        add(instruction, {.kind = FlowStep::Kind::other,
                          .to = flow_.variables[function_.parameter_count],
                          .a = parameter(0),
                          .b = parameter(1),
                          .c = parameter(2)});
    }

    void add_steps(const Instruction& instruction) {
        if (instruction.space == ptx::Space::param && is_one_of(instruction, {"ld", "st"}))
            return add_parameter_steps(instruction);
        if (!writes_first_operand(instruction) || (instruction.address() != nullptr && !takes_handle(instruction)))
            return;
        std::array<FlagSlot, 3> sources{};
        std::size_t count = 0;
        for (const Operand& operand : std::span(instruction.operands).subspan(1))
            for (const Operand& part : parts_of(operand))
                if (const FlagSlot slot = source_slot(instruction, part);
                    slot != slots::clean && count < sources.size())
                    sources[count++] = slot;
        for (const Operand& result : parts_of(instruction.operands[0]))
            add(instruction, {.kind = kind_of(instruction),
                              .to = slot_of(result),
                              .a = sources[0],
                              .b = sources[1],
                              .c = sources[2]});
    }

    const ptx::Module& module_;
    const ptx::Function& function_;
    const Listing& listing_;
    std::vector<std::vector<const Instruction*>> readers_;
    std::vector<std::vector<const Instruction*>> writers_;
    FlowFunction flow_;
};

}  // namespace

bool writes_first_operand(const Instruction& instruction) {
    if (instruction.operands.empty() || is_one_of(instruction, {"st", "sust", "red", "bra", "brx", "call"}))
        return false;
    return !is_one_of(instruction, {"bar", "barrier", "nanosleep"}) || instruction.has("red");
}

std::vector<FlowFunction> translate_flow(const ptx::Module& module, const Listing& listing) {
    std::vector<FlowFunction> functions;
    functions.reserve(module.functions.size());
    for (const ptx::Function& function : module.functions)
        functions.push_back(FlowTranslator(module, function, listing).translate());
    return functions;
}

}  // namespace wf::inspect

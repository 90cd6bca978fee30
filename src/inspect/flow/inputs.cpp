#include "inspect/flow/inputs.hpp"

#include <algorithm>
#include <bitset>
#include <map>
#include <utility>

#include "inspect/flow/controlling_branches.hpp"
#include "inspect/flow/flow_program.hpp"
#include "ptx/opcodes.hpp"

namespace wf::inspect {
namespace {

/// Any beyond this many share the last bit.
constexpr std::size_t most_traced = 128;
using TracedSet = std::bitset<most_traced>;

/// What a register's value may depend on, and the memories that it may point into.
struct Sources {
    TracedSet inputs;
    TracedSet memories;

    Sources operator|(const Sources& other) const { return {inputs | other.inputs, memories | other.memories}; }
};

/// One array or variable, or all of shared memory, or all stacks.
struct TracedMemory {
    Sources held;
    TracedSet store_places;
    TracedSet stores;
    TracedSet accesses;
};

/// What is known of one function in one launch. The order of its instructions plays no part.
struct TracedFunction {
    ControllingBranches branches;
    std::vector<int> assignments;  ///< For each register.
    std::vector<Sources> registers;
    std::vector<Sources> variables;  ///< Only parameters are used.
    std::vector<TracedSet> run_control;
    TracedSet callers_control;
};

class InputTracer {
  public:
    explicit InputTracer(const LaunchSequence& sequence) : sequence_(sequence), module_(ptx::parse(sequence.ptx)) {
        for (std::size_t array = 0; array < sequence.arrays.size(); ++array)
            memories_[array_memory(array)].held.inputs |= input(true, sequence.arrays[array].name);
        for (std::size_t index = 0; index < module_.variables.size(); ++index)
            if (const ptx::Variable& variable = module_.variables[index]; variable.space != ptx::Space::shared)
                memories_[variable_memory(index)].held.inputs |= input(false, ptx::source_name(variable.name));
        for (const KernelLaunch& launch : sequence.launches) trace(launch);
    }

    void fill(Basis& basis) const {
        const TracedSet found = inputs_of(basis);
        for (const auto& [key, bit] : input_bits_)
            if (found[bit]) (key.first ? basis.contents : basis.values).insert(key.second);
    }

  private:
    static constexpr std::size_t shared_memory = 0;
    static constexpr std::size_t stacks = 1;

    static std::size_t array_memory(std::size_t array) { return std::min(array + 2, most_traced - 1); }
    std::size_t variable_memory(std::size_t index) const { return array_memory(sequence_.arrays.size() + index); }
    static Sources pointer_into(std::size_t memory) { return {{}, TracedSet().set(memory)}; }

    TracedSet input(bool contents, const std::string& name) {
        const std::size_t next = std::min(input_bits_.size(), most_traced - 1);
        return TracedSet().set(input_bits_.try_emplace({contents, name}, next).first->second);
    }

    TracedSet inputs_of(const Basis& basis) const {
        using enum Basis::Behaviour;
        if (basis.behaviour == barriers) return barriers_;
        if (basis.behaviour == branches) return branches_;
        TracedSet found;
        if (basis.behaviour == results) {
            for (std::size_t array = 0; array < sequence_.arrays.size(); ++array)
                if (sequence_.arrays[array].output) found |= memories_[array_memory(array)].held.inputs;
            return found;
        }
        const auto add = [&](const TracedMemory& memory) {
            found |= basis.behaviour == store_places ? memory.store_places
                     : basis.behaviour == stores     ? memory.stores
                                                     : memory.accesses;
        };
        if (basis.memory.array || basis.memory.shared) {
            add(memories_[basis.memory.array ? array_memory(*basis.memory.array) : shared_memory]);
        } else {
            add(memories_[stacks]);
            for (std::size_t index = 0; index < module_.variables.size(); ++index)
                add(memories_[variable_memory(index)]);
        }
        return found;
    }

    void trace(const KernelLaunch& launch) {
        const ptx::Function* entry = module_.find_function(launch.symbol);
        if (entry == nullptr) return;
        functions_.clear();
        memories_[shared_memory].held = memories_[stacks].held = {};
        std::vector<Sources>& parameters = state_of(*entry).variables;
        for (std::size_t at = 0; at < std::min(launch.arguments.size(), parameters.size()); ++at) {
            const LaunchArgument& argument = launch.arguments[at];
            parameters[at] =
                argument.array ? pointer_into(array_memory(*argument.array)) : Sources{input(false, argument.name)};
        }
        while (std::exchange(changed_, false))
            for (auto& [function, state] : functions_)
                for (std::size_t index = 0; index < function->body.size(); ++index) step(*function, state, index);
    }

    TracedFunction& state_of(const ptx::Function& function) {
        const auto [place, fresh] = functions_.try_emplace(&function);
        TracedFunction& state = place->second;
        if (!fresh) return state;
        changed_ = true;
        state.branches = find_controlling_branches(function);
        state.assignments.resize(function.registers.size());
        state.registers.resize(function.registers.size());
        state.variables.resize(function.variables.size());
        state.run_control.resize(state.branches.of_run.size());
        for (const ptx::Instruction& instruction : function.body)
            for (const ptx::Operand& result : results_of(instruction))
                if (result.kind == ptx::Operand::Kind::reg) ++state.assignments[result.index];
        return state;
    }

    static std::span<const ptx::Operand> results_of(const ptx::Instruction& instruction) {
        return writes_first_operand(instruction) ? parts_of(instruction.operands[0]) : std::span<const ptx::Operand>();
    }

    void join(TracedSet& into, const TracedSet& more) {
        changed_ = changed_ || (more & ~into).any();
        into |= more;
    }
    void join(Sources& into, const Sources& more) {
        join(into.inputs, more.inputs);
        join(into.memories, more.memories);
    }

    Sources read(const ptx::Function& function, const TracedFunction& state, const ptx::Operand& operand) const {
        Sources sources;
        for (const ptx::Operand& element : operand.elements) sources = sources | read(function, state, element);
        if (operand.kind == ptx::Operand::Kind::reg) return state.registers[operand.index];
        if (operand.kind == ptx::Operand::Kind::global)
            return pointer_into(module_.variables[operand.index].space == ptx::Space::shared
                                    ? shared_memory
                                    : variable_memory(operand.index));
        if (operand.kind != ptx::Operand::Kind::variable) return sources;
        const ptx::Space space = function.variables[operand.index].space;
        if (space == ptx::Space::param) return state.variables[operand.index];
        return pointer_into(space == ptx::Space::shared ? shared_memory : stacks);
    }

    /// What decides the way that a branch goes, or whether any other instruction has an effect.
    TracedSet condition_of(const ptx::Function& function, const TracedFunction& state, std::size_t index) const {
        const ptx::Instruction& instruction = function.body[index];
        TracedSet condition = state.run_control[state.branches.run_of[index]] | state.callers_control;
        if (instruction.guard) condition |= read(function, state, *instruction.guard).inputs;
        if (instruction.opcode == "brx") condition |= read(function, state, instruction.operands[0]).inputs;
        return condition;
    }

    void step(const ptx::Function& function, TracedFunction& state, std::size_t index) {
        const ptx::Instruction& instruction = function.body[index];
        const std::uint32_t run = state.branches.run_of[index];
        if (index == 0 || state.branches.run_of[index - 1] != run)
            for (const std::uint32_t branch : state.branches.of_run[run])
                join(state.run_control[run], condition_of(function, state, branch));
        const TracedSet control = condition_of(function, state, index);
        branches_ |= control;
        if (is_one_of(instruction, {"bar", "barrier"})) barriers_ |= control;
        if (instruction.opcode == "call") return call(function, state, instruction, control);

        Sources value;
        const std::span operands(instruction.operands);
        for (const ptx::Operand& operand : operands.subspan(results_of(instruction).empty() ? 0 : 1))
            if (operand.kind != ptx::Operand::Kind::address) value = value | read(function, state, operand);
        if (const ptx::Operand* address = instruction.address()) {
            const Sources place = read(function, state, *address);
            const ptx::Operand& base = address->elements[0];
            if (instruction.space != ptx::Space::param)
                value = access(instruction, place, value, control);
            else if (instruction.opcode == "ld")
                value = place;
            else if (base.kind == ptx::Operand::Kind::variable)
                join(state.variables[base.index], value | Sources{function.is_entry ? TracedSet() : control});
        }
        if (instruction.opcode == "setp") value.memories.reset();
        for (const ptx::Operand& result : results_of(instruction)) {
            if (result.kind != ptx::Operand::Kind::reg) continue;
            // Of several assignments, the branches choose the one that counts.
            const bool chosen = state.assignments[result.index] > 1;
            join(state.registers[result.index], value | Sources{chosen ? control : TracedSet()});
        }
    }

    /// Returns what is loaded.
    Sources access(const ptx::Instruction& instruction, const Sources& place, const Sources& stored,
                   const TracedSet& control) {
        Sources loaded{place.inputs};
        for (std::size_t index = 0; index < most_traced; ++index) {
            if (!place.memories[index]) continue;
            TracedMemory& memory = memories_[index];
            memory.accesses |= place.inputs | control;
            if (is_one_of(instruction, {"st", "sust", "atom", "red"})) {
                memory.store_places |= place.inputs;
                memory.stores |= place.inputs | control;
                join(memory.held, stored | Sources{place.inputs | control});
            }
            loaded = loaded | memory.held;
        }
        return loaded;
    }

    void call(const ptx::Function& function, TracedFunction& state, const ptx::Instruction& instruction,
              const TracedSet& control) {
        const ptx::Operand& target = instruction.operands[1];
        const std::vector<ptx::Operand>& arguments = instruction.operands[2].elements;
        Sources result = read(function, state, instruction.operands[2]) | read(function, state, target);
        // A call through a pointer may reach any function.
        for (const ptx::Function& callee : module_.functions) {
            if (callee.is_entry || !callee.defined ||
                (target.kind == ptx::Operand::Kind::function && &callee != &module_.functions[target.index]))
                continue;
            TracedFunction& inner = state_of(callee);
            join(inner.callers_control, control | read(function, state, target).inputs);
            for (std::size_t at = 0; at < std::min<std::size_t>(arguments.size(), callee.parameter_count); ++at)
                join(inner.variables[at], read(function, state, arguments[at]));
            if (callee.result_count > 0) result = result | inner.variables[callee.parameter_count];
        }
        for (const ptx::Operand& into : instruction.operands[0].elements)
            if (into.kind == ptx::Operand::Kind::variable) join(state.variables[into.index], result);
    }

    const LaunchSequence& sequence_;
    ptx::Module module_;
    std::map<std::pair<bool, std::string>, std::size_t> input_bits_;  ///< By whether it is an array, and its name.
    std::vector<TracedMemory> memories_{most_traced};
    std::map<const ptx::Function*, TracedFunction> functions_;
    TracedSet branches_;
    TracedSet barriers_;
    bool changed_ = false;
};

}  // namespace

void trace_inputs(const LaunchSequence& sequence, std::span<Finding> findings) {
    std::optional<InputTracer> tracer;
    for (Finding& finding : findings) {
        if (finding.basis.behaviour == Basis::Behaviour::none) continue;
        if (!tracer) tracer.emplace(sequence);
        tracer->fill(finding.basis);
    }
}

}  // namespace wf::inspect

#include "sim/decode/decode.hpp"

#include <algorithm>
#include <utility>

#include "ptx/opcodes.hpp"
#include "sim/decode/assemble.hpp"
#include "sim/decode/batch_events.hpp"
#include "sim/decode/translator.hpp"
#include "sim/generate/fused_run.hpp"
#include "sim/memory.hpp"

#include "sim/decode/inlining.hpp"
#include "sim/decode/stack_variables.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

const Rule* find_rule(const ptx::Instruction& instruction) {
    const std::span<const Rule> arithmetic = ptx::is_float(instruction.type()) ? float_rules() : integer_rules();
    for (const std::span<const Rule> rules :
         {data_rules(), memory_rules(), arithmetic, control_rules(), texture_rules()}) {
        const auto found = std::ranges::find(rules, instruction.opcode, &Rule::opcode);
        if (found != rules.end()) return &*found;
    }
    return nullptr;
}

bool understands(const Rule& rule, const ptx::Instruction& instruction) {
    const auto known = std::ranges::count_if(instruction.modifiers, [&](const std::string& modifier) {
        return rule.modifiers.find(" " + modifier + " ") != std::string_view::npos;
    });
    return known + instruction.types.size() == instruction.modifiers.size();
}

/// Translates a function's instructions in order, with their guards and the observer's events.
class FunctionDecoder {
  public:
    FunctionDecoder(Translator& translator, Observer* observer, const Interest& interest)
        : t_(translator),
          body_(translator.function.body),
          observer_(observer),
          interest_(interest),
          batch_events_(translator, interest.batches),
          labelled_(body_.size() + 1) {
        for (const auto& [name, index] : t_.function.labels) labelled_[index] = true;
    }

    void decode() {
        DecodedKernel& program = t_.linkage.program;
        t_.site = &program.sites.emplace_back(OpSource{&t_.function, body_.empty() ? nullptr : body_.data()});
        spill_parameters(t_);
        for (t_.position = 0; t_.position < body_.size(); ++t_.position) {
            enter_label();
            const ptx::Instruction& instruction = body_[t_.position];
            const int line = program.module->user_line(instruction);
            // `-G` does not say where a header's code was inlined, but it follows the line that called it.
            const bool is_placed = line != 0 || (instruction.position.line != 0 && !program.module->debug);
            t_.site =
                &program.sites.emplace_back(OpSource{&t_.function, &instruction, is_placed ? line : t_.site->line});
            if ((interest_.lines || !interest_.batches.empty()) && t_.position >= run_end_) begin_run();
            decode_guarded();
        }
        enter_label();
        batch_events_.before_leaving();
        leave_function(t_);
        t_.emit(run_exit);
    }

  private:
    void go_on_in(std::uint32_t block) {
        t_.emit(run_jump);
        t_.graph.blocks[t_.current_block()].successors = {block};
        t_.continue_in(block);
    }

    void enter_label() {
        if (const auto block = t_.label_blocks[t_.position]) go_on_in(*block);
    }

    void begin_run() {
        run_end_ = t_.position + 1;
        while (run_end_ < body_.size() && !labelled_[run_end_] && !transfers_control(body_[run_end_ - 1]) &&
               !synchronises(body_[run_end_ - 1]) && (!interest_.lines || same_position(body_[run_end_]))) {
            ++run_end_;
        }
        if (interest_.lines) t_.emit(run_line_event).immediate = run_end_ - t_.position;
        batch_events_.begin_run(run_end_ - t_.position);
    }

    bool same_position(const ptx::Instruction& other) const {
        return other.position == t_.instruction().position && other.inlined_at == t_.instruction().inlined_at;
    }

    void decode_guarded() {
        const ptx::Instruction& instruction = t_.instruction();
        if (!instruction.guard) return decode_instruction();
        const std::uint32_t taken = t_.add_block(t_.position);
        const std::uint32_t next = t_.add_block(t_.position + 1);
        if (instruction.guard->kind != ptx::Operand::Kind::reg) return refuse(next);
        if (interest_.branches && instruction.opcode == "bra")
            t_.emit(run_branch_event, {t_.read(*instruction.guard, ptx::Type::pred).low});
        t_.emit(run_branch, {t_.registers[instruction.guard->index]}).immediate =
            instruction.opcode == "bra" ? batch_events_.branch_watchers() : 0;
        t_.graph.blocks[t_.current_block()].successors =
            instruction.guard->negated ? std::vector{next, taken} : std::vector{taken, next};
        t_.continue_in(taken);
        decode_instruction();
        go_on_in(next);
    }

    void refuse(std::uint32_t next) {
        t_.emit(run_unsupported);
        t_.continue_in(next);
    }

    void decode_instruction() {
        const ptx::Instruction& instruction = t_.instruction();
        const bool watched = observer_ != nullptr && observer_->watches(t_.function, instruction);
        if (watched) t_.emit(run_before_event);
        if (interest_.calls && is_one_of(instruction, {"ret", "exit"})) t_.emit(run_return_event);
        try {
            const Rule* const rule = find_rule(instruction);
            if (rule == nullptr || !understands(*rule, instruction)) throw Unsupported{};
            if (interest_.branches && instruction.opcode == "brx")
                t_.emit(run_branch_event, {t_.word(0)}).immediate = 1;
            batch_events_.before_instruction();
            rule->translate(t_);
        } catch (const Unsupported&) {
            refuse(t_.add_block(t_.position));
        }
        if (watched && !transfers_control(instruction)) t_.emit(run_after_event);
    }

    Translator& t_;
    const std::vector<ptx::Instruction>& body_;
    Observer* observer_;
    const Interest& interest_;
    BatchEvents batch_events_;
    std::vector<bool> labelled_;
    std::uint32_t run_end_ = 0;
};

/// Rows keep what the last batch left in them, and which batch that was depends on how the cores shared the work.
void zero_unset_variables(Builder& builder) {
    const std::vector<RowSlot> unset = unset_variables(builder.graph);
    std::vector<Op>& first = builder.graph.blocks[0].ops;
    const std::vector<Op> rest = std::exchange(first, {});
    builder.continue_in(0);
    for (const RowSlot variable : unset) builder.move(variable, builder.constant(0));
    first.insert(first.end(), rest.begin(), rest.end());
}

/// Translates and optimises each function once, when it is first needed.
class Translations {
  public:
    Translations(Linkage& linkage, Observer* observer, const Interest& interest)
        : linkage_(linkage),
          observer_(observer),
          interest_(interest),
          functions_(linkage.program.module->functions.size()) {}

    Translator& of(std::uint32_t index) {
        Function& function = functions_[index];
        if (function.translator) return *function.translator;
        function.translator =
            std::make_unique<Translator>(linkage_, linkage_.program.module->functions[index], observer_ != nullptr);
        Translator& t = *function.translator;
        ++depth_;
        FunctionDecoder(t, observer_, interest_).decode();
        --depth_;
        simplify_flow(t.graph);
        watch_unset_registers(t, interest_.batches);
        if (linkage_.inlined && t.stack_bytes > 0 && keep_stack_in_variables(t, t.stack_bytes)) t.stack_bytes = 0;
        optimise(t.graph, linkage_.program.fixed, linkage_.kernels);
        simplify_flow(t.graph);
        zero_unset_variables(t);
        if (linkage_.inlined && can_inline(t)) function.inlined = t.graph;
        return t;
    }

    /// A function that is still being translated has none, so recursion stays.
    const Graph* inlined(std::uint32_t index) {
        constexpr int deepest = 32;
        if (depth_ < deepest) of(index);
        const std::optional<Graph>& graph = functions_[index].inlined;
        return graph ? &*graph : nullptr;
    }

  private:
    struct Function {
        std::unique_ptr<Translator> translator;
        std::optional<Graph> inlined;
    };

    Linkage& linkage_;
    Observer* observer_;
    const Interest& interest_;
    std::vector<Function> functions_;
    int depth_ = 0;
};

std::vector<std::size_t> lay_out_parameters(const ptx::Function& entry) {
    std::vector<std::size_t> offsets;
    std::size_t size = 0;
    for (const ptx::Variable& parameter : std::span(entry.variables).first(entry.parameter_count)) {
        const std::size_t alignment = std::max<std::size_t>(parameter.alignment, sizeof(Word));
        offsets.push_back(divide_up(size, alignment) * alignment);
        size = offsets.back() + words_in(parameter.size) * sizeof(Word);
    }
    offsets.push_back(size);
    return offsets;
}

}  // namespace

std::unique_ptr<DecodedKernel> decode(const ptx::Module& module, const ptx::Function& entry,
                                      std::span<const std::uint64_t> addresses, const VectorKernels& kernels,
                                      Observer* observer, const Interest& interest) {
    auto program = std::make_unique<DecodedKernel>();
    program->module = &module;
    program->routines.resize(module.functions.size());
    program->parameter_offsets = lay_out_parameters(entry);
    Linkage linkage(*program, kernels, addresses);
    Translations translations(linkage, observer, interest);
    // `-G` code calls a function for every little thing, and keeps structs on its stack. Only batches never ask where.
    if (module.debug && !interest.batches.empty())
        linkage.inlined = [&](std::uint32_t function) { return translations.inlined(function); };
    linkage.reach(static_cast<std::uint32_t>(&entry - module.functions.data()));
    for (std::size_t done = 0; done < linkage.reached.size(); ++done) {
        const std::uint32_t index = linkage.reached[done];
        Translator& translator = translations.of(index);
        Graph& graph = translator.graph;

        order_blocks(graph);

        Routine& routine = program->routines[index];
        routine.function = &module.functions[index];
        routine.stack_bytes = translator.stack_bytes;
        program->stack_bytes += divide_up(routine.stack_bytes, 16U) * 16;
        if (observer != nullptr) routine.registers = translator.registers;
        assemble(graph, linkage, routine);
        if (!routine.function->is_entry) program->callable[address::of_function(routine.function->name)] = &routine;
    }
    program->entry = &program->routines[linkage.reached.front()];
    if (observer == nullptr) fuse_runs(*program, !interest.batches.empty());
    return program;
}

}  // namespace wf::sim

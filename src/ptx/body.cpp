#include "ptx/body.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "core/text.hpp"
#include "ptx/declarations.hpp"

namespace wf::ptx {
namespace {

/// The names declared between one pair of braces.
struct Scope {
    struct Registers {
        Type type = Type::none;
        std::int64_t count = 0;  ///< Of `%r<count>`; 0 for a single register.
    };

    std::size_t first_instruction = 0;
    std::unordered_map<std::string_view, Registers> declared;
    std::unordered_map<std::string, Operand> symbols;
    /// Labels and jump tables, which may be used before they are declared.
    std::unordered_map<std::string, Operand> targets;
};

class BodyReader {
  public:
    BodyReader(Lexer& lexer, const Module& module, Function& function)
        : lexer_(lexer), module_(module), function_(function) {}

    void read() {
        function_.body_extent.begin = lexer_.expect("{").extent.end;
        scopes_.emplace_back();
        for (std::size_t i = 0; i < function_.variables.size(); ++i) name_variable(i);
        while (!scopes_.empty()) read_statement();
        function_.body_extent.end = lexer_.taken_end() - 1;
    }

  private:
    void read_statement() {
        if (lexer_.accept("{")) {
            scopes_.push_back({.first_instruction = function_.body.size()});
        } else if (lexer_.accept("}")) {
            close_scope();
        } else if (lexer_.accept(".loc")) {
            read_loc();
        } else if (lexer_.accept(".pragma") || lexer_.at(";")) {
            lexer_.skip_through(";");
        } else if (lexer_.at(".reg")) {
            read_registers();
        } else if (lexer_.at(PtxToken::Kind::directive)) {
            read_variables();
        } else {
            read_instruction_or_label();
        }
    }

    Position read_position() {
        const auto next = [&] { return static_cast<int>(lexer_.integer()); };
        return {next(), next(), next()};
    }

    /// A `.loc` names only its direct caller; the callers of that are those of the last `.loc` at its position.
    void read_loc() {
        const auto key = [](Position at) { return std::tuple(at.file, at.line, at.column); };
        position_ = read_position();
        inlined_at_.clear();
        while (lexer_.accept(",")) {
            if (lexer_.accept("inlined_at")) {
                const Position caller = read_position();
                inlined_at_ = callers_[key(caller)];
                inlined_at_.insert(inlined_at_.begin(), caller);
            } else {
                lexer_.expect("function_name");
                lexer_.take();
                read_offset(lexer_);
            }
        }
        callers_[key(position_)] = inlined_at_;
        if (function_.position.file == 0) function_.position = position_;
    }

    void read_registers() {
        const Type type = read_attributes(lexer_).type;
        do {
            Scope::Registers& registers = scopes_.back().declared[lexer_.expect(PtxToken::Kind::word, "a name").text];
            registers.type = type;
            if (lexer_.accept("<")) {
                registers.count = lexer_.integer();
                lexer_.expect(">");
            }
        } while (lexer_.accept(","));
        lexer_.expect(";");
    }

    void read_variables() {
        const Variable attributes = read_attributes(lexer_);
        do {
            function_.variables.push_back(read_declarator(lexer_, attributes, module_));
            name_variable(function_.variables.size() - 1);
        } while (lexer_.accept(","));
        lexer_.expect(";");
    }

    void name_variable(std::size_t index) {
        const std::string& name = function_.variables[index].name;
        scopes_.back().symbols[name] = {
            .kind = Operand::Kind::variable, .index = static_cast<std::uint32_t>(index), .name = name};
    }

    void read_label(const std::string& name) {
        Operand target{.name = name};
        if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
            lexer_.skip_through(";");
            return;
        }
        if (lexer_.accept(".branchtargets")) {
            target.kind = Operand::Kind::list;
            target.elements = read_operands(";");
        } else {
            target.kind = Operand::Kind::label;
            target.index = static_cast<std::uint32_t>(function_.body.size());
            function_.labels[name] = target.index;
        }
        scopes_.back().targets[name] = std::move(target);
    }

    void read_instruction_or_label() {
        Instruction instruction{.position = position_, .inlined_at = inlined_at_, .extent = lexer_.peek().extent};
        if (lexer_.accept("@")) instruction.guard = read_operand();
        instruction.opcode = lexer_.expect(PtxToken::Kind::word, "an instruction").text;
        if (lexer_.accept(":")) return read_label(instruction.opcode);
        while (lexer_.at(PtxToken::Kind::directive)) {
            const std::string_view name = lexer_.take().text.substr(1);
            instruction.modifiers.emplace_back(name);
            if (const Type type = type_named(name); type != Type::none) instruction.types.push_back(type);
            if (const std::uint32_t count = vector_size_named(name)) instruction.vector_size = count;
            if (instruction.space == Space::generic) instruction.space = space_named(name).value_or(Space::generic);
        }
        instruction.operands = read_operands(";");
        instruction.extent.end = lexer_.taken_end();
        if (instruction.opcode == "call") normalise_call(instruction.operands);
        function_.body.push_back(std::move(instruction));
    }

    void normalise_call(std::vector<Operand>& operands) const {
        for (const std::size_t at : {0, 2}) {
            if (at > operands.size()) lexer_.fail("a call has no target");
            if (at == operands.size() || operands[at].kind != Operand::Kind::list) {
                operands.insert(operands.begin() + static_cast<std::ptrdiff_t>(at), {.kind = Operand::Kind::list});
            }
        }
        operands.resize(3);
    }

    std::vector<Operand> read_operands(std::string_view closing) {
        constexpr int max_nesting = 8;
        if (++nesting_ > max_nesting) lexer_.fail("operands are nested too deeply");
        std::vector<Operand> operands;
        while (!lexer_.accept(closing)) {
            if (!operands.empty()) lexer_.expect(",");
            Operand operand = read_operand();
            if (lexer_.accept("|")) {
                const std::size_t begin = operand.extent.begin;
                operand = {.kind = Operand::Kind::list, .elements = {operand, read_operand()}};
                operand.extent = {begin, lexer_.taken_end()};
            }
            operands.push_back(std::move(operand));
        }
        --nesting_;
        return operands;
    }

    Operand read_operand() {
        const std::size_t begin = lexer_.peek().extent.begin;
        const bool negated = lexer_.accept("!");
        Operand operand;
        if (lexer_.at("{") || lexer_.at("(")) {
            operand.kind = Operand::Kind::list;
            operand.elements = read_operands(lexer_.take().text == "{" ? "}" : ")");
        } else if (lexer_.accept("[")) {
            operand.kind = Operand::Kind::address;
            operand.elements = read_operands("]");
            if (operand.elements.empty()) lexer_.fail("an address is empty");
            operand.offset = std::exchange(operand.elements.front().offset, 0);
        } else {
            operand = lexer_.at(PtxToken::Kind::word) ? read_name() : lexer_.literal();
            operand.extent = {begin, lexer_.taken_end()};
            operand.offset = read_offset(lexer_);
            operand.negated = negated;
            return operand;
        }
        operand.extent = {begin, lexer_.taken_end()};
        return operand;
    }

    Operand read_name() {
        std::string name(lexer_.take().text);
        if (name == "_") return {};
        if (name == "WARP_SZ") return {.kind = Operand::Kind::integer, .bits = 32};
        if (lexer_.at(PtxToken::Kind::directive)) name += lexer_.take().text;
        for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
            if (const auto found = scope->symbols.find(name); found != scope->symbols.end()) return found->second;
            if (const Type type = register_type(*scope, name); type != Type::none) {
                const auto index = static_cast<std::uint32_t>(function_.registers.size());
                function_.registers.push_back({name, type});
                return scope->symbols[name] = {.kind = Operand::Kind::reg, .index = index, .name = name};
            }
        }
        if (name.starts_with('%')) return {.kind = Operand::Kind::special, .name = name};
        return module_symbol(module_, name);
    }

    static Type register_type(const Scope& scope, std::string_view name) {
        if (const auto single = scope.declared.find(name); single != scope.declared.end()) return single->second.type;
        const std::size_t digits = name.find_last_not_of("0123456789") + 1;
        const auto range = scope.declared.find(name.substr(0, digits));
        const std::optional<std::int64_t> number = to_number<std::int64_t>(name.substr(digits));
        return range != scope.declared.end() && number && *number < range->second.count ? range->second.type
                                                                                        : Type::none;
    }

    static void resolve_targets(const Scope& scope, std::vector<Operand>& operands, bool tables) {
        for (Operand& operand : operands) {
            const auto found = scope.targets.find(operand.name);
            if (operand.kind == Operand::Kind::name && found != scope.targets.end() &&
                (tables || found->second.kind == Operand::Kind::label)) {
                const Extent extent = operand.extent;
                operand = found->second;
                operand.extent = extent;
            }
            resolve_targets(scope, operand.elements, false);
        }
    }

    void close_scope() {
        const Scope& scope = scopes_.back();
        for (std::size_t i = scope.first_instruction; i < function_.body.size(); ++i) {
            Instruction& instruction = function_.body[i];
            if (instruction.opcode.starts_with("br")) resolve_targets(scope, instruction.operands, true);
        }
        scopes_.pop_back();
    }

    Lexer& lexer_;
    const Module& module_;
    Function& function_;
    std::vector<Scope> scopes_;
    Position position_;
    std::vector<Position> inlined_at_;
    std::map<std::tuple<int, int, int>, std::vector<Position>> callers_;
    int nesting_ = 0;
};

}  // namespace

void read_body(Lexer& lexer, const Module& module, Function& function) { BodyReader(lexer, module, function).read(); }

}  // namespace wf::ptx

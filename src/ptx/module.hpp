#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wf::ptx {

// clang-format off
enum class Type : std::uint8_t {
    none, pred, b8, b16, b32, b64, b128, u8, u16, u32, u64, s8, s16, s32, s64, f16, f16x2, bf16, bf16x2, f32, f64
};
// clang-format on

enum class Space : std::uint8_t { generic, global, shared, local, constant, param };

/// In bytes; 0 for `none` and `pred`.
std::uint32_t size_of(Type type);
bool is_float(Type type);
bool is_signed(Type type);
/// As PTX spells them, without the dot.
std::string_view to_string(Type type);
std::string_view to_string(Space space);

/// Bytes `begin` up to `end` of `Module::text`.
struct Extent {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// What a `.loc` says. `file` is a key of `Module::files`. Zero means unknown.
struct Position {
    int file = 0;
    int line = 0;
    int column = 0;

    bool operator==(const Position&) const = default;
};

struct Operand {
    enum class Kind : std::uint8_t {
        sink,      ///< `_`
        reg,       ///< `index` into `Function::registers`.
        special,   ///< `name` is such as `%tid.x`.
        integer,   ///< `bits`
        f32,       ///< `bits`
        f64,       ///< `bits`
        global,    ///< `index` into `Module::variables`, plus `offset`.
        variable,  ///< `index` into `Function::variables`, plus `offset`.
        function,  ///< `index` into `Module::functions`.
        label,     ///< `index` into `Function::body`: the instruction after the label, which may be one past the end.
        address,   ///< `[elements[0] + offset]`; the base is a register, a variable or an integer.
        list,      ///< `elements` of `{a, b}`, `(a, b)`, `a|b`, or the labels of a jump table.
        name       ///< Anything else, such as a call's prototype.
    };

    Kind kind = Kind::sink;
    bool negated = false;  ///< `!%p`
    std::uint32_t index = 0;
    std::uint64_t bits = 0;
    std::int64_t offset = 0;
    std::string name;  ///< As written, for everything that has a name.
    std::vector<Operand> elements;
    Extent extent;
};

struct Instruction {
    std::string opcode;                  ///< `ld` of `ld.global.nc.v4.f32`.
    std::vector<std::string> modifiers;  ///< All the rest, in order and without dots: `global`, `nc`, `v4`, `f32`.
    std::vector<Type> types;             ///< Those modifiers that are types.
    Space space = Space::generic;        ///< The first modifier that is a state space.
    std::uint32_t vector_size = 1;
    std::optional<Operand> guard;  ///< `@%p` or `@!%p`.
    /// As written, except that a `call` always has three: a list of results, the target and a list of arguments.
    std::vector<Operand> operands;
    Position position;                 ///< The innermost place, which may be in a library header.
    std::vector<Position> inlined_at;  ///< The calls that it was inlined through, innermost first.
    Extent extent;                     ///< From the guard to the semicolon, inclusive.

    bool has(std::string_view modifier) const;
    Type type() const { return types.empty() ? Type::none : types.front(); }
    /// `ld.global.nc.v4.f32`
    std::string spelling() const;
    /// The memory operand, if there is one.
    const Operand* address() const;
    /// How many bytes one thread's `ld`, `st`, `atom` or `red` moves.
    std::uint32_t access_size() const { return size_of(type()) * vector_size; }
    /// The innermost place in that file (see `Module::main_file`); line 0 if it has none.
    Position position_in(int file) const;
};

struct Register {
    std::string name;  ///< Nested scopes may repeat a name.
    Type type = Type::none;
};

/// An address inside a variable's initial bytes, which only the loader knows.
struct Relocation {
    std::size_t at = 0;
    Operand target;        ///< A `global` with its offset, or a `function`.
    bool generic = false;  ///< `generic(name)`, rather than the address in the variable's own space.
    /// For a single byte of the address, as in `0xFF00(name)`, which one. Otherwise all eight are stored.
    std::optional<std::uint32_t> byte;
};

/// A variable or a parameter.
struct Variable {
    std::string name;
    Space space = Space::global;
    Type type = Type::b8;  ///< Of one element.
    std::size_t size = 0;  ///< In bytes; 0 for `extern __shared__ T name[]`.
    std::uint32_t alignment = 1;
    bool external = false;
    std::vector<std::byte> initial;  ///< May be shorter than `size`: the rest is zero.
    std::vector<Relocation> relocations;
    Extent extent;
};

struct Function {
    std::string name;
    bool is_entry = false;
    bool defined = false;  ///< False for `vprintf`, `__assertfail` and the like.
    /// Its parameters, then its results, then whatever the body declares (local, shared, and calls' parameters).
    std::vector<Variable> variables;
    std::uint32_t parameter_count = 0;
    std::uint32_t result_count = 0;
    std::vector<Register> registers;  ///< Only those that the body uses.
    std::vector<Instruction> body;
    std::map<std::string, std::uint32_t, std::less<>> labels;  ///< To indices into `body`.
    std::optional<std::uint64_t> max_threads;                  ///< From `__launch_bounds__`.
    Position position;                                         ///< Its first `.loc`.
    Extent extent;                                             ///< The whole definition.
    Extent parameters_extent;                                  ///< Between the parentheses; empty if there are none.
    Extent body_extent;                                        ///< Between the outer braces.
};

/// Debugging data, such as `.debug_info`, left as text.
struct Section {
    std::string name;
    Extent extent;  ///< Between the braces.
};

struct Module {
    std::string text;
    int architecture = 0;        ///< 75 of `.target sm_75`.
    bool debug = false;          ///< Compiled with `-G`.
    std::size_t header_end = 0;  ///< Just past `.version`, `.target` and `.address_size`.
    std::vector<Variable> variables;
    std::vector<Function> functions;  ///< One for each name, however often it was declared.
    std::map<int, std::string> files;
    /// The user's own source among `files`: the one `.cu` file that is named, else the file of the first kernel.
    int main_file = 0;
    std::vector<Section> sections;

    // Null if there is none.
    const Function* find_function(std::string_view name) const;
    const Variable* find_variable(std::string_view name) const;

    std::string_view source(Extent extent) const {
        return std::string_view(text).substr(extent.begin, extent.end - extent.begin);
    }
    /// The line of the user's source that the instruction came from, directly or by inlining; 0 if none.
    int user_line(const Instruction& instruction) const { return instruction.position_in(main_file).line; }
};

/// Accepts any opcode, so long as the syntax is PTX. Throws SceneError (`unsupported`), naming the PTX line.
Module parse(std::string_view text);
/// The same PTX, whose `Module::main_file` is that one. Only `parse` can read it.
std::string with_main_file(std::string_view text, int file);

/// The name in the source of a mangled variable or function: `tile` of `_ZZ5paintP6uchar4E4tile`.
std::string source_name(std::string_view name);

}  // namespace wf::ptx

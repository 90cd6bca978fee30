#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "ptx/guard/writer.hpp"
#include "ptx/opcodes.hpp"

namespace wf::ptx::guard {
namespace {

/// A kernel's parameters may fill 4 KB.
constexpr std::size_t max_limits = 192;

/// Accesses through one pointer in straight-line code, which one check covers.
struct AccessGroup {
    const Operand* base = nullptr;
    Space space = Space::generic;
    std::optional<Root> root;
    bool known_aligned = false;
    std::vector<const Instruction*> members;
};

AccessKind access_kind(const Instruction& instruction) {
    if (instruction.opcode.starts_with("ld")) return AccessKind::load;
    return instruction.opcode == "st" ? AccessKind::store : AccessKind::atomic;
}

class AccessWriter {
  public:
    explicit AccessWriter(Writer& writer)
        : writer_(writer), pointers_(writer.pointers), assignments_(only_assignments(writer.function)) {}

    void write() {
        for (const AccessGroup& group : find_groups()) write(group);
    }

  private:
    /// The root, if comparing with it is enough to make this access safe.
    std::optional<Root> usable_root(const Instruction& instruction, Space space) const {
        const auto root = pointers_.root(instruction.address()->elements.front());
        if (!root) return std::nullopt;
        const Space home = space_of(*root);
        const bool read_only = home == Space::constant || home == Space::param;
        const AccessKind kind = access_kind(instruction);
        if ((space != Space::generic && space != home) || (read_only && kind != AccessKind::load) ||
            (home == Space::local && kind == AccessKind::atomic)) {
            return std::nullopt;
        }
        return root;
    }

    /// Taking the address of a function's parameter copies it to the stack.
    Space space_of(const Root& root) const {
        return root.space() == Space::param && !writer_.function.is_entry ? Space::local : root.space();
    }

    /// Nothing if the instruction needs no check.
    std::optional<AccessGroup> group_of(const Instruction& instruction) const {
        const Operand* address = instruction.address();
        if (!address || instruction.opcode.starts_with("prefetch") || takes_handle(instruction)) return std::nullopt;
        if (writer_.proven.contains(&instruction)) return std::nullopt;
        const std::uint32_t width = instruction.access_size();
        if (!is_one_of(instruction, {"ld", "ldu", "st", "atom", "red"}) || width == 0) {
            writer_.refuse(instruction, fmt::format("the instruction `{}`", instruction.spelling()));
        }
        AccessGroup group{.base = &address->elements.front(), .space = instruction.space, .members = {&instruction}};
        const bool named = group.base->kind == Operand::Kind::global || group.base->kind == Operand::Kind::variable;
        if (named && group.space == Space::param) return std::nullopt;
        if (named && group.space == Space::generic) group.space = pointers_.root(*group.base)->space();
        group.root = usable_root(instruction, group.space);
        if (!group.root && group.space == Space::param) writer_.refuse(instruction, "this use of a parameter");
        group.known_aligned = group.root && pointers_.alignment(*group.base) >= width && address->offset % width == 0;
        if (group.known_aligned && writer_.counted_loops.stays_inside(instruction, *group.root, pointers_))
            return std::nullopt;

        const std::optional<Affine> form = exact_form(group);
        if (form && !form->widener && !group.root->is_argument && group.known_aligned) {
            const std::int64_t at = form->constant + address->offset;
            if (at >= 0 && at + width <= static_cast<std::int64_t>(group.root->variable->size)) return std::nullopt;
        }
        return group;
    }

    std::optional<Affine> exact_form(const AccessGroup& group) const {
        const std::optional<Affine> form = pointers_.affine(*group.base);
        if (!form || !group.root || form->root != group.root) return std::nullopt;
        const bool same_kind = group.root->space() == Space::global || form->generic == (group.space == Space::generic);
        return same_kind ? form : std::nullopt;
    }

    static bool can_join(const AccessGroup& group, const AccessGroup& next) {
        if (group.space != next.space || group.root != next.root) return false;
        if (next.known_aligned) return true;
        // Otherwise the first one's alignment is checked, and must speak for this one too.
        const Instruction& first = *group.members.front();
        const Instruction& added = *next.members.front();
        return !group.known_aligned && first.access_size() == added.access_size() &&
               (added.address()->offset - first.address()->offset) % added.access_size() == 0;
    }

    std::vector<AccessGroup> find_groups() const {
        const std::vector<Instruction>& body = writer_.function.body;
        std::set<std::size_t> joins;
        for (const Instruction& instruction : body) {
            for (const Operand& operand : instruction.operands) {
                if (operand.kind == Operand::Kind::label) joins.insert(operand.index);
            }
        }
        for (const auto& [name, index] : writer_.function.labels) {
            if (!name.starts_with("$L__tmp")) joins.insert(index);
        }
        std::vector<AccessGroup> groups;
        std::map<std::uint32_t, std::size_t> open;  // By base register.
        for (std::size_t i = 0; i < body.size(); ++i) {
            const Instruction& instruction = body[i];
            if (joins.contains(i) || transfers_control(instruction)) open.clear();
            if (std::optional<AccessGroup> group = group_of(instruction)) {
                const bool sociable = group->root && group->base->kind == Operand::Kind::reg && !instruction.guard;
                const auto found = sociable ? open.find(group->base->index) : open.end();
                if (found != open.end() && can_join(groups[found->second], *group)) {
                    groups[found->second].members.push_back(&instruction);
                } else {
                    if (sociable) open[group->base->index] = groups.size();
                    groups.push_back(std::move(*group));
                }
            }
            for (const Operand* result : assigned_registers(instruction)) open.erase(result->index);
        }
        return groups;
    }

    bool is_narrow(const Operand& base) const {
        return base.kind == Operand::Kind::reg && size_of(writer_.function.registers[base.index].type) == 4;
    }

    /// Puts the base, plus `offset`, in `%wf_d0`.
    std::string wide_address(const Operand& base, std::int64_t offset) const {
        if (is_narrow(base))
            return fmt::format("add.s32 %wf_r0, {}, {};\ncvt.u64.u32 %wf_d0, %wf_r0;\n", base.name, offset);
        return fmt::format("mov.u64 %wf_d0, {};\nadd.s64 %wf_d0, %wf_d0, {};\n", writer_.module.source(base.extent),
                           offset);
    }

    CheckedMemory target_of(const Root& root) const {
        const Variable& variable = *root.variable;
        if (root.is_argument) {
            return {.kind = CheckedMemory::Kind::argument,
                    .space = Space::global,
                    .argument = static_cast<std::uint32_t>(&variable - writer_.function.variables.data())};
        }
        const bool dynamic = variable.space == Space::shared && variable.size == 0;
        return {.kind = dynamic ? CheckedMemory::Kind::dynamic_shared : CheckedMemory::Kind::variable,
                .space = space_of(root),
                .symbol = variable.name,
                .size = variable.size};
    }

    /// Puts `Reach::places` in `%wf_r1` or `%wf_d1`. Nothing if there is no room for another limit.
    std::optional<std::string> load_places(const Site& site, int bits) {
        const std::string_view result = bits == 32 ? "%wf_r1" : "%wf_d1";
        if (site.target.kind == CheckedMemory::Kind::variable) {
            return fmt::format("mov.u{} {}, {};\n", bits, result, site.reach.places(site.target.size));
        }
        if (site.target.kind == CheckedMemory::Kind::dynamic_shared) {
            return fmt::format(
                "mov.u32 %wf_r1, %dynamic_smem_size;\nsub.s32 %wf_r1, %wf_r1, {};\nmax.s32 %wf_r1, %wf_r1, 0;\n{}",
                site.reach.end - site.reach.first - 1, bits == 32 ? "" : "cvt.u64.u32 %wf_d1, %wf_r1;\n");
        }
        std::vector<Limit>& limits = writer_.guarded.kernels[writer_.function.name];
        const Limit limit{site.target.argument, site.reach};
        const auto index = static_cast<std::size_t>(std::ranges::find(limits, limit) - limits.begin());
        if (index == max_limits) return std::nullopt;
        if (index == limits.size()) limits.push_back(limit);
        return fmt::format("ld.param.u{} {}, [__wf_launch+{}];\n", bits, result,
                           8 * (Guarded::words_before_limits + index));
    }

    /// A copy of the index as it was when it was widened, since its register may have moved on.
    std::string index_of(const Affine& form) {
        const std::string name = fmt::format("%wf_i{}", form.widener - writer_.function.body.data());
        if (copied_.insert(form.widener).second) {
            writer_.declarations += fmt::format(".reg .b32 {};\n", name);
            writer_.splice.insert(form.widener->extent.begin,
                                  fmt::format("mov.b32 {}, {};\n", name, form.widener->operands[1].name));
        }
        return name;
    }

    /// Code that sets `%wf_p` if the accesses are in bounds.
    struct Check {
        std::string code;
        std::string evidence;  ///< A 32-bit register, or empty for `%wf_d0`.
    };

    std::optional<Check> check_against_root(const AccessGroup& group, Site& site) {
        site.target = target_of(*group.root);
        std::optional<Affine> form = exact_form(group);
        if (form && (!form->widener || site.target.kind == CheckedMemory::Kind::dynamic_shared)) form.reset();
        if (form) site.reach = {.scale = form->scale, .is_signed = form->is_signed};
        for (GuardedAccess& access : site.accesses) access.offset += form ? form->constant : 0;
        site.reach.first = site.reach.end = site.accesses.front().offset;
        for (const GuardedAccess& access : site.accesses) {
            site.reach.first = std::min(site.reach.first, access.offset);
            site.reach.end = std::max(site.reach.end, access.offset + access.width);
        }

        const std::optional<std::string> places = load_places(site, form || is_narrow(*group.base) ? 32 : 64);
        if (!places) return std::nullopt;
        const std::string& name = group.root->variable->name;
        if (form) {
            const std::string index = index_of(*form);
            return Check{fmt::format("{}sub.s32 %wf_r0, {}, {};\nsetp.lt.u32 %wf_p, %wf_r0, %wf_r1;\n", *places, index,
                                     static_cast<std::int32_t>(site.reach.lowest())),
                         index};
        }
        if (is_narrow(*group.base)) {
            return Check{fmt::format("{}mov.u32 %wf_r0, {};\nsub.s32 %wf_r0, {}, %wf_r0;\nadd.s32 %wf_r0, %wf_r0, {};\n"
                                     "setp.lt.u32 %wf_p, %wf_r0, %wf_r1;\n",
                                     *places, name, group.base->name, site.reach.first),
                         "%wf_r0"};
        }
        std::string start = fmt::format(
            fmt::runtime(group.root->is_argument ? "ld.param.u64 %wf_d2, [{}];\n" : "mov.u64 %wf_d2, {};\n"), name);
        if (group.space == Space::generic && !group.root->is_argument) {
            start += fmt::format("cvta.{}.u64 %wf_d2, %wf_d2;\n", to_string(site.target.space));
        }
        return Check{*places + start + wide_address(*group.base, site.reach.first) +
                     "sub.s64 %wf_d0, %wf_d0, %wf_d2;\nsetp.lt.u64 %wf_p, %wf_d0, %wf_d1;\n"};
    }

    /// For a pointer that could be to anything. It is slow, and optimised code seldom has one.
    Check check_against_all(const Instruction& instruction, const AccessGroup& group) {
        const std::uint32_t width = instruction.access_size();
        const AccessKind kind = access_kind(instruction);
        std::string code = wide_address(*group.base, instruction.address()->offset);
        const auto in_window = [&](Space space, std::string_view address, std::string_view also) {
            writer_.uses_windows = true;
            return fmt::format(
                "sub.s64 %wf_d2, %wf_{0}_high, {2};\nsetp.le{3}.s64 %wf_q, {1}, %wf_d2{4};\n"
                "setp.ge.and.s64 %wf_q, {1}, %wf_{0}_low, %wf_q;\n",
                to_string(space), address, width, also.empty() ? "" : ".and", also);
        };
        if (group.space == Space::shared || group.space == Space::local) {
            return {code + in_window(group.space, "%wf_d0", "") + "mov.pred %wf_p, %wf_q;\n"};
        }
        code += fmt::format("{} %wf_d1, %wf_d0;\n{}setp.ne.u32 %wf_p, %wf_r0, 0;\n",
                            group.space == Space::constant ? "cvta.const.u64" : "mov.u64",
                            call_reach(writer_, width, kind == AccessKind::load && group.space != Space::global));
        for (const Space space : {Space::shared, Space::local}) {
            if (group.space != Space::generic || (space == Space::local && kind == AccessKind::atomic)) break;
            code += fmt::format(
                "isspacep.{0} %wf_q, %wf_d0;\ncvta.to.{0}.u64 %wf_d1, %wf_d0;\n{1}"
                "or.pred %wf_p, %wf_p, %wf_q;\n",
                to_string(space), in_window(space, "%wf_d1", ", %wf_q"));
        }
        return {code};
    }

    std::string check_alignment(const AccessGroup& group) const {
        const Instruction& first = *group.members.front();
        if (group.known_aligned || first.access_size() == 1) return {};
        const Operand& base = *group.base;
        const bool wide = base.kind == Operand::Kind::reg && !is_narrow(base);
        const std::string low = is_narrow(base) ? fmt::format("mov.b32 %wf_r2, {};\n", base.name)
                                : wide          ? fmt::format("cvt.u32.u64 %wf_r2, {};\n", base.name)
                                                : fmt::format("mov.u64 %wf_d2, {};\ncvt.u32.u64 %wf_r2, %wf_d2;\n",
                                                              writer_.module.source(base.extent));
        const std::uint32_t mask = first.access_size() - 1;
        return fmt::format("{}and.b32 %wf_r2, %wf_r2, {};\nsetp.eq.and.u32 %wf_p, %wf_r2, {}, %wf_p;\n", low, mask,
                           -first.address()->offset & mask);
    }

    void write(const AccessGroup& group) {
        const Instruction& first = *group.members.front();
        Site site;
        for (const Instruction* member : group.members) {
            site.accesses.push_back({access_kind(*member), member->address()->offset, member->access_size(),
                                     writer_.module.user_line(*member)});
        }
        if (!group.root) site.target.space = group.space;
        const std::optional<Check> check =
            group.root ? check_against_root(group, site) : check_against_all(first, group);
        if (!check) {
            for (const Instruction* member : group.members) {
                write({.base = group.base, .space = group.space, .members = {member}});
            }
            return;
        }

        const std::size_t number = writer_.add(std::move(site));
        const std::string ok = fmt::format("%wf_ok{}", number);
        writer_.declarations += fmt::format(".reg .pred {};\n", ok);
        std::string code = check->code + check_alignment(group);
        std::string bad = "!" + ok;
        if (first.guard) {
            code += fmt::format("{1}.pred %wf_q, {2};\nand.pred {0}, %wf_p, %wf_q;\nxor.pred %wf_q, %wf_q, {0};\n", ok,
                                first.guard->negated ? "not" : "mov", first.guard->name);
            bad = "%wf_q";
        } else {
            code += fmt::format("mov.pred {}, %wf_p;\n", ok);
        }
        writer_.splice.insert(first.extent.begin, std::move(code));
        if (!is_part_of_a_sine(group)) note_drop(first, number, bad, check->evidence);
        for (const Instruction* member : group.members) drop_unless(*member, ok, bad);
    }

    /// For a huge angle, CUDA's precise `sinf` and `cosf` index a local array with `n - (exponent - 128) / 32`. That is
    /// never the user's mistake, and being ready to report it would cost every thread, so it is only made safe.
    bool is_part_of_a_sine(const AccessGroup& group) const {
        const std::optional<Affine> form = exact_form(group);
        if (group.space != Space::local || !form || !form->widener) return false;
        const auto source = [&](const Instruction* user, std::size_t at,
                                std::string_view spelling) -> const Instruction* {
            if (user == nullptr || user->operands.at(at).kind != Operand::Kind::reg) return nullptr;
            const Instruction* found = assignments_[user->operands[at].index];
            return found && found->spelling() == spelling ? found : nullptr;
        };
        const Instruction* step = source(form->widener, 1, "sub.s32");
        constexpr std::array<std::pair<std::string_view, std::int32_t>, 4> backwards{
            {{"shr.u32", 5}, {"add.s32", -128}, {"and.b32", 255}, {"shr.u32", 23}}};
        for (std::size_t at = 2; const auto& [spelling, literal] : backwards) {
            step = source(step, std::exchange(at, 1), spelling);
            if (step == nullptr || static_cast<std::int32_t>(step->operands.at(2).bits) != literal) return false;
        }
        return true;
    }

    void note_drop(const Instruction& first, std::size_t number, const std::string& bad, const std::string& evidence) {
        writer_.drops = true;
        const bool wide = evidence.empty();
        writer_.splice.insert(first.extent.begin,
                              fmt::format("@{0} mov.u32 %wf_site, {1};\n@{0} {2};\n", bad, 2 * number + (wide ? 1 : 0),
                                          wide ? "mov.b64 %wf_offset, %wf_d0" : "mov.b32 %wf_index, " + evidence));
    }

    void drop_unless(const Instruction& instruction, const std::string& ok, const std::string& bad) {
        const std::size_t unguarded = instruction.guard ? instruction.guard->extent.end : instruction.extent.begin;
        std::string code = fmt::format("@{} {}", ok, writer_.module.source({unguarded, instruction.extent.end}));
        for (const Operand* result : assigned_registers(instruction)) {
            const std::uint32_t bytes = size_of(writer_.function.registers[result->index].type);
            if (bytes >= 2 && bytes <= 8) code += fmt::format("\n@{} mov.b{} {}, 0;", bad, 8 * bytes, result->name);
        }
        writer_.splice.replace(instruction.extent, std::move(code));
    }

    Writer& writer_;
    const Pointers& pointers_;
    std::vector<const Instruction*> assignments_;
    std::set<const Instruction*> copied_;
};

}  // namespace

void guard_accesses(Writer& writer) { AccessWriter(writer).write(); }

}  // namespace wf::ptx::guard

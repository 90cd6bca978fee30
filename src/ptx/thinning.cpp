#include "ptx/thinning.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "ptx/independence.hpp"
#include "ptx/splice.hpp"

namespace wf::ptx {
namespace {

/// The kernel's new last argument. `find_whole_place` reads its members in this order.
struct WholeLaunch {
    std::uint32_t row, across, down, first_column, first_row, threads, block_x, block_y, grid_x, grid_y;
};

/// Ends the threads that stand for none, and works out which thread of the whole launch each of the others is.
constexpr std::string_view find_whole_place = R"(
.reg .pred %thin_out;
.reg .b32 %thin<10>, %thin_x, %thin_y, %thin_a, %thin_b, %thin_tid_x, %thin_tid_y, %thin_ctaid_x, %thin_ctaid_y;
ld.param.u32 %thin0, [__wf_whole]; ld.param.u32 %thin1, [__wf_whole+4]; ld.param.u32 %thin2, [__wf_whole+8];
ld.param.u32 %thin3, [__wf_whole+12]; ld.param.u32 %thin4, [__wf_whole+16]; ld.param.u32 %thin5, [__wf_whole+20];
ld.param.u32 %thin6, [__wf_whole+24]; ld.param.u32 %thin7, [__wf_whole+28]; ld.param.u32 %thin8, [__wf_whole+32];
ld.param.u32 %thin9, [__wf_whole+36];
mov.u32 %thin_x, %tid.x; mov.u32 %thin_a, %ctaid.x; mov.u32 %thin_b, %ntid.x;
mad.lo.u32 %thin_x, %thin_a, %thin_b, %thin_x; mad.lo.u32 %thin_x, %thin_x, %thin1, %thin3;
mov.u32 %thin_y, %tid.y; mov.u32 %thin_a, %ctaid.y; mov.u32 %thin_b, %ntid.y;
mad.lo.u32 %thin_y, %thin_a, %thin_b, %thin_y; mad.lo.u32 %thin_y, %thin_y, %thin2, %thin4;
setp.ge.u32 %thin_out, %thin_x, %thin0;
@%thin_out ret;
div.u32 %thin_a, %thin5, %thin0;
setp.gt.u32 %thin_out, %thin_y, %thin_a;
@%thin_out ret;
mad.lo.u32 %thin_a, %thin_y, %thin0, %thin_x;
setp.ge.u32 %thin_out, %thin_a, %thin5;
@%thin_out ret;
mul.lo.u32 %thin_b, %thin6, %thin8;
div.u32 %thin_y, %thin_a, %thin_b; rem.u32 %thin_x, %thin_a, %thin_b;
div.u32 %thin_ctaid_x, %thin_x, %thin6; rem.u32 %thin_tid_x, %thin_x, %thin6;
div.u32 %thin_ctaid_y, %thin_y, %thin7; rem.u32 %thin_tid_y, %thin_y, %thin7;
)";

/// What stands for a special register; empty if nothing can. Those of z are the same in both launches.
std::string_view stand_in(std::string_view special) {
    static const std::map<std::string_view, std::string_view> names{
        {"%tid.x", "%thin_tid_x"},     {"%tid.y", "%thin_tid_y"},     {"%tid.z", "%tid.z"},
        {"%ctaid.x", "%thin_ctaid_x"}, {"%ctaid.y", "%thin_ctaid_y"}, {"%ctaid.z", "%ctaid.z"},
        {"%ntid.x", "%thin6"},         {"%ntid.y", "%thin7"},         {"%ntid.z", "%ntid.z"},
        {"%nctaid.x", "%thin8"},       {"%nctaid.y", "%thin9"},       {"%nctaid.z", "%nctaid.z"}};
    const auto found = names.find(special);
    return found == names.end() ? std::string_view() : found->second;
}

bool has_stand_ins(const Function& function) {
    for (const Instruction& instruction : function.body) {
        for (const Operand& operand : instruction.operands) {
            if (operand.kind == Operand::Kind::special && (!function.is_entry || stand_in(operand.name).empty()))
                return false;
        }
    }
    return true;
}

std::string thinned(const Module& module, const Function& kernel) {
    Splice splice;
    splice.add_parameters(module, kernel, ".param .align 4 .b8 __wf_whole[40]");
    static_assert(sizeof(WholeLaunch) == 40);
    splice.insert(kernel.body_extent.begin, std::string(find_whole_place));
    for (const Instruction& instruction : kernel.body) {
        for (const Operand& operand : instruction.operands) {
            if (operand.kind == Operand::Kind::special)
                splice.replace(operand.extent, std::string(stand_in(operand.name)));
        }
    }
    return splice.apply(module.text);
}

}  // namespace

std::unique_ptr<ThinnedKernel> ThinnedKernel::load(Executor& executor, std::string_view ptx, const std::string& entry) {
    const ptx::Module module = parse(ptx);
    const Function* kernel = module.find_function(entry);
    const bool independent = kernel && has_independent_threads(module, *kernel) &&
                             std::ranges::all_of(module.functions, [&](const Function& function) {
                                 return (function.is_entry && &function != kernel) || has_stand_ins(function);
                             });
    if (!independent) return nullptr;
    const auto threads = static_cast<std::uint32_t>(std::min<std::uint64_t>(kernel->max_threads.value_or(256), 256));
    return std::make_unique<ThinnedKernel>(executor.load(thinned(module, *kernel)), threads);
}

bool ThinnedKernel::can_thin(const LaunchShape& shape) {
    return shape.grid.z == 1 && shape.block.z == 1 && shape.grid.count() < (1U << 31) / shape.block.count();
}

void ThinnedKernel::launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                           const std::stop_token& stop) {
    const auto threads = static_cast<std::uint32_t>(shape.grid.count() * shape.block.count());
    const std::uint32_t rows = divide_up(threads, thinning.row);
    const std::uint32_t across = std::min(thinning.across, thinning.row);
    const std::uint32_t down = std::min(thinning.down, rows);
    const WholeLaunch whole{thinning.row, across,        down,          across / 2,   down / 2,
                            threads,      shape.block.x, shape.block.y, shape.grid.x, shape.grid.y};
    // Neighbours take the same branches, so a warp is a patch rather than a line.
    const std::uint32_t side = std::min(block_threads_, rows == 1 ? block_threads_ : 8);
    const Dim3 block{side, block_threads_ / side};
    const Dim3 grid{divide_up(divide_up(thinning.row, across), block.x), divide_up(divide_up(rows, down), block.y)};
    std::vector<Argument> extended(arguments.begin(), arguments.end());
    extended.emplace_back(std::as_bytes(std::span(&whole, 1)));
    plain_->launch(entry, {grid, block}, extended, stop);
}

}  // namespace wf::ptx

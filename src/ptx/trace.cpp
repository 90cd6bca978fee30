#include "ptx/trace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "ptx/splice.hpp"

namespace wf::ptx {
namespace {

/// In nanoseconds of `%globaltimer`, which every multiprocessor shares.
struct BlockStamps {
    std::uint64_t inverted_start = 0;  ///< So that an atomic maximum on zeroed memory keeps the earliest.
    std::uint64_t end = 0;
    std::uint64_t multiprocessor = 0;
};

/// Sets the address of the block's stamps, the time, and whether this is the first active lane of its warp. It is
/// worked out anew at the end, so that the kernel needs no more registers in between.
constexpr std::string_view find_stamps = R"({
.reg .pred %trace_first;
.reg .b32 %trace_block, %trace_a, %trace_b;
.reg .b64 %trace_at, %trace_now;
mov.u64 %trace_now, %globaltimer;
mov.u32 %trace_block, %ctaid.z;
mov.u32 %trace_a, %nctaid.y; mov.u32 %trace_b, %ctaid.y; mad.lo.u32 %trace_block, %trace_block, %trace_a, %trace_b;
mov.u32 %trace_a, %nctaid.x; mov.u32 %trace_b, %ctaid.x; mad.lo.u32 %trace_block, %trace_block, %trace_a, %trace_b;
ld.param.u64 %trace_at, [__wf_stamps];
cvta.to.global.u64 %trace_at, %trace_at;
mad.wide.u32 %trace_at, %trace_block, 24, %trace_at;
activemask.b32 %trace_a;
mov.u32 %trace_b, %lanemask_lt;
and.b32 %trace_a, %trace_a, %trace_b;
setp.eq.u32 %trace_first, %trace_a, 0;
)";
static_assert(sizeof(BlockStamps) == 24);

constexpr std::string_view stamp_start = R"(not.b64 %trace_now, %trace_now;
@%trace_first red.global.max.u64 [%trace_at], %trace_now;
}
)";

constexpr std::string_view stamp_end = R"(@%trace_first red.global.max.u64 [%trace_at+8], %trace_now;
mov.u32 %trace_a, %smid;
@%trace_first st.global.u32 [%trace_at+16], %trace_a;
}
ret;
)";

std::string with_stamps(const Module& module, const Function& kernel) {
    Splice splice;
    splice.add_parameters(module, kernel, ".param .u64 __wf_stamps");
    splice.insert(kernel.body_extent.begin, fmt::format("\n{}{}", find_stamps, stamp_start));
    for (const Instruction& instruction : kernel.body) {
        if (instruction.opcode != "ret" && instruction.opcode != "exit") continue;
        const std::size_t start = instruction.guard ? instruction.guard->extent.end : instruction.extent.begin;
        splice.replace({start, instruction.extent.end}, " bra $trace_end;");
    }
    splice.insert(kernel.body_extent.end, fmt::format("\n$trace_end:\n{}{}", find_stamps, stamp_end));
    return splice.apply(module.text);
}

}  // namespace

class BlockTimer::TracedModule final : public wf::Module {
  public:
    TracedModule(BlockTimer& tracer, std::string_view ptx) : trace_(tracer), plain_(tracer.below().load(ptx)) {}

    void write_variable(std::string_view name, std::span<const std::byte> bytes) override {
        plain_->write_variable(name, bytes);
    }

    void launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                const std::stop_token& stop) override {
        if (entry != trace_.kernel_) return plain_->launch(entry, shape, arguments, stop);
        check_launch(shape);
        if (shape.grid.count() > max_blocks) {
            throw Error(
                fmt::format("The launch has {} blocks, and a schedule holds at most {}: use larger blocks or a "
                            "smaller picture.",
                            shape.grid.count(), max_blocks));
        }
        if (!trace_.stamps_ || trace_.grid_ != shape.grid) {
            trace_.stamps_ = trace_.allocate("the schedule", shape.grid.count() * sizeof(BlockStamps));
            trace_.grid_ = shape.grid;
        }
        trace_.stamps_->fill(std::byte{0});
        std::vector<Argument> extended(arguments.begin(), arguments.end());
        extended.emplace_back(trace_.stamps_.get());
        plain_->launch(entry, shape, extended, stop);
    }

  private:
    BlockTimer& trace_;
    std::unique_ptr<wf::Module> plain_;
};

std::unique_ptr<wf::Module> BlockTimer::load(std::string_view ptx) {
    const ptx::Module module = parse(ptx);
    const Function* kernel = module.find_function(kernel_);
    return std::make_unique<TracedModule>(*this, kernel ? with_stamps(module, *kernel) : module.text);
}

Schedule BlockTimer::schedule() const {
    if (!stamps_) throw Error("The kernel was not launched, so it has no schedule.");
    std::vector<BlockStamps> stamps(grid_.count());
    stamps_->read(std::as_writable_bytes(std::span(stamps)));
    const std::uint64_t first = ~std::ranges::max(stamps, {}, &BlockStamps::inverted_start).inverted_start;
    const auto since_first = [&](std::uint64_t time) { return static_cast<double>(time - first) * 1e-9; };
    Schedule schedule{.grid = grid_};
    schedule.blocks.reserve(stamps.size());
    for (const BlockStamps& block : stamps) {
        // A block whose threads all ended inside another function has no end of its own.
        const std::uint64_t start = ~block.inverted_start;
        schedule.blocks.push_back({static_cast<std::uint32_t>(block.multiprocessor), since_first(start),
                                   since_first(std::max(block.end, start))});
        schedule.seconds = std::max(schedule.seconds, schedule.blocks.back().end);
    }
    return schedule;
}

}  // namespace wf::ptx

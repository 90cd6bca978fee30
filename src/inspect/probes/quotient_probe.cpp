#include "inspect/probes/quotient_probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "inspect/fixes/proposals.hpp"

namespace wf::inspect {

QuotientRule::QuotientRule(const Listing& listing, const LaunchSequence& sequence) : listing_(listing) {
    for (const Array& array : sequence.arrays)
        if (array.output && array.pixels) pictures_.push_back(view_size(array));
}

bool QuotientRule::covers(const ptx::Module& module, const ptx::Instruction& instruction) const {
    return !pictures_.empty() && instruction.opcode == "div" && !is_float(instruction.type()) &&
           listing_.is_users(module, instruction.position);
}

bool QuotientRule::stays_a_fraction(std::int64_t dividend, std::int64_t divisor) const {
    // Spare threads may divide before they leave. In a picture of a few rows, a long index is no larger than they are.
    const std::int64_t reach = divisor + warp_size;
    return std::abs(dividend) < reach &&
           std::ranges::any_of(
               pictures_,
               [&](Size size) {
                   const bool by_a_side = divisor == size.width || divisor == size.width - 1 ||
                                          divisor == size.height || divisor == size.height - 1;
                   return by_a_side && static_cast<std::int64_t>(size.area()) >= 2 * reach;
               });
}

bool QuotientProbe::watches(const ptx::Function& /*function*/, const ptx::Instruction& instruction) {
    if (!rule_.covers(*watched.module, instruction)) return false;
    divisions_.try_emplace(&instruction);
    return true;
}

void QuotientProbe::before(const sim::Step& step) {
    const auto found = divisions_.find(step.instruction);
    if (found == divisions_.end() || !found->second.suspect) return;
    Division& division = found->second;
    division.line = std::max(division.line, step.user_line);
    const PerLane<std::uint64_t> dividends = step.state->read(step.instruction->operands[1]);
    const PerLane<std::uint64_t> divisors = step.state->read(step.instruction->operands[2]);
    const Dim3 block = watched.grid->shape.block;
    for_each_lane(step.lanes, [&](int lane) {
        const std::int64_t dividend = static_cast<std::int32_t>(dividends[lane]);
        const std::int64_t divisor = static_cast<std::int32_t>(divisors[lane]);
        division.divisor = std::max(division.divisor, divisor);
        const Dim3 thread = index_in(block, step.warp * warp_size + lane);
        const std::int64_t x = std::int64_t{step.block.x} * block.x + thread.x;
        const std::int64_t y = std::int64_t{step.block.y} * block.y + thread.y;
        const std::array rests{dividend - x, dividend - y, dividend + x, dividend + y};
        const bool first = division.lowest > division.highest;
        bool is_coordinate = false;
        for (std::size_t index = 0; index < rests.size(); ++index) {
            std::optional<std::int64_t>& constant = division.constants[index];
            constant = first || constant == rests[index] ? std::optional(rests[index]) : std::nullopt;
            is_coordinate = is_coordinate || constant.has_value();
        }
        division.suspect = division.suspect && is_coordinate && rule_.stays_a_fraction(dividend, divisor);
        division.lowest = std::min(division.lowest, dividend);
        division.highest = std::max(division.highest, dividend);
    });
}

void QuotientProbe::add(const QuotientProbe& other) {
    for (const auto& [instruction, more] : other.divisions_) {
        Division& own = divisions_[instruction];
        if (more.lowest > more.highest) continue;
        if (own.lowest > own.highest) own = more;
        bool is_coordinate = false;
        for (std::size_t index = 0; index < own.constants.size(); ++index) {
            if (own.constants[index] != more.constants[index]) own.constants[index].reset();
            is_coordinate = is_coordinate || own.constants[index].has_value();
        }
        own.suspect = own.suspect && more.suspect && is_coordinate;
        own.line = std::max(own.line, more.line);
        own.divisor = std::max(own.divisor, more.divisor);
        own.lowest = std::min(own.lowest, more.lowest);
        own.highest = std::max(own.highest, more.highest);
    }
}

std::optional<Finding> QuotientProbe::finding() const {
    const Division* first = nullptr;
    for (const auto& [instruction, division] : divisions_) {
        // A coordinate spans most of its side.
        if (!division.suspect || division.line == 0 || 2 * (division.highest - division.lowest) <= division.divisor)
            continue;
        if (first == nullptr || division.line < first->line) first = &division;
    }
    if (first == nullptr) return std::nullopt;
    Finding finding{.kind = Kind::truncated,
                    .line = first->line,
                    .message = fmt::format(
                        "This divides whole numbers from {} to {} by {}, which drops the fraction: {} / {} is 0.",
                        first->lowest, first->highest, first->divisor, first->divisor / 2, first->divisor),
                    .fix = "Make one side a float first, with (float), or multiply before dividing."};
    finding.proposals = propose::real_division(listing_.main_file(), first->line);
    return finding;
}

}  // namespace wf::inspect

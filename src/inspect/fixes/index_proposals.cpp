#include "inspect/fixes/index_proposals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "inspect/fixes/writing.hpp"
#include "inspect/source/statements.hpp"

namespace wf::inspect {
namespace {

bool reads_along(Tokens value, std::string_view built_in, char axis) {
    return !occurrences(value, fmt::format("{}.{}", built_in, axis)).empty();
}

/// The first variable that follows both the block's and the thread's index along the axis.
const Token* coordinate_along(Tokens body, char axis) {
    std::set<std::string_view> of_block;
    std::set<std::string_view> of_thread;
    for (const WrittenAssignment& assignment : assignments_in(body)) {
        const auto follows = [&](std::string_view built_in, std::set<std::string_view>& names) {
            const auto is_among = [&](const Token& token) { return (&token)[-1] != "." && names.contains(token.text); };
            if (!reads_along(assignment.value, built_in, axis) && std::ranges::none_of(assignment.value, is_among))
                return false;
            names.insert(assignment.name->text);
            return true;
        };
        const bool block = follows("blockIdx", of_block);
        if (follows("threadIdx", of_thread) && block) return assignment.name;
    }
    return nullptr;
}

std::string place_in_grid(char axis) { return fmt::format("blockIdx.{0} * blockDim.{0} + threadIdx.{0}", axis); }

/// `for (int y = 0; y < height; ++y)`
struct CountingLoop {
    Tokens start;
    Tokens test;
    Tokens step;
    std::string_view counter;
};

std::optional<CountingLoop> counting_loop(Tokens loop) {
    const Tokens header = loop.inside(1);
    const std::size_t first = header.find(";");
    const std::size_t second = header.find(";", first + 1);
    const std::size_t equals = header.find("=");
    const Tokens step = header.slice(second + 1);
    const bool by_one =
        (step.size() == 2 && step.mentions("++")) || (step.size() == 3 && step[1] == "+=" && step[2] == "1");
    if (loop[0] != "for" || equals + 1 >= first || header.find(",") < first || !by_one) return std::nullopt;
    return CountingLoop{header.slice(equals + 1, first), header.slice(first + 1, second), step,
                        header[equals - 1].text};
}

}  // namespace

IndexProposer::IndexProposer(const SourceFile& source, int kernel_line, int store_line, IndexNames names)
    : source_(source), body_(source.function_body(kernel_line)), store_line_(store_line), names_(std::move(names)) {
    if (const Token* x = coordinate_along(body_, 'x')) std::tie(names_.x, x_line_) = std::pair(x->text, x->line);
    if (const Token* y = coordinate_along(body_, 'y')) std::tie(names_.y, y_line_) = std::pair(y->text, y->line);
}

std::string IndexProposer::index_text() const {
    if (names_.x.empty() || names_.y.empty()) return fmt::format("its row times {}, plus its column", names_.width);
    return fmt::format("{} * {} + {}", names_.y, names_.width, names_.x);
}

std::vector<Proposal> IndexProposer::guard(Footprint::Form form) const {
    const bool turned = form == Footprint::Form::columns;
    std::vector<std::pair<std::string, std::string>> limits{{names_.x, turned ? names_.height : names_.width},
                                                            {names_.y, turned ? names_.width : names_.height}};
    if (form == Footprint::Form::line) limits = {{names_.x, names_.count}};
    std::vector<std::string> outside;
    std::vector<std::string> inside;
    Proposal stricter;
    for (const auto& [name, limit] : limits) {
        if (name.empty()) return {};
        outside.push_back(fmt::format("{} >= {}", name, limit));
        inside.push_back(fmt::format("{} < {}", name, limit));
        for (const Tokens test : occurrences(body_, fmt::format("{} > {}", name, limit)))
            stricter.replacements.push_back(in_place_of(test, outside.back()));
        for (const Tokens test : occurrences(body_, fmt::format("{} <= {}", name, limit)))
            stricter.replacements.push_back(in_place_of(test, inside.back()));
    }
    std::vector<Proposal> proposals = form == Footprint::Form::rows ? crossed_guard() : std::vector<Proposal>();
    if (!stricter.replacements.empty()) {
        stricter.fix = fmt::format("Counting starts at 0, so {} is already outside.", fmt::join(outside, " or "));
        proposals.push_back(std::move(stricter));
    }
    const int last_line = form == Footprint::Form::line ? x_line_ : std::max(x_line_, y_line_);
    const std::vector<Tokens> declaration = statements_around(body_, last_line);
    const std::vector<Tokens> store = statements_around(body_, store_line_);
    // A thread that leaves would not fill its part of a tile.
    if (!body_.mentions("__syncthreads") && !declaration.empty() && last_line != store_line_) {
        const std::string code = fmt::format("if ({}) return;", fmt::join(outside, " || "));
        proposals.push_back({{statement_after(source_, declaration.back(), code)},
                             fmt::format("Let the spare threads leave first: {}", code)});
    } else if (!store.empty()) {
        const std::string code = fmt::format("if ({})", fmt::join(inside, " && "));
        proposals.push_back({{in_place_of(store.back().slice(0, 1), fmt::format("{} {}", code, store.back()[0].text))},
                             fmt::format("Keep the spare threads from storing: put {} before it.", code)});
    }
    return proposals;
}

std::vector<Proposal> IndexProposer::crossed_guard() const {
    if (names_.x.empty() || names_.y.empty() || names_.width == names_.height) return {};
    for (const std::string_view test : {"<", ">="}) {
        const auto across = occurrences(body_, fmt::format("{} {} {}", names_.x, test, names_.height));
        const auto down = occurrences(body_, fmt::format("{} {} {}", names_.y, test, names_.width));
        if (across.size() != 1 || down.size() != 1) continue;
        return {{{in_place_of(across[0].slice(2), names_.width), in_place_of(down[0].slice(2), names_.height)},
                 fmt::format("Compare {} with {}, and {} with {}.", names_.x, names_.width, names_.y, names_.height),
                 fmt::format("The guard on line {} has the width and the height swapped.", across[0][0].line)}};
    }
    return {};
}

std::vector<Proposal> IndexProposer::replacing(const std::vector<std::string>& codes,
                                               const std::string& replacement) const {
    Proposal proposal;
    for (const std::string& code : codes)
        for (const Tokens found : occurrences(body_, code))
            proposal.replacements.push_back(in_place_of(found, replacement));
    if (proposal.replacements.empty()) return {};
    return {std::move(proposal)};
}

std::vector<Proposal> IndexProposer::row_length() const {
    std::vector<Proposal> proposals = replacing({"gridDim.x * blockDim.x", "blockDim.x * gridDim.x"}, names_.width);
    if (!proposals.empty() || names_.y.empty()) return proposals;
    return replacing({names_.y + " * " + names_.height, names_.height + " * " + names_.y},
                     names_.y + " * " + names_.width);
}

std::vector<Proposal> IndexProposer::transposed() const {
    if (names_.x.empty() || names_.y.empty()) return {};
    std::vector<std::string> codes;
    for (const std::string& length : {names_.width, names_.height}) {
        codes.push_back(fmt::format("{} * {} + {}", names_.x, length, names_.y));
        codes.push_back(fmt::format("{} + {} * {}", names_.y, names_.x, length));
    }
    return replacing(codes, index_text());
}

std::vector<Proposal> IndexProposer::times_channels(int channels) const {
    if (names_.x.empty() || names_.y.empty()) return {};
    return replacing({index_text(), fmt::format("{} + {} * {}", names_.x, names_.y, names_.width)},
                     fmt::format("{} * ({})", channels, index_text()));
}

std::vector<Proposal> IndexProposer::own_place(std::string_view axes) const {
    const auto is_of_the_launch = [&](const Token& token) {
        return !token.is_name() || (&token)[-1] == "." || source_.constants().contains(token.text) ||
               token.is_any({"threadIdx", "blockIdx", "blockDim", "gridDim"});
    };
    Proposal proposal;
    std::vector<std::string> codes;
    const std::vector<WrittenAssignment> assignments = assignments_in(body_);
    for (const char axis : axes) {
        const auto last =
            std::find_if(assignments.rbegin(), assignments.rend(), [&](const WrittenAssignment& assignment) {
                const Tokens value = assignment.value;
                return std::ranges::all_of(value, is_of_the_launch) &&
                       reads_along(value, value.mentions("blockIdx") ? "blockIdx" : "threadIdx", axis);
            });
        if (last == assignments.rend()) return {};
        proposal.replacements.push_back(in_place_of(last->value, place_in_grid(axis)));
        codes.push_back(fmt::format("{} = {}", last->name->text, place_in_grid(axis)));
    }
    proposal.fix = fmt::format("Give each thread a place of its own: {}.", fmt::join(codes, " and "));
    return {std::move(proposal)};
}

std::vector<Proposal> IndexProposer::shared_loops(bool has_rows) const {
    std::vector<CountingLoop> loops;
    for (const Tokens loop : loops_around(body_, store_line_))
        if (const auto counting = counting_loop(loop)) loops.push_back(*counting);
    const auto sharing = [&](std::string_view axes) {
        Proposal proposal{.fix =
                              "Let each thread take only its own rounds: start the loop at the thread's place in "
                              "the grid, and step by the size of the grid."};
        for (std::size_t index = 0; index < axes.size(); ++index) {
            const CountingLoop& loop = loops[index];
            const std::string offset = spell(loop.start) == "0" ? "" : as_operand(loop.start) + " + ";
            proposal.replacements.push_back(in_place_of(loop.start, offset + place_in_grid(axes[index])));
            proposal.replacements.push_back(
                in_place_of(loop.step, fmt::format("{0} += gridDim.{1} * blockDim.{1}", loop.counter, axes[index])));
        }
        return proposal;
    };
    if (loops.empty()) return {};
    const bool across_first = loops[0].test.mentions(names_.width) && !loops[0].test.mentions(names_.height);
    if (!has_rows) return {sharing("x")};
    if (loops.size() > 1) return {sharing(across_first ? "xy" : "yx"), sharing(across_first ? "x" : "y")};
    return {sharing("x"), sharing("y")};
}

}  // namespace wf::inspect

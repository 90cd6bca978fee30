#include "inspect/trace/thread_path.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "inspect/maps/write_map.hpp"

namespace wf::inspect {
namespace {

/// Names, such as `x` and `blockIdx.y`, and their values as text.
using Known = std::map<std::string, std::string, std::less<>>;

Known known_from_the_start(const WarpTrace& trace, int lane) {
    Known known = trace.listing->main_file().constants();
    for (const auto& [name, value] : trace.sequence->constants) known[name] = value;
    const auto add = [&](const std::string& name, Dim3 value) {
        known[name + ".x"] = std::to_string(value.x);
        known[name + ".y"] = std::to_string(value.y);
        known[name + ".z"] = std::to_string(value.z);
    };
    add("threadIdx", trace.thread(lane));
    add("blockIdx", trace.block);
    add("blockDim", trace.grid.shape.block);
    add("gridDim", trace.grid.shape.grid);
    return known;
}

/// The name that starts at a token, with its members, and the index after it.
std::pair<std::string, std::size_t> dotted_name_at(Tokens tokens, std::size_t at) {
    std::string name(tokens[at].text);
    for (++at; tokens[at] == "." && tokens[at + 1].is_name(); at += 2) name.append(".").append(tokens[at + 1].text);
    return {name, at};
}

std::string with_numbers(Tokens tokens, const Known& known) {
    std::string text;
    for (std::size_t at = 0; at < tokens.size();) {
        if (at > 0 && tokens[at].begin > tokens[at - 1].end) text += ' ';
        const auto [name, next] = dotted_name_at(tokens, at);
        const auto value = known.find(name);
        if (value == known.end() || value->second.empty())
            text += name;
        else
            text += value->second.starts_with('-') && at > 0 ? "(" + value->second + ")" : value->second;
        at = next;
    }
    return text;
}

/// The first of `stops` from there on that is outside any brackets opened on the way, or a bracket that closes early.
std::size_t end_of_expression(Tokens tokens, std::size_t from, std::initializer_list<std::string_view> stops) {
    int depth = 0;
    for (; from < tokens.size() && !(depth == 0 && tokens[from].is_any(stops)); ++from) {
        depth += tokens[from].is_any({"(", "[", "{"}) ? 1 : tokens[from].is_any({")", "]", "}"}) ? -1 : 0;
        if (depth < 0) break;
    }
    return from;
}

/// What a statement gives the variable: `a + b` of `int x = a + b;`, or `x += 4` whole. Empty if it is not to be seen.
/// A loop's head has both: its start, and what it does `again`.
Tokens value_given_to(Tokens statement, std::string_view name, bool again) {
    for (std::size_t count = 0; count < statement.size(); ++count) {
        const std::size_t at = again ? statement.size() - 1 - count : count;
        if (statement[at] != name) continue;
        if (statement[at + 1] == "=") return statement.slice(at + 2, end_of_expression(statement, at + 2, {";", ","}));
        if (statement[at + 1].is_any({"+=", "-=", "*=", "++", "--"}))
            return statement.slice(at, end_of_expression(statement, at, {";", ","}));
        if (at > 0 && statement[at - 1].is_any({"++", "--"})) return statement.slice(at - 1, at + 1);
    }
    return {};
}

/// Where the statements of a line store: `out[y * width + x]`, or the first argument of an atomic. If none of them has
/// a subscript or a pointer, whatever they assign to, which may be a reference.
std::vector<Tokens> store_targets(Tokens line) {
    std::vector<Tokens> places;
    std::vector<Tokens> others;
    for (std::size_t at = 0; at < line.size();) {
        if (line[at].is_any({"if", "for", "while"})) {
            at = end_of_expression(line, at + 2, {}) + 1;
            continue;
        }
        if (line[at].is_any({"else", "do", "{", "}", ";"})) {
            ++at;
            continue;
        }
        const std::size_t end = end_of_expression(line, at, {";", "{"});
        const std::size_t sign = end_of_expression(line, at, {"=", "+=", "-=", "*=", "/=", "|=", "&=", "^=", ";", "{"});
        const Tokens target = line.slice(at, sign);
        const bool declares = target[0].is_name() && (target[1].is_name() || target[1].is_any({"*", "&"}));
        if (target[0].text.starts_with("atomic"))
            places.push_back(line.slice(at + 2, end_of_expression(line, at + 2, {","})));
        else if (!declares)
            (target.mentions("[") || target.mentions("->") || target[0] == "*" ? places : others).push_back(target);
        at = std::max(end, at + 1);
    }
    return places.empty() ? others : places;
}

/// The one that made that access, or nothing if the text does not tell.
Tokens store_target(const TraceStep& step, const TracedAccess& access, std::string_view array, int lane) {
    const Tokens line = step.file->statement(step.line);
    std::vector<Tokens> targets = store_targets(line);
    const auto names_another = [&](Tokens target) { return !target.mentions(array); };
    if (!std::ranges::all_of(targets, names_another)) std::erase_if(targets, names_another);
    if (targets.size() <= 1) return targets.empty() ? Tokens() : targets.front();
    const auto first_store = std::ranges::find_if(step.accesses, [&](const TracedAccess& other) {
        return other.touched.array == access.touched.array && other.kind != AccessKind::load &&
               (other.lanes & lane_bit(lane)) != 0;
    });
    const auto is_like_first = [&](Tokens target) { return spell(target) == spell(targets.front()); };
    const bool is_first = &*first_store == &access && !line.mentions("else") && !names_another(targets.front());
    return is_first || std::ranges::all_of(targets, is_like_first) ? targets.front() : Tokens();
}

/// The elements that a stretch of memory lies in: `pixel (3, 4) and the next 3`, or `tile[3][5]`.
std::string describe_stretch(const WarpTrace& trace, const TracedAccess& access, std::int64_t offset, bool dropped) {
    const TouchedMemory& touched = access.touched;
    const Array* whole = touched.array ? &trace.sequence->arrays[*touched.array] : nullptr;
    const bool in_pixels = whole != nullptr && whole->output && whole->pixels && !dropped;
    const std::optional<Array> array = in_pixels ? *whole : trace.declarations->of(touched);
    const std::optional<std::size_t> first = array ? array->element_at(offset) : std::nullopt;
    if (!first) return trace.declarations->name_at(touched, offset);
    const std::size_t more = array->element_at(offset + access.size - 1).value_or(*first) - *first;
    // Only a part of a struct is named by its member.
    const bool by_member = !in_pixels && access.size < array->element.bytes;
    return (by_member ? name_at(*array, offset) : element_in_words(*array, *first)) +
           (more == 0 ? "" : fmt::format(" and the next {}", more));
}

std::string describe_access(const WarpTrace& trace, const TracedAccess& access, int lane) {
    const bool dropped = (access.dropped & lane_bit(lane)) != 0;
    return fmt::format("{} {}{}", verb_of(access.kind), describe_stretch(trace, access, access.offsets[lane], dropped),
                       dropped ? ": not allowed" : "");
}

/// The step and the access with which the lane stored that element of the array, or else its first.
std::pair<std::size_t, const TracedAccess*> find_store(const WarpTrace& trace, int lane, std::size_t array,
                                                       std::optional<std::size_t> element) {
    const Array& target = trace.sequence->arrays[array];
    const auto start = static_cast<std::int64_t>(target.offset_of(element.value_or(0)));
    const auto end = start + static_cast<std::int64_t>(target.element.bytes);
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        for (const TracedAccess& access : trace.steps[index].accesses) {
            if (access.touched.array != array || access.kind == AccessKind::load ||
                (access.lanes & lane_bit(lane)) == 0)
                continue;
            if (!element || (access.offsets[lane] < end && access.offsets[lane] + access.size > start))
                return {index, &access};
        }
    }
    return element ? find_store(trace, lane, array, std::nullopt)
                   : std::pair<std::size_t, const TracedAccess*>(0, nullptr);
}

class IndexExplainer {
  public:
    IndexExplainer(const WarpTrace& trace, int lane)
        : trace_(trace), lane_(lane), start_(known_from_the_start(trace, lane)) {}

    /// Works back from the store through the assignments that its target depends on.
    std::vector<IndexStep> explain(std::size_t store, const TracedAccess& access) {
        constexpr std::size_t most_steps = 12;
        const TraceStep& storing = trace_.steps[store];
        const Tokens target =
            store_target(storing, access, trace_.sequence->arrays[access.touched.array.value_or(0)].name, lane_);
        if (target.empty()) return {};
        add(storing, spell(target), with_numbers(target, known_at(store, storing.assignments.size())),
            describe_access(trace_, access, lane_), target);
        for (std::size_t index = store + 1; index-- > 0 && steps_.size() < most_steps;) {
            const TraceStep& step = trace_.steps[index];
            for (std::size_t at = step.assignments.size(); at-- > 0 && step.depth <= storing.depth;) {
                const Assignment& assignment = step.assignments[at];
                const std::string& name = assignment.variable.name;
                if ((assignment.lanes & lane_bit(lane_)) == 0 || !wanted_.contains(name)) continue;
                const Tokens value =
                    value_given_to(step.file->statement(step.line), name, assigned_before(index, name));
                if (value.empty()) continue;
                wanted_.erase(name);
                const bool updates = value[1].is_any({"+=", "-=", "*=", "++", "--"}) || value[0].is_any({"++", "--"});
                add(step, updates ? spell(value) : name + " = " + spell(value),
                    updates ? "" : with_numbers(value, known_at(index, at)),
                    ptx::format_value(assignment.variable.type, assignment.bits[lane_]), value);
            }
        }
        std::ranges::reverse(steps_);
        return std::move(steps_);
    }

  private:
    void add(const TraceStep& step, std::string formula, std::string numbers, std::string result, Tokens used) {
        if (numbers == result || numbers == formula) numbers.clear();
        // Of a loop's rounds, the last says enough.
        if (std::ranges::find(steps_, formula, &IndexStep::formula) == steps_.end())
            steps_.push_back(
                {step.in_main_file() ? step.line : 0, std::move(formula), std::move(numbers), std::move(result)});
        for (std::size_t at = 0; at < used.size(); at = dotted_name_at(used, at).second)
            if (used[at].is_name()) wanted_.insert(dotted_name_at(used, at).first);
    }

    bool assigned_before(std::size_t step, const std::string& name) const {
        return std::ranges::any_of(
            std::span(trace_.steps).first(step) | std::views::reverse, [&](const TraceStep& earlier) {
                return earlier.line == trace_.steps[step].line &&
                       std::ranges::any_of(earlier.assignments,
                                           [&](const Assignment& any) { return any.variable.name == name; });
            });
    }

    /// What the thread knew at a step, with the first `assigned` of the step's own assignments.
    Known known_at(std::size_t step, std::size_t assigned) const {
        Known known = start_;
        for (std::size_t index = 0; index <= step; ++index) {
            const TraceStep& earlier = trace_.steps[index];
            if (earlier.depth > trace_.steps[step].depth) continue;
            for (const Assignment& assignment :
                 std::span(earlier.assignments).first(index == step ? assigned : earlier.assignments.size()))
                if ((assignment.lanes & lane_bit(lane_)) != 0)
                    known[assignment.variable.name] =
                        ptx::format_value(assignment.variable.type, assignment.bits[lane_]);
        }
        return known;
    }

    const WarpTrace& trace_;
    int lane_;
    Known start_;
    std::set<std::string> wanted_;
    std::vector<IndexStep> steps_;
};

}  // namespace

ThreadPath follow_thread(const WarpTrace& trace, int lane, std::optional<std::size_t> array,
                         std::optional<std::size_t> element) {
    ThreadPath path;
    const TraceStep* previous = nullptr;
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        const TraceStep& step = trace.steps[index];
        if ((step.lanes & lane_bit(lane)) == 0) continue;
        // The warp takes a new step wherever its lanes part, but to one thread that is the same line still.
        const bool same_line = previous != nullptr && previous->file == step.file && previous->line == step.line &&
                               previous->depth == step.depth;
        if (!same_line || (!path.lines.back().results.empty() && !step.assignments.empty()))
            path.lines.push_back(
                {index, step.in_main_file() ? step.line : 0, step.depth, spell(step.file->line(step.line))});
        previous = &step;
        std::vector<std::string>& results = path.lines.back().results;
        for (const Assignment& assignment : step.assignments) {
            if ((assignment.lanes & lane_bit(lane)) == 0 ||
                assignment.variable.type.kind == ptx::ValueType::Kind::pointer)
                continue;
            results.push_back(assignment.variable.name + " = " +
                              ptx::format_value(assignment.variable.type, assignment.bits[lane]));
        }
        for (const TracedAccess& access : step.accesses)
            if ((access.lanes & lane_bit(lane)) != 0) results.push_back(describe_access(trace, access, lane));
        if (step.barrier) results.emplace_back("waits for its block");
    }
    if (!array) return path;
    const auto [step, access] = find_store(trace, lane, *array, element);
    if (access == nullptr) return path;
    path.index = IndexExplainer(trace, lane).explain(step, *access);
    if ((access->dropped & lane_bit(lane)) == 0)
        path.element = trace.sequence->arrays[*array].element_at(access->offsets[lane]);
    return path;
}

}  // namespace wf::inspect

#include "reader/kernel/host_loop.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/pointers.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_handovers = 256;
constexpr int max_wrapper_depth = 3;

/// `to = from;`, `swap(to, from)` or `cudaMemcpy(to, from, ...)`.
struct Handover {
    enum class Kind { assignment, swap, copy };

    Kind kind;
    std::string_view to;
    std::string_view from;
    const Token* place;
    const Item* function;
};

/// For each of the host's names, the name that what it now holds had at first.
using Holdings = std::map<std::string_view, std::string_view>;

bool is_host_body(const Item& item) { return item.kind == Item::Kind::function && item.has_body && !item.on_device; }
bool is_swap_name(const Token& token) { return lowercase(token.text).find("swap") != std::string::npos; }

/// The last name of `a`, `&a` or `data->a`, or what the caller passes for it; empty for anything more.
std::string_view pointer_name(Values& values, Tokens tokens) {
    const auto is_plain = [](const Token& token) { return token.is_name() || token.is_any({".", "->", "&"}); };
    return std::ranges::all_of(tokens, is_plain) ? values.origin_of(tokens) : std::string_view();
}

std::optional<Handover> handover_at(Values& values, const Item& function, std::size_t at) {
    constexpr std::size_t longest_path = 8;
    const Tokens body = function.body;
    if (!body[at].is_name()) return std::nullopt;
    if (body[at + 1] == "=") {
        const Tokens rest = body.slice(at + 2, at + 2 + longest_path);
        const std::string_view from = pointer_name(values, rest.slice(0, std::min(rest.find(";"), rest.find(","))));
        if (from.empty()) return std::nullopt;
        return Handover{Handover::Kind::assignment, pointer_name(values, body.slice(at, at + 1)), from, &body[at],
                        &function};
    }
    const bool copies = body[at].is_any({"cudaMemcpy", "cudaMemcpyAsync"});
    if (body[at + 1] != "(" || (!copies && !is_swap_name(body[at]))) return std::nullopt;
    const auto arguments = body.inside(at + 1).list();
    if (arguments.size() < 2) return std::nullopt;
    return Handover{copies ? Handover::Kind::copy : Handover::Kind::swap, pointer_name(values, arguments[0]),
                    pointer_name(values, arguments[1]), &body[at], &function};
}

/// Those that pass on one of the launches' pointers, in the order of the source.
std::vector<Handover> find_handovers(const Reading& reading, const std::vector<Call>& calls) {
    std::set<std::string_view> pointers;
    for (const Call& call : calls) {
        for (const Parameter& parameter : call.parameters) {
            if (parameter.type.pointers > 0) pointers.insert(parameter.host_name);
        }
    }
    std::vector<Handover> handovers;
    for (const Item& function : reading.outline.items()) {
        // A swap of the file's own counts where it is called.
        if (!is_host_body(function) || is_swap_name(function.name)) continue;
        for (std::size_t at = 0; at < function.body.size() && handovers.size() < max_handovers; ++at) {
            const auto handover = handover_at(reading.values, function, at);
            if (!handover || handover->to.empty() || !pointers.contains(handover->from)) continue;
            if (handover->kind == Handover::Kind::assignment) pointers.insert(handover->to);
            // A copy to the host hands nothing on.
            if (pointers.contains(handover->to)) handovers.push_back(*handover);
        }
    }
    return handovers;
}

std::string_view held_by(const Holdings& holdings, std::string_view name) {
    const auto found = holdings.find(name);
    return found == holdings.end() ? name : found->second;
}

void hand_over(Holdings& holdings, const Handover& handover) {
    const std::string_view earlier = held_by(holdings, handover.to);
    const std::string_view given = held_by(holdings, handover.from);
    holdings[handover.to] = given;
    if (handover.kind == Handover::Kind::swap) holdings[handover.from] = earlier;
}

/// The index after the loop that starts there; `at` itself if none does.
std::size_t after_loop(Tokens body, std::size_t at) {
    if (body[at] == "do" && body[at + 1] == "{") {
        const std::size_t end = body.after(at + 1);
        // Macros that check for errors are wrapped in a loop of one turn.
        return body[end + 2].is_any({"0", "false"}) ? at : end;
    }
    if (!body[at].is_any({"for", "while"})) return at;
    while (body[at].is_any({"for", "while", "if"})) at = body.after(at + 1);
    return body[at] == "{" ? body.after(at) : body.find(";", at);
}

/// The host code that runs again and again: loops, callbacks, and the functions that those call.
class RepeatedCode {
  public:
    RepeatedCode(Tokens all, const Outline& outline) : all_(all), repeated_(all.size()) {
        for (int depth = 0; depth <= max_wrapper_depth; ++depth) {
            for (const Item& function : outline.items()) {
                if (is_host_body(function)) mark(function, outline);
            }
        }
    }

    bool contains(const Token* token) const { return repeated_[static_cast<std::size_t>(token - all_.begin())]; }

  private:
    void mark(const Item& function, const Outline& outline) {
        const Tokens body = function.body;
        std::size_t end = functions_.contains(function.name.text) ? body.size() : 0;
        for (std::size_t at = 0; at < body.size(); ++at) {
            if (at >= end) end = after_loop(body, at);
            repeated_[static_cast<std::size_t>(&body[at] - all_.begin())] = at < end;
            const bool callback = body[at + 1].is_any({")", ","});
            if (body[at].is_name() && (at < end || callback) && !outline.named(body[at].text).empty()) {
                functions_.insert(body[at].text);
            }
        }
    }

    Tokens all_;
    std::vector<bool> repeated_;
    std::set<std::string_view> functions_;
};

/// A parameter of one of the frame's launches.
struct Passed {
    std::size_t launch = 0;
    std::size_t index = 0;
};

/// What a launch's input holds at the loop's next turn: another of the step's pointers, or what a later launch writes.
std::optional<Passed> next_content(const std::vector<Call>& calls, Passed input, const Holdings& after_turn,
                                   const RepeatedCode& repeated) {
    const Parameter& read = calls[input.launch].parameters[input.index];
    const std::string_view handed = held_by(after_turn, read.host_name);
    for (std::size_t launch = input.launch; launch < calls.size(); ++launch) {
        if (!repeated.contains(calls[launch].configuration[0].begin())) continue;
        for (std::size_t index = 0; index < calls[launch].parameters.size(); ++index) {
            const Parameter& other = calls[launch].parameters[index];
            const bool feeds =
                handed == read.host_name ? other.written && other.buffer == read.buffer : other.host_name == handed;
            if (feeds) return Passed{launch, index};
        }
    }
    return std::nullopt;
}

/// Where the host's first state cannot be worked out, whole numbers are taken for the cells of a game such as Life.
void stand_in_for_cells(const Reading& reading, const Parameter& cells) {
    Scene& scene = reading.scene;
    const auto buffer = std::ranges::find(scene.buffers, cells.buffer, &BufferSpec::name);
    if (buffer == scene.buffers.end() || buffer->contents.kind != Contents::Kind::zeros || buffer->written ||
        cells.stated.role || reading.directives.buffers.contains(cells.name) || !cells.type.is_plain())
        return;
    const Member& cell = cells.type.fields[0];
    if (is_real(cell.scalar) || cell.components != 1 || copied_into(reading, cells).empty() ||
        (cell.scalar != Scalar::boolean && (opens_files(reading) || buffer->format.channels > 1)))
        return;
    buffer->contents = {.kind = Contents::Kind::random, .drawn_from = WholeRange{0, 1}};
    std::erase_if(scene.notes, [&](const Note& it) {
        return (it.about == Note::About::image || it.about == Note::About::contents) && it.name == cells.name;
    });
    reading.assume(cells.declarator.name,
                   fmt::format("Host code is not run, so '{}' starts as random zeros and ones.", cells.name),
                   Note::About::contents, buffer->array_name);
}

}  // namespace

void follow_swaps(const Reading& reading, std::vector<Call>& launches) {
    const std::vector<Handover> handovers = find_handovers(reading, launches);
    for (Call& launch : launches) {
        const Token* place = launch.configuration[0].begin();
        const Item* launcher = reading.outline.function_around(place);
        Holdings holdings;
        for (const Handover& handover : handovers) {
            if (handover.function == launcher && handover.place < place && handover.kind != Handover::Kind::copy) {
                hand_over(holdings, handover);
            }
        }
        for (Parameter& parameter : launch.parameters) parameter.buffer = held_by(holdings, parameter.host_name);
    }
}

void note_painting_in_parts(const Reading& reading, const Call& painter, const LaunchSpec& launch) {
    const Token* place = painter.configuration[0].begin();
    const Item* launcher = reading.outline.function_around(place);
    const Tokens body = launcher != nullptr ? launcher->body : Tokens();
    const auto before = reading.values.bound;
    for (std::size_t at = 0; at < body.size() && &body[at] < place; ++at) {
        if (body[at] != "for" || body.begin() + after_loop(body, at) < place) continue;
        const Tokens head = body.inside(at + 1);
        reading.values.bound[std::string(head[head.find("=") - 1].text)] = Expression::variable("turn");
    }
    bool moves = false;
    for (std::size_t index = 0; index < painter.parameters.size(); ++index) {
        const Parameter& parameter = painter.parameters[index];
        const Tokens passed = parameter.argument;
        const bool is_index = launch.arguments[index].role == Binding::Role::controls && parameter.type.is_plain() &&
                              !is_real(parameter.type.fields[0].scalar);
        moves = moves || (is_index && reading.values.of(passed).has_variables()) ||
                (parameter.is_picture &&
                 (passed.mentions("+") || (passed.mentions("&") && passed[passed.size() - 2] != "0")));
    }
    reading.values.bound = before;
    if (!moves) return;
    reading.assume(
        painter.place,
        fmt::format("The host may launch {} again for other parts of the picture. Only the first launch is run.",
                    painter.kernel->name.text),
        Note::About::loop);
}

void read_carries(const Reading& reading, const std::vector<Call>& calls) {
    Scene& scene = reading.scene;
    if (scene.stateful) return;
    const RepeatedCode repeated(reading.code.tokens(), reading.outline);
    Holdings after_turn;
    for (const Handover& handover : find_handovers(reading, calls)) {
        if (repeated.contains(handover.place)) hand_over(after_turn, handover);
    }

    const auto binding = [&](Passed at) -> Binding& { return scene.launches[at.launch].arguments[at.index]; };
    std::map<std::string, std::pair<Passed, Passed>> carries;
    std::set<std::string> fresh;  // What the turn has written so far.
    for (std::size_t launch = 0; launch < calls.size(); ++launch) {
        const Call& call = calls[launch];
        if (!repeated.contains(call.configuration[0].begin())) continue;
        for (Passed input{launch}; input.index < call.parameters.size(); ++input.index) {
            const Parameter& parameter = call.parameters[input.index];
            if (parameter.type.pointers == 0 || parameter.written || fresh.contains(parameter.buffer)) continue;
            if (const auto source = next_content(calls, input, after_turn, repeated)) {
                carries.emplace(parameter.buffer, std::pair(input, *source));
            }
            binding(input).carried = carries.contains(parameter.buffer);
        }
        for (const Parameter& parameter : call.parameters) {
            if (parameter.written) fresh.insert(parameter.buffer);
        }
    }
    if (carries.empty()) return;

    for (const auto& [buffer, ends] : carries) scene.carries.push_back({binding(ends.first), binding(ends.second)});
    scene.stateful = scene.uses_time = true;
    for (const auto& [buffer, ends] : carries)
        stand_in_for_cells(reading, calls[ends.first.launch].parameters[ends.first.index]);
    const Call& step = calls[carries.begin()->second.first.launch];
    reading.found(step.place,
                  fmt::format("The host launches {} in a loop, each time on the last result. It takes one "
                              "step a tick, {} a second.",
                              step.kernel->name.text, ticks_per_second),
                  Note::About::loop);
}

}  // namespace wf::reader

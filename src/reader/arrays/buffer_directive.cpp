#include "reader/arrays/buffer_directive.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "reader/arrays/names.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_dimensions = 3;
constexpr std::string_view output_word = "output";

std::string checked_extent(std::string_view name, std::string_view text) {
    const Expression extent = parse_expression(text);
    if (extent.kind == Expression::Kind::list) {
        throw Error(fmt::format("Each dimension has its own brackets: write {0}[20][12], not {0}[{1}].", name, text));
    }
    if (!extent.known()) {
        throw Error(fmt::format("[{}] is not an extent. Write a number, or arithmetic on the @set names.", text));
    }
    const auto value = extent.has_variables() ? std::optional(1.0) : evaluate(extent);
    if (!value || *value < 1 || *value != std::trunc(*value)) {
        throw Error(
            fmt::format("Each extent of {} must be a whole number of at least 1, and [{}] is not.", name, text));
    }
    return std::string(text);
}

ExactNumber list_number(Tokens tokens) {
    const bool negative = tokens.size() == 2 && tokens[0] == "-";
    const std::string_view text = tokens.back().text;
    if (tokens.size() == 1 && text.size() == 3 && text.starts_with('\'')) return static_cast<unsigned char>(text[1]);
    // An expression is worked out in doubles, which would round a 64-bit integer.
    if ((tokens.size() == 1 || negative) && !text.starts_with('0')) {
        if (const auto whole = to_number<std::uint64_t>(text.substr(0, text.find_last_not_of("uUlL") + 1)))
            return (negative ? -1 : 1) * static_cast<ExactNumber>(*whole);
    }
    if (const auto value = evaluate(parse_expression(tokens, {}))) return *value;
    throw Error(tokens.empty() ? "The list has a comma with no number before it."
                               : fmt::format("'{}' in the list is not a number.", tokens.spelling()));
}

ListItem list_item(Tokens tokens) {
    if (tokens[0] != "{" || tokens.after(0) != tokens.size()) return {.number = list_number(tokens)};
    ListItem list{.braces = true};
    Tokens inside = tokens.inside(0);
    if (inside.size() > 1 && inside.back() == ",") inside = inside.slice(0, inside.size() - 1);
    for (const Tokens part : inside.list()) list.items.push_back(list_item(part));
    return list;
}

ListItem parse_list(const std::string& text) {
    std::vector<Token> tokens = tokenize(text);
    if (match_brackets(tokens).token != nullptr)
        throw Error("The list's braces do not match. Write it on one line, as in init={2, 7, 1}.");
    const Tokens all(tokens);
    if (all.after(0) != all.size())
        throw Error(fmt::format("'{}' cannot follow the list.", all.slice(all.after(0)).spelling()));
    return list_item(all);
}

bool names_file(const DirectiveOption& option) {
    return option.key == "init" && lowercase(option.value()).ends_with(".npy");
}

std::filesystem::path file_beside(const Source& source, const DirectiveOption& option) {
    return (source.path.parent_path() / option.value()).lexically_normal();
}

/// Reads the `(1..6)` of `random(1..6)`.
scene::WholeRange parse_whole_range(std::string_view text) {
    if (text.size() > 1 && text.ends_with(')')) {
        const std::vector<std::string_view> ends = split(text.substr(1, text.size() - 2), "..");
        const auto low = to_number<std::int32_t>(ends.front());
        const auto high = to_number<std::int32_t>(ends.back());
        if (ends.size() == 2 && low && high && *low <= *high) return {*low, *high};
    }
    throw Error(fmt::format("random{} needs two ints, the lower one first, as in init=random(1..6).", text));
}

Contents parse_contents(const DirectiveOption& option, const Source& source) {
    const std::string value = option.value();
    if (value == "zeros") return {};
    if (value == "random") return {.kind = Contents::Kind::random};
    if (value == "index") return {.kind = Contents::Kind::index};
    if (value.starts_with("random(") && !names_file(option))
        return {.kind = Contents::Kind::random, .drawn_from = parse_whole_range(value.substr(value.find('(')))};
    if (value.starts_with('{')) return {.kind = Contents::Kind::list, .list = parse_list(value)};
    if (names_file(option)) return {.kind = Contents::Kind::table, .file = file_beside(source, option)};
    throw Error(fmt::format(
        "There is no init={}. Choose from zeros, random, random(1..6), index, a list such as {{2, 7, 1}}, and a "
        ".npy file.",
        value));
}

void apply_buffer_option(const DirectiveOption& option, const Source& source, StatedBuffer& buffer) {
    if (option.key == output_word && option.written.empty()) {
        buffer.output = true;
    } else if (option.key == "init") {
        buffer.contents = parse_contents(option, source);
    } else if (option.key == "count") {
        if (!buffer.shape.empty() && !buffer.counted) throw Error("Give a shape in brackets or a count=, not both.");
        buffer.shape = {checked_expression(option.value(), option.key, 1, "256")};
        buffer.counted = true;
    } else {
        throw Error(
            fmt::format("@buffer has no setting '{}=': it takes init=, count= and the word output.", option.key));
    }
}

}  // namespace

void read_buffer_directive(const Directive& directive, const Source& source, StatedDirectives& directives) {
    const scene::BufferHead head = scene::buffer_head(directive.rest);
    if (head.extents.size() > max_dimensions) {
        throw Error(fmt::format("{} has {} dimensions, and an array may have at most {}.", head.name,
                                head.extents.size(), max_dimensions));
    }
    StatedBuffer buffer{.comment = directive.comment};
    for (const std::string_view extent : head.extents)
        buffer.shape.push_back(extent.empty() && buffer.shape.empty() ? "" : checked_extent(head.name, extent));
    for (const DirectiveOption& option : directive.options(head.length, output_word))
        apply_buffer_option(option, source, buffer);
    // A stray `count=` has always been allowed, and "@buffer the output" may be a line of documentation.
    buffer.must_exist = !head.extents.empty() || buffer.contents || (buffer.output && !directive.among_prose);

    const auto earlier = directives.buffers.find(std::string(head.name));
    if (earlier != directives.buffers.end() && (buffer.must_exist || earlier->second.must_exist)) {
        throw Error(fmt::format("{} already has a @buffer, on line {}. Say it all on one line.", head.name,
                                earlier->second.comment.line));
    }
    directives.buffers[std::string(head.name)] = std::move(buffer);
}

std::optional<FileOption> file_option(const Directive& directive, const Source& source) {
    if (directive.name != "buffer") return std::nullopt;
    try {
        const scene::BufferHead head = scene::buffer_head(directive.rest);
        const std::vector<DirectiveOption> options = directive.options(head.length, output_word);
        const auto file = std::ranges::find_if(options, names_file);
        if (file == options.end()) return std::nullopt;
        const bool has_count = std::ranges::count(options, "count", &DirectiveOption::key) > 0;
        return FileOption{head.name, has_count || !head.extents.empty(), *file, file_beside(source, *file)};
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace wf::reader

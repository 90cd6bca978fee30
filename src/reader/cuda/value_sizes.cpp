#include <algorithm>

#include "reader/cuda/values.hpp"

namespace wf::reader {

Expression Values::size_of(Tokens words) {
    const bool element = words[0] == "*" || (words[1] == "[" && words.after(1) == words.size());
    Type type = element ? Type{} : types_.of(words);
    std::vector<Expression> extents;
    if (type.bytes == 0 && type.pointers == 0 && (element || words.size() == 1)) {
        const Tokens declared = declared_type(words[words[0] == "*" ? 1 : 0].text);
        if (declared.empty()) return {};
        const Tokens rest(std::span(declared.end(), all_.end()));
        std::size_t at = 1;
        for (; rest[at] == "["; at = rest.after(at)) extents.push_back(of(rest.inside(at)));
        if (rest[1] == "[" && rest[2] == "]" && rest[at] == "=" && rest[at + 1] == "{") {
            extents[0] = Expression::number(static_cast<double>(rest.inside(at + 1).list().size()));
        }
        if (element && !extents.empty()) extents.erase(extents.begin());
        type = types_.of(declared);
        type.pointers += !element && rest[0] == "*" ? 1 : 0;
    }
    if (type.pointers == 0 && type.bytes == 0) return {};
    Expression bytes = Expression::number(static_cast<double>(type.pointers > 0 ? sizeof(void*) : type.bytes));
    bytes.label = "sizeof";
    // The extents stay factors, since they may be the picture's sides: the last of them is its width.
    for (const Expression& extent : extents) bytes = Expression::operation("*", {extent, std::move(bytes)});
    return bytes;
}

/// The length of a `vector<T>` that is made with one, or from a list, or by one `push_back` after another.
Expression Values::vector_length(std::string_view name) {
    if (!afford(all_.size())) return {};
    for (std::size_t at = 0; at < all_.size(); ++at) {
        const Item* item = all_[at] == name && all_[at - 1] == ">" ? outline_.around(&all_[at]) : nullptr;
        if (item == nullptr) continue;
        if (all_[at + 1] == "(") return of(right_side(all_, at + 2));
        const std::size_t open = all_[at + 1] == "=" ? at + 2 : at + 1;
        if (!all_[open].is_any({"{", ";"})) continue;
        auto length = std::ranges::count_if(all_.inside(open).list(), [](Tokens part) { return !part.empty(); });
        const Tokens rest(std::span(&all_[at], item->tokens.end()));
        // One within braces, or straight after a `for`, may run any number of times.
        for (std::size_t word = 1, outer = 1; word < rest.size(); ++word) {
            while (outer < word) outer = rest.after(outer);
            if (rest[word] != name || !rest[word + 2].is_any({"push_back", "emplace_back", "resize"})) continue;
            if (word != outer || rest[word + 2] == "resize" || !rest[word - 1].is_any({";", "}"})) return {};
            ++length;
        }
        return length > 0 ? Expression::number(static_cast<double>(length)) : Expression{};
    }
    return {};
}

/// What `cudaMallocPitch` leaves in its second argument. Our rows are never padded.
Expression Values::pitch(std::string_view name) {
    for (const std::vector<Tokens>& arguments : calls_of("cudaMallocPitch")) {
        if (arguments.size() == 4 && arguments[1].back() == name) return of(arguments[2]);
    }
    return {};
}

Tokens Values::declared_type(std::string_view name) {
    if (!afford(all_.size())) return {};
    for (std::size_t at = 0; at < all_.size(); ++at) {
        const Item* item = all_[at] == name ? outline_.around(&all_[at]) : nullptr;
        if (item == nullptr || item->on_device) continue;
        std::size_t end = at - (all_[at - 1] == "*" ? 1 : 0);
        if (const Tokens shared = type_before_list(all_, at); !shared.empty())
            end = static_cast<std::size_t>(shared.end() - all_.begin());
        std::size_t start = end;
        while (all_[start - 1].is_name() && !all_[start - 1].is_any({"const", "static", "return", "else"})) --start;
        if (start < end && types_.of(all_.slice(start, end)).bytes > 0) return all_.slice(start, end);
    }
    return {};
}

}  // namespace wf::reader

#include "reader/kernel/host_copies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "reader/host/stores.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/launch_order.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t most_copies = 256;

/// One `cudaMemcpy`.
struct HostCopy {
    Tokens to;
    Tokens from;
    bool to_host = false;
    bool from_host = false;
    Sites sites;
};

std::vector<HostCopy> find_copies(const Reading& reading) {
    constexpr std::pair<const char*, std::size_t> copiers[] = {
        {"cudaMemcpy", 1}, {"cudaMemcpyAsync", 1}, {"cudaMemcpy2D", 2}, {"cudaMemcpy2DAsync", 2}};
    const CallOrder order(reading.outline);
    std::vector<HostCopy> copies;
    for (const auto& [copier, source] : copiers) {
        for (const std::vector<Tokens>& arguments : reading.values.calls_of(copier)) {
            if (arguments.size() <= source + 2 || copies.size() == most_copies || arguments[0].empty()) continue;
            const Tokens all(std::span(arguments.front().begin(), arguments.back().end()));
            const HostCopy copy{arguments[0], arguments[source], all.mentions("cudaMemcpyDeviceToHost"),
                                all.mentions("cudaMemcpyHostToDevice"), order.sites_of(all.begin())};
            if (copy.to_host || copy.from_host || all.mentions("cudaMemcpyDeviceToDevice")) copies.push_back(copy);
        }
    }
    std::ranges::stable_sort(copies, {}, &HostCopy::sites);
    return copies;
}

void tell_functions_apart(const Reading& reading, std::vector<Call>& launches) {
    std::map<std::string, std::set<const Item*>> allocators;
    std::vector<std::pair<Parameter*, const Item*>> owned;
    for (Call& launch : launches) {
        for (Parameter& pointer : launch.parameters) {
            const Item* function = pointer.type.pointers > 0 ? allocating_launcher(reading, pointer) : nullptr;
            if (function == nullptr) continue;
            allocators[pointer.buffer].insert(function);
            owned.emplace_back(&pointer, function);
        }
    }
    for (const auto& [pointer, function] : owned) {
        if (allocators[pointer->buffer].size() > 1)
            pointer->buffer = fmt::format("{}::{}", function->name.text, pointer->buffer);
    }
}

class CopyFollower {
  public:
    CopyFollower(const Reading& reading, std::vector<Call>& launches)
        : reading_(reading), launches_(launches), copies_(find_copies(reading)) {}

    std::vector<CopyDoubt> follow() {
        std::map<std::string, std::string> joined;
        std::set<std::string> met;
        for (Call& launch : launches_) {
            for (Parameter& pointer : launch.parameters) {
                if (pointer.type.pointers == 0) continue;
                pointer.taken_back = std::ranges::any_of(
                    copies_, [&](const HostCopy& copy) { return copy.to_host && names(copy.from, pointer); });
                if (!met.insert(pointer.buffer).second) continue;
                const Parameter* source = source_of(launch, pointer);
                if (source == nullptr) continue;
                const auto earlier = joined.find(source->buffer);
                joined[pointer.buffer] = earlier == joined.end() ? source->buffer : earlier->second;
            }
        }
        for (Call& launch : launches_) {
            for (Parameter& pointer : launch.parameters) {
                // What is brought back only to be sent on again is not the program's result.
                if (passed_on_.contains(pointer.buffer)) pointer.taken_back = false;
                if (const auto found = joined.find(pointer.buffer); found != joined.end())
                    pointer.buffer = found->second;
            }
        }
        return std::move(doubts_);
    }

  private:
    bool names(Tokens tokens, const Parameter& pointer) const {
        return names_buffer(reading_, tokens, pointer.buffer) ||
               reading_.values.origin_of(tokens) == std::string_view(pointer.buffer);
    }

    /// Whether one function leads to both, and to the first before the second.
    bool precedes(const Sites& first, const Sites& second) const {
        return first < second &&
               reading_.outline.function_around(first.front()) == reading_.outline.function_around(second.front()) &&
               !are_alternatives(reading_.outline, first, second);
    }

    template <typename Fits>
    const HostCopy* last_before(const Sites& sites, const Fits& fits) const {
        const auto found = std::find_if(copies_.rbegin(), copies_.rend(), [&](const HostCopy& copy) {
            return fits(copy) && precedes(copy.sites, sites);
        });
        return found == copies_.rend() ? nullptr : &*found;
    }

    /// The host's name for an array of its own. That of `image.data` is `image`.
    std::string_view host_array(Tokens tokens) const {
        const std::size_t member = std::min(tokens.find("."), tokens.find("->"));
        const bool is_library = tokens[member + 1].is_any({"data", "ptr", "get"});
        return reading_.values.origin_of(is_library ? tokens.slice(0, member) : tokens);
    }

    /// Whether the host may store into its array between the two copies.
    bool may_change(const HostCopy& out, const HostCopy& in) const {
        const auto [mine, theirs] = std::ranges::mismatch(out.sites, in.sites);
        const Item* function = reading_.outline.function_around(*mine);
        if (function == nullptr || function != reading_.outline.function_around(*theirs)) return true;
        const Tokens rest(std::span(*mine, *theirs));
        const auto* const start = std::ranges::find(rest, ";", &Token::text);
        const auto* const end =
            std::find(std::make_reverse_iterator(rest.end()), std::make_reverse_iterator(start), ";").base();
        return may_fill(reading_.outline, std::span(start, end), host_array(out.to));
    }

    /// The earlier launch's pointer whose buffer is copied into this one's, if the two can be one buffer.
    const Parameter* source_of(const Call& launch, const Parameter& pointer) {
        const HostCopy* in =
            last_before(launch.sites, [&](const HostCopy& copy) { return !copy.to_host && names(copy.to, pointer); });
        if (in == nullptr) return nullptr;
        const std::string_view array = host_array(in->from);
        const HostCopy* out = !in->from_host ? in : last_before(in->sites, [&](const HostCopy& copy) {
            return copy.to_host && !array.empty() && host_array(copy.to) == array;
        });
        if (out == nullptr) return nullptr;
        const Parameter* source = nullptr;
        bool is_used_later = false;
        for (const Call& other : launches_) {
            for (const Parameter& its : other.parameters) {
                if (its.type.pointers == 0 || its.buffer == pointer.buffer || !names(out->from, its)) continue;
                if (precedes(other.sites, out->sites)) source = &its;
                is_used_later = is_used_later || precedes(out->sites, other.sites);
            }
        }
        if (source == nullptr) return nullptr;
        const auto doubt = [&](std::string text) {
            doubts_.push_back({launch.sites.back(), pointer.name, in->to[0], std::move(text)});
        };
        const auto is_whole = [](Tokens tokens) { return !tokens.mentions("+") && !tokens.mentions("["); };
        if (is_used_later || !is_whole(in->to) || !is_whole(out->from)) {
            if (!in->from_host)
                doubt(fmt::format("The host's copy from '{}' into '{}' is left out.", host_variable(source->buffer),
                                  host_variable(pointer.buffer)));
            return nullptr;
        }
        if (in != out && may_change(*out, *in))
            doubt(fmt::format("What the host does to '{}' between two launches is left out.", array));
        passed_on_.insert(source->buffer);
        return source;
    }

    const Reading& reading_;
    std::vector<Call>& launches_;
    std::vector<HostCopy> copies_;
    std::set<std::string> passed_on_;
    std::vector<CopyDoubt> doubts_;
};

}  // namespace

std::vector<CopyDoubt> follow_copies(const Reading& reading, std::vector<Call>& launches) {
    tell_functions_apart(reading, launches);
    return CopyFollower(reading, launches).follow();
}

void note_doubts(const Reading& reading, const std::vector<Call>& calls, const std::vector<CopyDoubt>& doubts) {
    for (const CopyDoubt& doubt : doubts) {
        if (std::ranges::any_of(calls, [&](const Call& call) { return call.sites.back() == doubt.launch; }))
            reading.assume(doubt.place, doubt.text, Note::About::contents, doubt.pointer);
    }
}

}  // namespace wf::reader

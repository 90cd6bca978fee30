#include "inspect/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace wf::inspect {
namespace {

struct KindFacts {
    std::string_view name;
    std::string_view unit;
    std::string_view headline;
    std::string_view picture_headline;  ///< If it is another.
};

constexpr auto kind_facts = std::to_array<KindFacts>({
    {"compile", "", "It does not compile"},
    {"launch", "", "It cannot be launched"},
    {"unsupported", "", "The simulator cannot run it"},
    {"api", "", "A call of CUDA's fails"},
    {"host-pointer", "", "A pointer is on the wrong side"},
    {"freed", "", "Memory is used after it is freed"},
    {"unsynchronised", "", "The host does not wait"},
    {"timeout", "", "It never finishes"},
    {"assert", "", "An assertion fails"},
    {"row-stride", "", "Rows have the wrong length"},
    {"barrier", "thread", "Threads miss a barrier"},
    {"race", "thread", "Threads race"},
    {"uninitialised", "thread", "A value was never set"},
    {"misaligned", "thread", "An access is misaligned"},
    {"out-of-bounds", "thread", "An access is out of bounds"},
    {"crash", "", "The program crashes"},
    {"overwritten", "element", "Elements are written twice", "Pixels are written twice"},
    {"unwritten", "element", "Elements are never written", "Pixels are never written"},
    {"mismatch", "element", "The result differs", "The picture differs"},
    {"goal", "", "A goal is missed"},
    {"not-finite", "element", "A value is not a number"},
    {"unread", "", "Results are never read"},
    {"wraps", "element", "A value wraps around", "A colour wraps around"},
    {"overflow", "element", "A sum overflows"},
    {"truncated", "", "A division drops its fraction"},
    {"still", "", "It barely moves"},
    {"flat", "", "The picture is one colour"},
    {"sampled", "", "Only some blocks were watched"},
});
static_assert(kind_facts.size() == static_cast<std::size_t>(Kind::sampled) + 1);

const KindFacts& facts_of(Kind kind) { return kind_facts[static_cast<std::size_t>(kind)]; }

}  // namespace

std::string_view to_string(Kind kind) { return facts_of(kind).name; }

std::string_view Finding::headline() const {
    const KindFacts& facts = facts_of(kind);
    return of_picture && !facts.picture_headline.empty() ? facts.picture_headline : facts.headline;
}

std::string_view Finding::unit() const {
    const bool counts_elements = !facts_of(kind).unit.empty() && kind >= Kind::overwritten;
    if (of_output) return "line";
    return of_picture && counts_elements ? "pixel" : facts_of(kind).unit;
}

Severity Finding::severity() const {
    return kind >= Kind::not_finite || may_be_meant || rests_on_guess() ? Severity::warning : Severity::error;
}

bool Finding::leaves_open() const {
    return kind == Kind::sampled || (kind < Kind::not_finite && !may_be_meant && rests_on_guess());
}

std::string Finding::assumption() const {
    if (guesses.empty()) return {};
    std::string text = "This rests on what was assumed.";
    std::vector<std::string_view> remedies;
    for (const Guess& guess : guesses) {
        text += " " + guess.text;
        if (!guess.remedy.empty() && std::ranges::count(remedies, guess.remedy) == 0) remedies.push_back(guess.remedy);
    }
    return remedies.empty() ? text : fmt::format("{} Settle it with {}.", text, fmt::join(remedies, " and "));
}

std::string_view to_string(Verdict verdict) {
    constexpr std::array<std::string_view, 3> names{"pass", "fail", "ungraded"};
    return names[static_cast<std::size_t>(verdict)];
}

bool Report::has_error() const {
    return std::ranges::any_of(findings, [](const Finding& finding) { return finding.severity() == Severity::error; });
}

const Finding* Report::find(Kind kind) const {
    const auto found = std::ranges::find(findings, kind, &Finding::kind);
    return found == findings.end() ? nullptr : &*found;
}

const Finding* Report::decisive() const {
    if (const Finding* unsupported = find(Kind::unsupported)) return unsupported;
    auto found = std::ranges::find(findings, Severity::error, &Finding::severity);
    if (found == findings.end()) found = std::ranges::find_if(findings, &Finding::leaves_open);
    return found == findings.end() ? nullptr : &*found;
}

Verdict Report::verdict() const {
    const Finding* finding = decisive();
    if (finding == nullptr) return Verdict::pass;
    return finding->kind == Kind::unsupported || finding->kind == Kind::sampled || finding->rests_on_guess()
               ? Verdict::ungraded
               : Verdict::fail;
}

}  // namespace wf::inspect

#include "check/compare_arrays.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "launch/replay.hpp"

namespace wf::check {
namespace {

using Bytes = std::vector<std::byte>;

/// How far, as a share of its size, adding the same terms in another order may move a number of that type.
double rounding_of(Scalar scalar) { return scalar == Scalar::f16 ? 1e-2 : scalar == Scalar::f32 ? 1e-4 : 1e-10; }

/// One number of each element.
struct Column {
    Scalar scalar;
    std::size_t offset;
};

/// Marks the elements in which that number differs.
void compare_column(const Array& array, Column column, const Bytes& actual, const Bytes& expected,
                    inspect::ElementSet& wrong) {
    const auto place = [&](const Bytes& bytes, std::size_t element) {
        return &bytes[array.offset_of(element) + column.offset];
    };
    if (!is_real(column.scalar)) {
        for (std::size_t element = 0; element < wrong.size(); ++element)
            if (std::memcmp(place(actual, element), place(expected, element), bytes_of(column.scalar)) != 0)
                wrong[element] = true;
        return;
    }
    // A sum that comes to almost nothing is as uncertain as the terms that cancelled, for which the others stand in.
    double typical = 0;
    for (std::size_t element = 0; element < wrong.size(); ++element) {
        const double value = load(column.scalar, place(expected, element));
        if (std::isfinite(value)) typical += std::abs(value) / static_cast<double>(wrong.size());
    }
    for (std::size_t element = 0; element < wrong.size(); ++element) {
        const double got = load(column.scalar, place(actual, element));
        const double wanted = load(column.scalar, place(expected, element));
        const bool close = std::isfinite(wanted) &&
                           std::abs(got - wanted) <= rounding_of(column.scalar) * std::max(std::abs(wanted), typical);
        if (!close && got != wanted && !(std::isnan(got) && std::isnan(wanted))) wrong[element] = true;
    }
}

std::string value_text(const Array& array, const Bytes& bytes, std::size_t element) {
    const std::vector<double> numbers = array.element.numbers(&bytes[array.offset_of(element)]);
    const bool reals = std::ranges::any_of(array.element.members, is_real, &Member::scalar);
    const std::string text =
        reals ? fmt::format("{:.7g}", fmt::join(numbers, ", ")) : fmt::format("{:.0f}", fmt::join(numbers, ", "));
    return numbers.size() == 1 ? text : "(" + text + ")";
}

std::vector<Bytes> outputs_of(const LaunchSequence& sequence, const inspect::InspectionOptions& options) {
    const std::unique_ptr<Executor> executor = sim::make_executor({.instruction_limit = options.instruction_limit});
    Replay replay(*executor, sequence);
    replay.run(options.stop);
    std::vector<Bytes> outputs(sequence.arrays.size());
    for (std::size_t index = 0; index < outputs.size(); ++index)
        if (sequence.arrays[index].output) outputs[index] = replay.read(index);
    return outputs;
}

}  // namespace

bool has_same_arrays(const LaunchSequence& work, const LaunchSequence& reference) {
    return std::ranges::equal(work.arrays, reference.arrays, [](const InitialArray& one, const InitialArray& other) {
        return one.element == other.element && one.count() == other.count() && one.output == other.output &&
               one.contents == other.contents;
    });
}

std::vector<inspect::Finding> compare_outputs(const LaunchSequence& work, const LaunchSequence& reference,
                                              const inspect::InspectionOptions& options) {
    const std::vector<Bytes> actual = outputs_of(work, options);
    const std::vector<Bytes> expected = outputs_of(reference, options);
    std::vector<inspect::Finding> findings;
    for (std::size_t index = 0; index < work.arrays.size(); ++index) {
        const Array& array = work.arrays[index];
        if (!array.output) continue;
        inspect::ElementSet wrong(array.count());
        for (const Member& member : array.element.members)
            for (int component = 0; component < member.components; ++component)
                compare_column(array, {member.scalar, member.offset + component * bytes_of(member.scalar)},
                               actual[index], expected[index], wrong);
        const auto first = static_cast<std::size_t>(std::find(wrong.begin(), wrong.end(), true) - wrong.begin());
        if (first == wrong.size()) continue;
        findings.push_back(
            {.kind = inspect::Kind::mismatch,
             .count = static_cast<std::uint64_t>(std::count(wrong.begin(), wrong.end(), true)),
             .message =
                 fmt::format("{} is {}, but {} in the reference.", array.element_name(static_cast<std::int64_t>(first)),
                             value_text(array, actual[index], first), value_text(array, expected[index], first)),
             .fix = "Work that element out by hand, and compare each step with the kernel's.",
             .array = array.name,
             .elements = {{index, std::move(wrong)}}});
    }
    return findings;
}

}  // namespace wf::check

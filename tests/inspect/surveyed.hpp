#pragma once

#include <cstring>
#include <numeric>
#include <set>

#include "inspect/kernels.hpp"
#include "inspect/memory/trace.hpp"
#include "play/record.hpp"

namespace wf::test {

/// By array, the numbers of some elements.
using Elements = std::map<std::string, std::set<std::uint32_t>>;

/// `count` numbers from `first` on.
inline std::set<std::uint32_t> numbers(std::uint32_t first, std::uint32_t count, std::uint32_t step = 1) {
    std::set<std::uint32_t> all;
    for (std::uint32_t index = 0; index < count; ++index) all.insert(first + index * step);
    return all;
}

/// A scene's survey, with questions put as text.
class Surveyed : public inspect::Survey {
  public:
    explicit Surveyed(const scene::Source& source, const scene::Settings& settings = {}, Time time = {})
        : Survey(sequence_of(source, settings, time)) {}
    explicit Surveyed(const char* text) : Surveyed(source_of(text)) {}

    inspect::Trace ask(std::string_view selection, std::optional<std::size_t> step = {}) const {
        return inspect::trace(*this, inspect::parse_selection(selection, *this), step);
    }

    Elements sources(std::string_view selection, ptx::Space space = ptx::Space::global) const {
        const inspect::Trace found = ask(selection);
        EXPECT_TRUE(found.complete) << selection;
        Elements elements;
        for (const inspect::Source& source : found.sources)
            if (const inspect::SurveyedArray& array = arrays()[source.cell.array]; array.space == space)
                elements[array.name].insert(source.cell.element);
        return elements;
    }

    std::uint32_t index(std::string_view name) const {
        return static_cast<std::uint32_t>(std::ranges::find(arrays(), name, &Array::name) - arrays().begin());
    }

    /// An array of `int`s, when that launch starts.
    std::vector<int> ints(std::string_view name, std::size_t launch = 0) const {
        const std::span<const std::byte> bytes = before(launch, index(name));
        std::vector<int> values(bytes.size() / sizeof(int));
        std::memcpy(values.data(), bytes.data(), bytes.size());
        return values;
    }

  private:
    static std::shared_ptr<const LaunchSequence> sequence_of(const scene::Source& source,
                                                             const scene::Settings& settings, Time time) {
        play::FrameRequest request = request_of(source, settings);
        request.moment.time = time;
        return play::record(request).sequence;
    }
};

}  // namespace wf::test

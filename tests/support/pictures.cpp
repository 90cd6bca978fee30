#include "support/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace wf::test {

::testing::AssertionResult same_picture(const Image& actual, const Image& expected, int tolerance, Levels levels) {
    if (actual.size != expected.size) {
        return ::testing::AssertionFailure() << to_string(actual.size) << " pixels, not " << to_string(expected.size);
    }
    const auto distance = [levels](int a, int b) {
        return levels == Levels::plain ? std::abs(a - b) : std::min(std::abs(a - b), 256 - std::abs(a - b));
    };
    std::size_t wrong = 0;
    std::string first;
    for (std::size_t i = 0; i < actual.pixels.size(); ++i) {
        const Rgba a = actual.pixels[i];
        const Rgba e = expected.pixels[i];
        if (std::max({distance(a.r, e.r), distance(a.g, e.g), distance(a.b, e.b)}) <= tolerance || wrong++ > 0)
            continue;
        const auto width = static_cast<std::size_t>(actual.size.width);
        first = fmt::format("({}, {}) is {} {} {}, not {} {} {}", i % width, i / width, a.r, a.g, a.b, e.r, e.g, e.b);
    }
    if (wrong == 0) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << wrong << " pixels differ by more than " << tolerance << "; " << first;
}

}  // namespace wf::test

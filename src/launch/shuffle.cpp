#include "launch/shuffle.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf {

Shuffle parse_shuffle(std::string_view text) {
    const Shuffle shuffle{to_number<std::uint32_t>(text)};
    if (shuffle || text == "off") return shuffle;
    throw Error(fmt::format("A shuffle takes a seed from 0 to {}, or off, not '{}'.", UINT32_MAX, text));
}

std::string to_string(Shuffle shuffle) { return shuffle.seed ? std::to_string(*shuffle.seed) : "off"; }

}  // namespace wf

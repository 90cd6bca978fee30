#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace wf::web {

inline constexpr std::string_view missing_player =
    "The player for web pages has not been built. Run `./run web` in Warpfield's folder.";

/// The page with no slides in it, which `./run web` builds.
std::optional<std::filesystem::path> find_player();

/// A packed slide as an element of the page. It is compressed and in base64, so no text in it can be taken for markup.
std::string slide_element(std::span<const std::byte> packed);

/// The player's text with the slides' elements in their place. Throws Error if it has no such place.
std::string page_text(std::string player, std::string_view elements);

}  // namespace wf::web

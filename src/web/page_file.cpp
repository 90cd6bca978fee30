#include "web/page_file.hpp"

#include <libdeflate.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "core/error.hpp"

namespace wf::web {
namespace {

std::vector<std::uint8_t> gzipped(std::span<const std::byte> bytes) {
    constexpr int level = 7;
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    std::vector<std::uint8_t> result(libdeflate_gzip_compress_bound(compressor.get(), bytes.size()));
    result.resize(libdeflate_gzip_compress(compressor.get(), bytes.data(), bytes.size(), result.data(), result.size()));
    return result;
}

std::string base64(std::span<const std::uint8_t> bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        std::uint32_t group = 0;
        for (std::size_t byte = at; byte < at + 3; ++byte) group = group << 8 | (byte < bytes.size() ? bytes[byte] : 0);
        for (std::size_t digit = 0; digit < 4; ++digit)
            text += at + digit <= bytes.size() ? digits[group >> (18 - 6 * digit) & 63] : '=';
    }
    return text;
}

}  // namespace

std::optional<std::filesystem::path> find_player() {
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    for (const std::filesystem::path& place : {folder, folder.parent_path() / "share/warpfield"})
        if (std::filesystem::path player = place / "warpfield-player.html"; exists(player)) return player;
    return std::nullopt;
}

std::string slide_element(std::span<const std::byte> packed) {
    return R"(<script type="application/gzip" class="slide">)" + base64(gzipped(packed)) + "</script>\n";
}

std::string page_text(std::string player, std::string_view elements) {
    constexpr std::string_view place = "<!-- slides -->\n";
    const std::size_t at = player.find(place);
    if (at == std::string::npos) throw Error("The player for web pages is damaged. Run `./run web` again.");
    return player.replace(at, place.size(), elements);
}

}  // namespace wf::web

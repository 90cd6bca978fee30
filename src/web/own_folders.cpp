#include "web/own_folders.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include "core/text.hpp"
#include "scene/recorded.hpp"

namespace wf::web {
namespace {

namespace fs = std::filesystem;

/// The bytes that a `.file` line writes as `\303`.
std::string unescaped(std::string_view text) {
    std::string bytes;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned byte = 0;
        const char* const digits = text.data() + at + 1;
        const bool is_octal =
            text[at] == '\\' && at + 3 < text.size() && std::from_chars(digits, digits + 3, byte, 8).ptr == digits + 3;
        bytes += is_octal ? static_cast<char>(byte) : text[at];
        at += is_octal ? 3 : 0;
    }
    return bytes;
}

/// The compiler names every file that it read in a `.file` line.
void add_compiled_files(std::string_view ptx, std::vector<fs::path>& files) {
    for (const std::string_view line : split(ptx, "\n")) {
        if (!trim(line).starts_with(".file")) continue;
        if (const std::vector<std::string_view> parts = split(line, "\""); parts.size() > 2)
            files.insert(files.end(), {parts[1], unescaped(parts[1])});
    }
}

std::vector<fs::path> files_of(const compile::Program& program, const scene::Settings& settings) {
    const scene::Scene& scene = program.scene;
    std::vector<fs::path> files = scene::data_files(scene);
    files.insert(files.end(), {scene.source.path, scene.image, settings.image, "any"});
    if (!scene.source.is_formula) files.emplace_back(scene.source.name);
    files.insert(files.end(), scene.callers.begin(), scene.callers.end());
    files.insert(files.end(), scene.missing_headers.begin(), scene.missing_headers.end());
    for (const scene::Header& header : scene.headers) files.push_back(header.path);
    if (const LaunchSequence* const run = scene.recorded ? scene.recorded->sequence.get() : nullptr) {
        for (const SourceText& source : run->sources) files.emplace_back(source.name);
        add_compiled_files(run->ptx + run->debug_code().ptx, files);
    } else {
        add_compiled_files(program.ptx + program.debug_code().ptx, files);
    }
    if (const char* const home = std::getenv("HOME")) files.push_back(fs::path(home) / "any");
    return files;
}

/// After a name or a bracket, the slash is a division or the middle of some other path.
void remove_spelled(std::string& text, const std::string& folder) {
    const auto ends_operand = [](char before) {
        return std::isalnum(static_cast<unsigned char>(before)) != 0 ||
               std::string_view("_.)]").find(before) != std::string_view::npos;
    };
    for (std::size_t at = text.find(folder); at != std::string::npos; at = text.find(folder, at + 1))
        if (at == 0 || !ends_operand(text[at - 1])) text.erase(at, folder.size());
}

/// The text's decimal numbers below 256, as bytes, and where each is written.
struct ListedBytes {
    explicit ListedBytes(std::string_view text) {
        const auto in_word = [&](std::size_t at) { return std::isalnum(static_cast<unsigned char>(text[at])) != 0; };
        for (std::size_t begin = 0, end = 0; begin < text.size(); begin = ++end) {
            while (end < text.size() && in_word(end)) ++end;
            if (const auto byte = to_number<std::uint8_t>(text.substr(begin, end - begin))) {
                bytes += static_cast<char>(*byte);
                places.emplace_back(begin, end);
            }
        }
    }

    std::string bytes;
    std::vector<std::pair<std::size_t, std::size_t>> places;
};

std::string with_listed_hidden(const std::string& ptx, const std::vector<std::string>& folders) {
    const ListedBytes listed(ptx);
    std::vector<bool> hidden(listed.bytes.size());
    for (const std::string& folder : folders) {
        // The compiler's working folder is listed with no slash at its end.
        const std::string_view path = std::string_view(folder).substr(0, folder.size() - 1);
        for (std::size_t at = listed.bytes.find(path); at != std::string::npos; at = listed.bytes.find(path, at + 1)) {
            const char next = listed.bytes[at + path.size()];
            if (next == '/' || next == 0)
                std::fill_n(hidden.begin() + static_cast<std::ptrdiff_t>(at), path.size(), true);
        }
    }
    std::string result;
    std::size_t copied = 0;
    for (std::size_t index = 0; index < hidden.size(); ++index) {
        if (!hidden[index]) continue;
        result.append(ptx, copied, listed.places[index].first - copied).append(std::to_string('_'));
        copied = listed.places[index].second;
    }
    return result.append(ptx, copied);
}

}  // namespace

OwnFolders::OwnFolders(const compile::Program& program, const scene::Settings& settings)
    : OwnFolders(files_of(program, settings)) {}

OwnFolders::OwnFolders(std::vector<std::filesystem::path> files) : files_(std::move(files)) {
    std::erase(files_, fs::path());
    for (const fs::path& file : files_)
        for (const fs::path& form : {fs::absolute(file), fs::absolute(file).lexically_normal()})
            if (form.parent_path().has_filename()) folders_.push_back(form.parent_path().string() + "/");
    std::ranges::sort(folders_, std::greater());
    folders_.erase(std::ranges::unique(folders_).begin(), folders_.end());
}

std::string OwnFolders::removed_from(std::string text) const {
    for (const fs::path& file : files_)
        if (file.native() == text) return file.filename();
    for (const std::string& folder : folders_) remove_spelled(text, folder);
    return text.find(".address_size") == std::string::npos ? text : with_listed_hidden(text, folders_);
}

}  // namespace wf::web

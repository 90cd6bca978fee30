#include "web/own_folders.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "core/text.hpp"
#include "scene/recorded.hpp"

namespace wf::web {
namespace {

namespace fs = std::filesystem;

/// The compiler names every file that it read in a `.file` line.
void add_compiled_files(std::string_view ptx, std::vector<fs::path>& files) {
    for (const std::string_view line : split(ptx, "\n")) {
        const std::vector<std::string_view> parts = split(line, "\"");
        if (trim(line).starts_with(".file") && parts.size() > 2) files.emplace_back(parts[1]);
    }
}

std::vector<std::string> folders_of(const compile::Program& program, const scene::Settings& settings) {
    const scene::Scene& scene = program.scene;
    std::vector<fs::path> files = scene::data_files(scene);
    files.insert(files.end(), {scene.source.path, scene.source.name, scene.image, settings.image, "here"});
    files.insert(files.end(), scene.callers.begin(), scene.callers.end());
    files.insert(files.end(), scene.missing_headers.begin(), scene.missing_headers.end());
    for (const scene::Header& header : scene.headers) files.push_back(header.path);
    const LaunchSequence* const run = scene.recorded ? scene.recorded->sequence.get() : nullptr;
    add_compiled_files(run != nullptr ? run->debug_code().ptx : program.debug_code().ptx, files);
    add_compiled_files(run != nullptr ? run->ptx : program.ptx, files);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable.
    if (const char* const home = std::getenv("HOME")) files.push_back(fs::path(home) / "here");

    std::vector<std::string> folders;
    for (const fs::path& file : files) {
        if (file.empty()) continue;
        for (const fs::path& form : {file, fs::absolute(file), fs::absolute(file).lexically_normal()})
            if (form.parent_path().has_filename()) folders.push_back(form.parent_path().string() + "/");
    }
    // A relative folder that the text itself names, as in an `#include`, says nothing of this machine.
    const std::string named = fs::path(scene.source.name).parent_path().string() + "/";
    std::erase_if(folders, [&](const std::string& folder) { return !folder.starts_with('/') && folder != named; });
    return folders;
}

void remove_spelled(std::string& text, const std::string& folder) {
    constexpr std::string_view before_a_path = "\"'`<=( \t\n";
    for (std::size_t at = text.find(folder); at != std::string::npos; at = text.find(folder, at + 1))
        if (at == 0 || before_a_path.find(text[at - 1]) != std::string_view::npos) text.erase(at, folder.size());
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
            if (next == '/' || (next == 0 && path.starts_with('/')))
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
    : OwnFolders(folders_of(program, settings)) {}

OwnFolders::OwnFolders(std::vector<std::string> folders) : folders_(std::move(folders)) {
    std::ranges::sort(folders_, std::greater());
    folders_.erase(std::ranges::unique(folders_).begin(), folders_.end());
}

std::string OwnFolders::removed_from(std::string text) const {
    for (const std::string& folder : folders_) remove_spelled(text, folder);
    return text.find(".address_size") == std::string::npos ? text : with_listed_hidden(text, folders_);
}

}  // namespace wf::web

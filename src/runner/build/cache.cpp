#include "runner/build/cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

// An entry is one file: a line with the digest and the path of each source, an empty line, and then the executable.

namespace wf::runner {
namespace {

constexpr std::size_t kept_builds = 40;
constexpr std::size_t largest_entry = std::size_t{1} << 30;

std::filesystem::path cache_folder() {
    const auto named = [](const char* name) {
        const char* value = std::getenv(name);
        return std::filesystem::path(value != nullptr ? value : "");
    };
    const std::filesystem::path base =
        named("XDG_CACHE_HOME").is_absolute() ? named("XDG_CACHE_HOME") : named("HOME") / ".cache";
    return base / "warpfield" / "programs";
}

std::string digest_of(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>()(bytes)); }

std::string line_for(const std::filesystem::path& source) {
    return fmt::format("{} {}", digest_of(exists(source) ? read_file(source, largest_entry) : ""), source.string());
}

void drop_oldest(const std::filesystem::path& folder) {
    std::multimap<std::filesystem::file_time_type, std::filesystem::path, std::greater<>> newest_first;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        newest_first.emplace(entry.last_write_time(), entry);
    for (std::size_t count = 0; const auto& [time, path] : newest_first)
        if (++count > kept_builds) std::filesystem::remove(path);
}

}  // namespace

BuildCache::BuildCache(const Toolchain& tools, std::span<const std::string> words,
                       const std::optional<std::string>& edited_text)
    : started_(std::filesystem::file_time_type::clock::now()) {
    std::string key = fmt::format("{:?} {:?} {:?}", fmt::join(words, " "), std::filesystem::current_path().string(),
                                  edited_text.value_or(""));
    for (const std::filesystem::path& tool : {tools.nvcc, tools.compiler, tools.runtime})
        key += fmt::format(" {} {}", tool.string(), last_write_time(tool).time_since_epoch().count());
    for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"})
        if (const char* value = std::getenv(name)) key += fmt::format(" {}={}", name, value);
    entry_ = cache_folder() / digest_of(key);
}

bool BuildCache::fetch(const std::filesystem::path& executable) const try {
    if (!exists(entry_)) return false;
    const std::string bytes = read_file(entry_, largest_entry);
    const std::size_t end = bytes.find("\n\n");
    if (end == std::string::npos) return false;
    for (const std::string_view line : split(std::string_view(bytes).substr(0, end), "\n"))
        if (!line.empty() && line != line_for(line.substr(line.find(' ') + 1))) return false;
    write_file(executable, std::string_view(bytes).substr(end + 2));
    permissions(executable, std::filesystem::perms::owner_all);
    last_write_time(entry_, started_);
    return true;
} catch (const std::runtime_error&) {
    return false;
}

void BuildCache::store(const std::filesystem::path& executable, std::span<const std::filesystem::path> made_from) const
    try {
    std::string lines;
    for (const std::filesystem::path& source : made_from) {
        lines += "\n" + line_for(source);
        // It was saved during the build, which may have read the older text.
        if (exists(source) && last_write_time(source) > started_) return;
    }
    create_directories(entry_.parent_path());
    write_file(entry_, lines + "\n\n" + read_file(executable, largest_entry));
    drop_oldest(entry_.parent_path());
} catch (const std::runtime_error&) {
    return;
}

}  // namespace wf::runner

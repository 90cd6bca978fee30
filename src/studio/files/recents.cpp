#include "studio/files/recents.hpp"

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"

namespace wf::studio {
namespace {

constexpr std::size_t most_recents = 12;

std::vector<std::string> listed_recents(const std::filesystem::path& list) {
    try {
        return nlohmann::json::parse(read_file(list, 1 << 20)).at("files");
    } catch (const std::exception&) {
        return {};
    }
}

}  // namespace

std::vector<std::filesystem::path> read_recents(const std::filesystem::path& list) {
    std::vector<std::filesystem::path> files;
    for (const std::string& name : listed_recents(list)) {
        if (std::error_code ignored; std::filesystem::exists(name, ignored)) files.emplace_back(name);
    }
    return files;
}

void add_recent(const std::filesystem::path& list, const std::filesystem::path& file) {
    const std::string name = std::filesystem::absolute(file).lexically_normal().string();
    std::vector<std::string> names = listed_recents(list);
    std::erase(names, name);
    names.insert(names.begin(), name);
    names.resize(std::min(names.size(), most_recents));
    const nlohmann::json saved{{"version", 1}, {"files", names}};
    write_file(list, json_text(saved, 2) + '\n');
}

}  // namespace wf::studio

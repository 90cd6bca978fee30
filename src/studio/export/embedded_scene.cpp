#include "studio/export/embedded_scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "export/png.hpp"
#include "lexer/tokens.hpp"
#include "reader/edit.hpp"
#include "studio/export/embedded_data.hpp"

namespace wf::studio {
namespace {

constexpr int embedded_version = 1;

/// Null if it is not one of the user's own.
const scene::Header* header_at(const std::filesystem::path& path, const scene::Scene& scene) {
    const auto found = std::ranges::find_if(scene.headers, [&](const scene::Header& header) {
        std::error_code missing;
        return std::filesystem::equivalent(header.path, path, missing);
    });
    return found == scene.headers.end() ? nullptr : &*found;
}

/// The picture travels alone, so each header takes the place of its first `#include`.
std::string with_headers(std::string_view text, const std::filesystem::path& folder, const scene::Scene& scene,
                         std::set<const scene::Header*>& done) {
    std::vector<Replacement> headers;
    for (const QuotedInclude& include : quoted_includes(text)) {
        const scene::Header* header = header_at(folder / include.name, scene);
        if (header == nullptr) continue;
        std::string inner = done.insert(header).second ? read_file(header->path, scene::max_source_bytes) : "";
        if (inner.starts_with("\xEF\xBB\xBF")) inner.erase(0, 3);
        headers.push_back({include.begin, include.end, with_headers(inner, header->path.parent_path(), scene, done)});
    }
    return replaced(text, std::move(headers));
}

Opening read_embedded(const std::string& text, const std::filesystem::path& path) {
    const auto json = nlohmann::json::parse(text);
    if (json.at("version").get<int>() > embedded_version) throw Error("A newer Warpfield saved it.");
    Opening opening{{.name = path.filename().string(), .text = json.at("source")}};
    if (opening.source.text.size() > scene::max_source_bytes)
        throw Error("Its source is larger than the limit of 1 MB.");
    opening.time = parse_time(json.at("time").get<std::string>());
    if (json.contains("mouse")) opening.mouse = Point{json["mouse"].at(0), json["mouse"].at(1)};
    return opening;
}

}  // namespace

std::string embed_scene(const scene::Scene& scene, const scene::Settings& settings, const View& view,
                        const play::Moment& moment) {
    if (scene.recorded)
        throw Error("A launch of a whole program cannot be stored in a PNG. Export it without its scene.");
    scene::Settings portable = settings;
    if (portable.image.empty()) portable.image = scene.image;
    scene::Scene pathless = with_data_written_out(scene, settings);
    pathless.source.path.clear();
    View at_moment = view;
    if (view.time) at_moment.time = moment.time;
    const std::string text = reader::saved_text(pathless, portable, at_moment, reader::Saving::snapshot);
    std::set<const scene::Header*> done;
    const std::string whole = with_headers(text, scene.source.path.parent_path(), scene, done);
    check_embedded_size(whole);
    nlohmann::json json{{"version", embedded_version}, {"source", whole}, {"time", to_string(moment.time)}};
    if (moment.mouse && scene.uses_mouse) json["mouse"] = {moment.mouse->x, moment.mouse->y};
    return json_text(json);
}

Opening open_scene(std::string_view name_or_path) {
    const std::filesystem::path path(name_or_path);
    if (lowercase(path.extension().string()) != ".png") return {scene::load_source(name_or_path)};
    const std::optional<std::string> text = output::read_png_scene(path);
    if (!text) {
        throw Error(
            fmt::format("{} is a picture with no scene inside. Export one with --embed-scene, or give the "
                        "picture to a kernel with --image.",
                        path.string()));
    }
    const auto unreadable = [&](std::string_view cause) {
        return Error(fmt::format("Cannot open the scene in {}: {}", path.string(), cause));
    };
    try {
        return read_embedded(*text, path);
    } catch (const nlohmann::json::exception&) {
        throw unreadable("It is damaged.");
    } catch (const Error& error) {
        throw unreadable(error.what());
    }
}

}  // namespace wf::studio

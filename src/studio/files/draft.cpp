#include "studio/files/draft.hpp"

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/json.hpp"

namespace wf::studio {
namespace {

constexpr int draft_version = 1;

nlohmann::json draft_settings_json(const scene::Settings& settings) {
    nlohmann::json json{{"grid", settings.grid},
                        {"kernel", settings.kernel},
                        {"image", settings.image.string()},
                        {"values", settings.values},
                        {"constants", settings.constants}};
    if (settings.size) json["size"] = to_string(*settings.size);
    if (settings.block) json["block"] = to_string(*settings.block);
    if (settings.pixels_per_thread) json["pixels_per_thread"] = *settings.pixels_per_thread;
    if (settings.fast_math) json["fast_math"] = *settings.fast_math;
    if (settings.shuffle) json["shuffle"] = to_string(*settings.shuffle);
    if (settings.format) json["format"] = to_string(*settings.format);
    for (const auto& [name, stated] : settings.arguments) {
        nlohmann::json& argument = json["arguments"][name] = {{"shape", stated.shape}, {"init", stated.contents}};
        if (stated.role) argument["role"] = to_string(*stated.role);
        if (stated.format) argument["format"] = to_string(*stated.format);
    }
    for (const auto& [name, play] : settings.plays) json["plays"][name] = {play.seconds, play.start};
    return json;
}

scene::Settings draft_settings(const nlohmann::json& json) {
    const auto text = [&](const char* key) { return json.at(key).get<std::string>(); };
    scene::Settings settings{.grid = text("grid"), .kernel = text("kernel"), .image = text("image")};
    json.at("values").get_to(settings.values);
    json.at("constants").get_to(settings.constants);
    if (json.contains("size")) settings.size = parse_size(text("size"));
    if (json.contains("block")) settings.block = parse_dim3(text("block"));
    if (json.contains("pixels_per_thread")) settings.pixels_per_thread = json["pixels_per_thread"].get<int>();
    if (json.contains("fast_math")) settings.fast_math = json["fast_math"].get<bool>();
    if (json.contains("shuffle")) settings.shuffle = parse_shuffle(text("shuffle"));
    if (json.contains("format")) settings.format = parse_pixel_format(text("format"));
    const nlohmann::json arguments = json.value("arguments", nlohmann::json::object());
    for (const auto& [name, argument] : arguments.items()) {
        scene::StatedArgument& stated = settings.arguments[name];
        argument.at("shape").get_to(stated.shape);
        argument.at("init").get_to(stated.contents);
        if (argument.contains("role")) stated.role = scene::parse_argument_role(argument["role"].get<std::string>());
        if (argument.contains("format")) stated.format = parse_pixel_format(argument["format"].get<std::string>());
    }
    const nlohmann::json plays = json.value("plays", nlohmann::json::object());
    for (const auto& [name, play] : plays.items())
        settings.plays[name] = {std::max(play.at(0).get<double>(), scene::Play::least_seconds), play.at(1)};
    return settings;
}

}  // namespace

std::string encode_draft(const Draft& draft) {
    nlohmann::json view = nlohmann::json::object();
    for (const ViewOption& option : draft.view) view[option.key] = option.value;
    const nlohmann::json head{{"version", draft_version},
                              {"name", draft.source.name},
                              {"path", draft.source.path.string()},
                              {"formula", draft.source.is_formula},
                              {"modified", draft.modified},
                              {"text_bytes", draft.source.text.size()},
                              {"settings", draft_settings_json(draft.settings)},
                              {"view", view}};
    return json_text(head) + '\n' + draft.source.text + draft.saved_text;
}

Draft decode_draft(std::string_view bytes) try {
    const std::size_t head_end = bytes.find('\n');
    const auto head = nlohmann::json::parse(bytes.substr(0, head_end));
    if (head.at("version") != draft_version) throw Error("The draft is from another version of Warpfield.");
    const std::string_view texts = bytes.substr(head_end + 1);
    const auto text_bytes = head.at("text_bytes").get<std::size_t>();
    if (head_end == std::string_view::npos || text_bytes > texts.size()) throw Error("The draft is cut short.");
    Draft draft{.source = {.name = head.at("name"),
                           .path = head.at("path").get<std::string>(),
                           .text = std::string(texts.substr(0, text_bytes)),
                           .is_formula = head.at("formula")},
                .saved_text = std::string(texts.substr(text_bytes)),
                .settings = draft_settings(head.at("settings")),
                .modified = head.at("modified")};
    View tried;  // Here a bad option refuses the draft. Once the scene is built, it would end the window.
    for (const auto& [key, value] : head.at("view").items()) {
        draft.view.push_back({key, value});
        apply(tried, draft.view.back());
    }
    return draft;
} catch (const nlohmann::json::exception&) {
    throw Error("The draft is damaged.");
}

}  // namespace wf::studio

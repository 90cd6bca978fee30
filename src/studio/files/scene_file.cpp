#include "studio/files/scene_file.hpp"

#include <fmt/format.h>

#include "core/compile_limits.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "lexer/tokens.hpp"
#include "picture/image.hpp"
#include "reader/data_files.hpp"
#include "reader/edit.hpp"
#include "reader/read_scene.hpp"

namespace wf::studio {
namespace fs = std::filesystem;
namespace {

/// Also those that are missing or broken, which a scene that does not compile cannot list.
void add_quoted_includes(const fs::path& file, std::string_view text, std::set<fs::path>& paths) {
    constexpr std::size_t most_files = 200;
    for (const QuotedInclude& include : quoted_includes(text)) {
        if (paths.size() >= most_files) return;
        const fs::path header = (file.parent_path() / include.name).lexically_normal();
        if (std::error_code ignored; paths.insert(header).second && fs::is_regular_file(header, ignored)) {
            try {
                add_quoted_includes(header, read_file(header, scene::max_source_bytes), paths);
            } catch (const Error&) {
                continue;  // The build reports it.
            }
        }
    }
}

/// A setting that the file now states would hide the user's next edit of that statement.
scene::Settings left_after_saving(const scene::Settings& settings, const scene::Scene& scene) {
    if (!scene.own_launch) return {};
    return {.size = settings.size, .block = settings.block, .grid = settings.grid};
}

void check_reopens(const fs::path& path, std::string_view text) {
    if (text.size() > scene::max_source_bytes) {
        throw Error(fmt::format("Not saved: the text has {}, and a file larger than 1 MB cannot be opened again.",
                                counted(text.size(), "byte")));
    }
    if (const std::string extension = lowercase(path.extension().string());
        std::ranges::count(image_extensions(), extension) > 0) {
        throw Error(fmt::format("Not saved: a {} file would be opened as a picture. End the name in .cu.", extension));
    }
}

}  // namespace

SceneFile::SceneFile(Document& document, Wake wake) : document_(document), watcher_(std::move(wake)) { start_afresh(); }

void SceneFile::start_afresh() {
    identity_ = document_.identity();
    saved_text_ = document_.source().text;
    saved_settings_ = document_.settings;
    theirs_.reset();
    missing_ = has_view_ = just_saved_ = false;
    watcher_.watch({});
    watched_revision_ = 0;
    watch(nullptr);
}

bool SceneFile::modified() const {
    scene::Settings settings = document_.settings;
    // These are never saved.
    settings.alone = saved_settings_.alone;
    settings.recorded.reset();
    return text_modified() || (!kept() && settings != saved_settings_);
}

SceneFile::News SceneFile::update(const scene::Scene* scene) {
    if (document_.identity() != identity_) {
        start_afresh();
        return News::none;
    }
    has_view_ = scene != nullptr && !scene->recorded;
    // Not before now, or the older program would show its own initial values for a moment.
    if (just_saved_ && scene != nullptr && scene->source.text == saved_text_) {
        if (document_.settings == saved_settings_) document_.settings = left_after_saving(saved_settings_, *scene);
        saved_settings_ = left_after_saving(saved_settings_, *scene);
        just_saved_ = false;
    }
    watch(scene);
    std::set<fs::path> changed = watcher_.take_changed();
    const News news = changed.erase(document_.source().path) > 0 ? look_at_file() : News::none;
    if (changed.empty()) return news;
    document_.touch();
    return news == News::none ? News::dependency_changed : news;
}

void SceneFile::watch(const scene::Scene* scene) {
    const fs::path& image =
        scene == nullptr || !document_.settings.image.empty() ? document_.settings.image : scene->image;
    if (watched_revision_ == document_.revision() && watched_scene_ == scene && watched_image_ == image) return;
    watched_revision_ = document_.revision();
    watched_scene_ = scene;
    watched_image_ = image;

    std::set<fs::path> paths;
    if (!image.empty()) paths.insert(image);
    if (has_path()) {
        paths.insert(document_.source().path);
        add_quoted_includes(document_.source().path, document_.source().text, paths);
        for (const fs::path& data : reader::named_data_files(document_.source())) paths.insert(data);
    }
    if (scene != nullptr) {
        for (const scene::Header& header : scene->headers) paths.insert(header.path);
    }
    watcher_.watch(paths);
}

SceneFile::News SceneFile::look_at_file() {
    const fs::path& path = document_.source().path;
    if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
        theirs_.reset();
        return std::exchange(missing_, true) ? News::none : News::missing;
    }
    std::string text = read_file(path, scene::max_source_bytes);
    missing_ = false;
    theirs_.reset();
    if (text == saved_text_) return News::none;
    if (text == document_.source().text) {
        saved_text_ = std::move(text);
        return News::none;
    }
    theirs_ = std::move(text);
    if (text_modified()) return News::conflict;
    take_theirs();
    return News::reloaded;
}

void SceneFile::take_theirs() {
    keep_mine();
    document_.set_text(saved_text_);
}

void SceneFile::keep_mine() {
    if (theirs_) saved_text_ = *std::exchange(theirs_, std::nullopt);
    just_saved_ = false;
}

bool SceneFile::save(const fs::path& path, const scene::Scene* scene) {
    if (std::error_code ignored; has_path() && fs::equivalent(path, document_.source().path, ignored)) {
        look_at_file();
        if (in_conflict()) {
            throw Error(fmt::format("Not saved: another program has changed {}. Choose which version to keep first.",
                                    path.filename().string()));
        }
    }
    document_.show_alone({});
    document_.settings.recorded.reset();
    scene::Source source = document_.source();
    bool complete = true;
    try {
        // Reading may compile the text's types, and the window waits for it.
        const CompileScope compiles({.time = std::chrono::seconds(3)});
        // The text may be newer than the last build, and a value typed there wins over its slider.
        scene::Scene current = reader::read_scene(source, document_.settings);
        if (!document_.settings.image.empty()) current.source.path = path;  // The picture is named relative to it.
        Document adopted = document_;
        // The last build also knows what a trial run observed, which would look like an edit.
        if (scene == nullptr || scene->recorded || scene->source.text != source.text) adopted.adopt(current, scene);
        source.text = reader::saved_text(current, adopted.settings, adopted.view);
    } catch (const SceneError&) {
        if (source.is_formula) throw Error("Not saved: the formula has a mistake, so there is no CUDA to write yet.");
        complete = false;
    }
    check_reopens(path, source.text);
    clear_abandoned_files(path);
    write_file(path, source.text);

    saved_text_ = source.text;
    if (complete) saved_settings_ = document_.settings;
    just_saved_ = complete;
    missing_ = false;
    theirs_.reset();
    document_.edit({.name = path == source.path ? source.name : path.filename().string(),
                    .path = path,
                    .text = std::move(source.text)});
    watch(scene);
    return complete;
}

Draft SceneFile::draft() const {
    Draft draft{document_.source(), missing_ ? "" : saved_text_, document_.settings, {}, modified()};
    if (has_path()) draft.source.path = fs::absolute(draft.source.path).lexically_normal();
    if (!draft.settings.image.empty()) draft.settings.image = fs::absolute(draft.settings.image);
    View view = document_.view;
    view.range = document_.whole_range();
    if (has_view_) draft.view = differences(view);
    return draft;
}

void SceneFile::restore(const Draft& draft) {
    document_.open({.source = draft.source, .settings = draft.settings, .view = draft.view});
    start_afresh();
    saved_text_ = draft.saved_text;
    saved_settings_ = {};
    if (has_path()) look_at_file();
}

}  // namespace wf::studio

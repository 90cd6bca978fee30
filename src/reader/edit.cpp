#include "reader/edit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <optional>
#include <utility>

#include "core/text.hpp"
#include "reader/argument_directive.hpp"
#include "reader/arrays/buffer_directive.hpp"
#include "reader/constants.hpp"
#include "reader/field.hpp"
#include "reader/formula/formula.hpp"
#include "reader/formula/formula_file.hpp"
#include "reader/formula/sheet_edit.hpp"
#include "reader/read_scene.hpp"
#include "reader/sliders.hpp"
#include "scene/directives.hpp"

namespace wf::reader {
namespace {

/// Changes to a scene's text that leave its other bytes alone.
class Rewrite {
  public:
    /// Which of several directives of one name a setting is meant for; any of them, if the line is 0.
    struct Target {
        std::string_view name;
        int line = 0;
    };

    explicit Rewrite(const Scene& scene)
        : text_(scene.text), code_(scene.source, scene.text), directives_(find_directives(code_.comments())) {}

    const Code& code() const { return code_; }
    const std::vector<Directive>& directives() const { return directives_; }
    std::ptrdiff_t count(std::string_view name) const {
        return std::ranges::count(directives_, name, &Directive::name);
    }

    void set(Target target, std::string_view key, std::string_view value) {
        const Directive* home = nullptr;
        std::optional<DirectiveOption> present;
        for (const Directive& directive : directives_) {
            if (directive.name != target.name || (target.line > 0 && directive.comment.line != target.line)) continue;
            home = &directive;
            for (const DirectiveOption& option : directive.options()) {
                if (option.key == key) present = option;
            }
        }
        const std::string written = quoted_if_needed(value);
        if (present) {
            replace(present->written, written);
        } else if (home != nullptr) {
            const auto options = home->options();
            const std::string_view last = options.empty() ? home->name : options.back().written;
            insert(offset_of(last) + last.size(), fmt::format(" {}={}", key, written));
        } else {
            new_directives_[std::string(target.name)] += fmt::format(" {}={}", key, written);
        }
    }

    /// Where the directive that already has this key is, or else `fallback`.
    Target holder_of(std::string_view key, Target fallback) const {
        for (const Directive& directive : directives_) {
            if (directive.name != "launch" && directive.name != "options") continue;
            if (std::ranges::count(directive.options(), key, &DirectiveOption::key) == 0) continue;
            fallback = {directive.name, directive.comment.line};
            if (directive.name == "options") break;
        }
        return fallback;
    }

    void replace(std::size_t begin, std::size_t end, std::string text) {
        edits_.push_back({begin, end, std::move(text)});
    }
    /// `part` lies within one of the `directives`.
    void replace(std::string_view part, std::string text) {
        replace(offset_of(part), offset_of(part) + part.size(), std::move(text));
    }
    void insert(std::size_t at, std::string text) { replace(at, at, std::move(text)); }
    void add_line(std::string line) { new_lines_.push_back(std::move(line)); }

    std::string result() const {
        const char* newline = text_.find("\r\n") == std::string::npos ? "\n" : "\r\n";
        std::string added;
        for (const auto& [name, options] : new_directives_) added += fmt::format("// @{}{}{}", name, options, newline);
        for (const std::string& line : new_lines_) added += line + newline;
        std::vector<Replacement> edits = edits_;
        edits.push_back({end_of_heading(), end_of_heading(), added});
        return replaced(text_, std::move(edits));
    }

  private:
    std::size_t offset_of(std::string_view part) const {
        return static_cast<std::size_t>(part.data() - code_.files()[0].text.data());
    }

    /// The start of the line after the first run of comments.
    std::size_t end_of_heading() const {
        const std::string& text = code_.files()[0].text;
        std::size_t end = text_.starts_with("\uFEFF") ? 3 : 0;
        for (const Token& comment : code_.comments()) {
            const std::size_t line_end = text.find('\n', comment.end);
            if (comment.file != 0 || comment.begin < end || line_end == std::string::npos) break;
            const std::string_view before = std::string_view(text).substr(end, comment.begin - end);
            if (before.find_first_not_of(" \t") != std::string_view::npos) break;
            if (!trim(std::string_view(text).substr(comment.end, line_end - comment.end)).empty()) break;
            end = line_end + 1;
        }
        return end;
    }

    const std::string& text_;
    Code code_;
    std::vector<Directive> directives_;
    std::vector<Replacement> edits_;
    std::map<std::string, std::string> new_directives_;
    std::vector<std::string> new_lines_;
};

std::string literal_for(const Control& control, double component) {
    std::string text = to_string(control, {&component, 1});
    if (!is_real(control.type)) return text;
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return control.type == Scalar::f64 ? text : text + "f";
}

void write_sliders(Rewrite& rewrite, const SliderEdits& edits) {
    for (const Replacement& edit : edits.replacements) rewrite.replace(edit.begin, edit.end, edit.text);
    for (const std::string& line : edits.new_lines) rewrite.add_line(line);
}

void write_controls(Rewrite& rewrite, const Scene& scene, const Settings& settings) {
    write_sliders(rewrite, play_edits(rewrite.code(), scene, settings));
    for (const Control& control : scene.controls) {
        const Value value = value_of(control, settings);
        const bool confirms_guess = control.origin == Origin::guessed && settings.values.contains(control.name);
        if (!confirms_guess && to_string(control, value) == to_string(control, control.initial)) continue;
        if (control.places.empty()) rewrite.set({"set"}, control.name, to_string(control, value));
        for (std::size_t index = 0; index < control.places.size(); ++index) {
            const std::string literal = literal_for(control, value[index]);
            if (literal == literal_for(control, control.initial[index])) continue;
            rewrite.replace(control.places[index].begin, control.places[index].end, literal);
        }
    }
    for (const auto& [name, value] : settings.values) {
        if (is_worked_out(scene, name)) rewrite.set({"set"}, name, value);
    }
}

void write_constants(Rewrite& rewrite, const Scene& scene) {
    const ConstantChanges changes = find_constant_changes(rewrite.code(), scene.constants);
    for (const Replacement& edit : changes.edits) rewrite.replace(edit.begin, edit.end, edit.text);
    const auto& macros = rewrite.code().macros().all();
    for (const auto& [name, value] : changes.macros) {
        const auto macro = macros.find(name);
        if (macro == macros.end()) {
            rewrite.add_line(fmt::format("#define {} {}", name, value));
        } else if (const Tokens body(macro->second.body);
                   !body.empty() && body[0].file == 0 && !name.starts_with("__")) {
            rewrite.replace(body[0].begin, body.back().end, value);
        }
    }
}

void write_launch(Rewrite& rewrite, const Scene& scene, const Settings& settings, Saving saving) {
    const LaunchSpec& main = scene.launches[main_launch_index(scene)];
    const Rewrite::Target home = scene.own_launch ? Rewrite::Target{"options"} : Rewrite::Target{"launch", main.line};
    const auto set = [&](std::string_view key, std::string_view value) {
        rewrite.set(rewrite.holder_of(key, home), key, value);
    };
    const bool is_kernel = scene.kind == Kind::kernel;
    const bool states_launch = !scene.own_launch || saving == Saving::snapshot;
    if (settings.size && scene.takes_size()) {
        // Where the size is only the default, a photo's own would take its place.
        const bool photo_decides = scene.size_is_default && scene.uses_image;
        if (scene.size_origin <= Origin::observed || (states_launch && (photo_decides || *settings.size != scene.size)))
            set("size", to_string(*settings.size));
    }
    if (states_launch) {
        const std::string usual = main.dimensions == 2 ? to_string(default_block) : "";
        if (settings.block && to_string(*settings.block) != (main.block.empty() ? usual : main.block)) {
            rewrite.set(home, "block", to_string(*settings.block));
        }
        if (!settings.grid.empty() && settings.grid != main.grid) rewrite.set(home, "grid", settings.grid);
    }
    // Even the declared format, since a trial run may find another.
    if (is_kernel && scene.has_picture && settings.format) set("format", to_string(*settings.format));
    if (is_kernel && !settings.kernel.empty() && scene.kernels.size() > 1) {
        // Beside several launches, `@options` is what picks one of them.
        const bool several = rewrite.count("launch") > 1;
        rewrite.set(several ? Rewrite::Target{"options"} : rewrite.holder_of("kernel", home), "kernel",
                    settings.kernel);
    }
    if (scene.uses_image && !settings.image.empty()) {
        const auto image = std::filesystem::absolute(settings.image).lexically_normal();
        const bool beside = !scene.source.path.empty() && saving == Saving::file;
        set("image", (beside ? image.lexically_proximate(scene.source.path.parent_path()) : image).string());
    }
    const Rewrite::Target nowhere{};
    if (settings.fast_math && (*settings.fast_math || !rewrite.holder_of("fast-math", nowhere).name.empty())) {
        set("fast-math", fmt::to_string(*settings.fast_math));
    }
    if (!is_kernel && settings.pixels_per_thread &&
        (*settings.pixels_per_thread != 1 || !rewrite.holder_of("pixels-per-thread", nowhere).name.empty())) {
        set("pixels-per-thread", fmt::to_string(*settings.pixels_per_thread));
    }
}

/// What a file gave the buffer, as a list; nothing if that would be longer than `room`, or is not all finite.
std::optional<std::string> list_of(const BufferSpec& buffer, std::size_t room) {
    const std::vector<std::byte>& table = buffer.contents.table;
    const std::vector<NumberSlot> slots = number_slots(buffer.element);
    if (table.empty()) return std::nullopt;
    std::string list = "{";
    for (std::size_t start = 0; start < table.size(); start += buffer.element.bytes) {
        for (const auto& [scalar, offset] : slots) {
            const ExactNumber number = load_exactly(scalar, &table[start + offset]);
            if (!std::isfinite(number) || list.size() > room) return std::nullopt;
            list += !is_real(scalar)        ? fmt::format("{:.0f},", number)
                    : scalar == Scalar::f64 ? fmt::format("{},", static_cast<double>(number))
                                            : fmt::format("{},", static_cast<float>(number));
        }
    }
    list.back() = '}';
    return list;
}

/// A snapshot travels alone, so it holds its files' numbers where they fit, and otherwise says where the files are.
void write_data_files(Rewrite& rewrite, const Scene& scene) {
    std::size_t room = (max_source_bytes - std::min(scene.text.size(), max_source_bytes)) / 2;
    for (const Directive& directive : rewrite.directives()) {
        const auto file = file_option(directive, scene.source);
        const auto buffer = std::ranges::find_if(scene.buffers, [&](const BufferSpec& it) {
            return it.line == directive.comment.line && !it.contents.file.empty();
        });
        if (!file || buffer == scene.buffers.end()) continue;
        const auto list = list_of(*buffer, room);
        if (list && !file->has_shape)
            rewrite.replace(file->buffer, fmt::format("{}[{}]", file->buffer, fmt::join(buffer->shape, "][")));
        if (list) room -= std::min(room, list->size());
        rewrite.replace(file->option.written,
                        list ? *list : quoted_if_needed(std::filesystem::absolute(buffer->contents.file).string()));
    }
}

void write_arguments(Rewrite& rewrite, const Scene& scene, const Settings& settings) {
    ArgumentEdits edits = argument_edits(rewrite.directives(), scene, settings);
    for (auto& [part, text] : edits.replaced) rewrite.replace(part, std::move(text));
    for (std::string& line : edits.new_lines) rewrite.add_line(std::move(line));
}

void write_shuffle(Rewrite& rewrite, const Scene& scene, const Settings& settings) {
    const Shuffle shuffle = shuffle_of(scene, settings);
    if (shuffle == scene.shuffle) return;
    std::string_view seed;
    for (const Directive& directive : rewrite.directives())
        if (directive.name == "shuffle") seed = directive.uncommented();
    if (seed.empty()) return rewrite.add_line("// @shuffle " + to_string(shuffle));
    rewrite.replace(seed, to_string(shuffle));
}

void write_all(Rewrite& rewrite, const Scene& scene, const Settings& settings, const View& view, Saving saving) {
    write_controls(rewrite, scene, settings);
    write_constants(rewrite, scene);
    write_arguments(rewrite, scene, settings);
    if (saving == Saving::snapshot) write_data_files(rewrite, scene);
    write_launch(rewrite, scene, settings, saving);
    write_shuffle(rewrite, scene, settings);
    for (const ViewOption& option : differences(view, scene.view)) rewrite.set({"view"}, option.key, option.value);
}

/// Brings a formula's `@formula` lines in line with its code. A snapshot gains a last line for what is drawn alone.
std::string with_sheet_saved(std::string text, const Scene& scene, const Settings& settings, Saving saving) {
    if (scene.kind != Kind::formula) return text;
    const std::string sheet = sheet_with_values(scene.formula, scene.controls, settings);
    text = with_formula_directives(text, sheet);
    if (saving == Saving::file || settings.alone.empty()) return text;
    for (const SheetLine& line : translate_formula(sheet).lines) {
        if (line.name == settings.alone && !line.alone.empty()) return with_formula(text, sheet + "\n" + line.alone);
    }
    return text;
}

}  // namespace

std::string saved_text(const Scene& scene, const Settings& settings, const View& view, Saving saving) {
    Rewrite rewrite(scene);
    write_all(rewrite, scene, settings, view, saving);
    return with_sheet_saved(rewrite.result(), scene, settings, saving);
}

std::string with_range(const Scene& scene, const Control& control, Range range) {
    Rewrite rewrite(scene);
    write_sliders(rewrite, range_edits(rewrite.code(), scene, control, range));
    return rewrite.result();
}

std::string as_kernel(const Scene& scene, const Settings& settings, const View& view) {
    if (scene.kind == Kind::kernel) return saved_text(scene, settings, view);
    if (!settings.alone.empty()) {
        Settings whole = settings;
        whole.alone.clear();
        return as_kernel(read_scene(scene.source, whole), whole, view);
    }
    Rewrite rewrite(scene);
    // The new kernel paints one pixel a thread, in a flat block, and its floats go through the colour map.
    Settings plain = settings;
    plain.pixels_per_thread = 1;
    if (scene.pixels_per_thread > 1) plain.grid.clear();
    if (plain.block) plain.block = Dim3{plain.block->x, plain.block->y * plain.block->z};
    View shown = view;
    if (scene.has_heights) shown.range = view.range.value_or(Range{});
    write_all(rewrite, scene, plain, shown, Saving::file);
    if (scene.has_heights) rewrite.set({"launch"}, "format", to_string(PixelFormat{Scalar::f32, 1}));

    // The formula stays as a plain comment.
    const std::string text =
        with_replaced(with_sheet_saved(rewrite.result(), scene, plain, Saving::file), "// @formula", "//");
    const Outline outline(rewrite.code().tokens());
    const std::string kernel =
        (text.ends_with('\n') ? "\n" : "\n\n") + field_template("standalone", rewrite.code(), *find_field(outline));
    return text + with_line_ends_of(text, kernel);
}

}  // namespace wf::reader

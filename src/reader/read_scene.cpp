#include "reader/read_scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>

#include "core/text.hpp"
#include "reader/argument_directive.hpp"
#include "reader/arrays/buffers.hpp"
#include "reader/arrays/names.hpp"
#include "reader/callers.hpp"
#include "reader/constants.hpp"
#include "reader/context.hpp"
#include "reader/controls.hpp"
#include "reader/cuda/device_code.hpp"
#include "reader/cuda/host_names.hpp"
#include "reader/field.hpp"
#include "reader/formula/formula.hpp"
#include "reader/formula/formula_file.hpp"
#include "reader/formula/sheet_edit.hpp"
#include "reader/kernel/held_pointers.hpp"
#include "reader/reference/bind.hpp"
#include "reader/sliders.hpp"
#include "scene/directives.hpp"
#include "scene/unreadable_source.hpp"

namespace wf::reader {
namespace {

void read_options(const Reading& reading, const Settings& settings) {
    Scene& scene = reading.scene;
    const StatedDirectives& directives = reading.directives;
    scene.fast_math = settings.fast_math.value_or(directives.stated(&Settings::fast_math).value_or(false));
    if (const auto image = directives.stated(&Settings::image); !image.empty()) {
        scene.image = scene.source.path.parent_path() / image;
    }
    if (scene.kind == Kind::kernel) return;
    scene.pixels_per_thread =
        settings.pixels_per_thread.value_or(directives.stated(&Settings::pixels_per_thread).value_or(1));
    if (scene.pixels_per_thread < 1 || scene.pixels_per_thread > max_pixels_per_thread) {
        reading.code.fail({}, fmt::format("A thread may paint 1 to {} pixels.", max_pixels_per_thread), {},
                          SceneError::Kind::launch);
    }
}

/// A snapshot keeps in `@options` what the user had set over the file's own launch.
void apply_snapshot(const StatedLaunch& options, Scene& scene) {
    scene.notes = standing_notes(scene, options.settings);
    if (options.settings.size && scene.takes_size()) {
        scene.size = *options.settings.size;
        scene.size_origin = Origin::stated;
        scene.size_is_default = false;
    }
    for (LaunchSpec& launch : scene.launches) {
        if (!launch.adjustable) continue;
        if (!options.block.empty()) {
            launch.block = options.block;
            launch.block_origin = Origin::stated;
        }
        if (!options.settings.grid.empty()) {
            launch.grid = options.settings.grid;
            launch.grid_origin = Origin::stated;
        }
    }
}

void explain_dropped_names(const Outline& outline, const Items& kept, Scene& scene) {
    for (const Item& item : outline.items()) {
        if (kept.contains(&item) || item.on_device || item.is_constant || item.kind == Item::Kind::type) continue;
        for (const std::string_view name : item.names) {
            scene.undefined_hints[std::string(name)] =
                item.kind == Item::Kind::function
                    ? fmt::format("{} is a host function. Write __device__ before it to call it from a kernel.", name)
                    : fmt::format("{} is a host variable. Make it const or __constant__, or pass it as an argument.",
                                  name);
        }
    }
}

void write_device_code(const Reading& reading, const Items& kept, const ConstantChanges& changes) {
    Scene& scene = reading.scene;
    FileEdits edits{{0, changes.edits}};
    if (scene.kind == Kind::kernel) pass_held_pointers(reading, kept, edits);
    std::vector<std::string> texts = device_texts(reading.code, reading.outline, kept, edits);
    scene.device_code = std::move(texts[0]);
    if (scene.text.starts_with("\uFEFF")) scene.device_code.erase(0, 3);
    for (std::size_t index = 1; index < reading.code.own_files(); ++index) {
        const CodeFile& file = reading.code.files()[index];
        scene.headers.push_back({file.path, file.name, std::move(texts[index]), file.included_at});
    }
    scene.prelude += host_names_for(reading.outline, kept);
    for (const auto& [name, value] : changes.macros) scene.prelude += fmt::format("#define {} {}\n", name, value);
    explain_dropped_names(reading.outline, kept, scene);
    if (std::ranges::any_of(kept, [](const Item* item) { return item->tokens.mentions("curand_init"); })) {
        reading.found({}, "Another generator stands in for cuRAND's, so the random numbers are not the same.",
                      Note::About::header, "curand_kernel.h");
    }
    for (const MissingHeader& header : reading.code.missing_headers()) {
        scene.missing_headers.push_back(header.name);
        // If the device code needed it, the compiler's error will say so.
        reading.found({.line = header.line},
                      fmt::format("The header {} is {}, and is taken to be for the host.", header.name,
                                  header.too_large ? "larger than 1 MB" : "not there"),
                      Note::About::header, header.name);
    }
}

/// Does what a linker would: the sources with the missing device functions are read as headers at the end.
void include_device_libraries(std::optional<Code>& code, const Constants& defines, Scene& scene) {
    constexpr int most_rounds = 3;
    std::string text = scene.text;
    for (int round = 0; round < most_rounds; ++round) {
        const std::vector<std::filesystem::path> libraries = find_device_libraries(code.value(), defines);
        if (libraries.empty()) return;
        for (const std::filesystem::path& path : libraries) {
            text += fmt::format("\n#include \"{}\"", path.string());
            scene.notes.push_back({fmt::format("Device functions are taken from {}.", path.filename().string())});
        }
        code.emplace(scene.source, text, defines);
    }
}

OpenQuestions read_code(const Code& code, const Settings& settings, const ConstantChanges& changes,
                        const Observed& observed, Scene& scene) {
    const Outline outline(code.tokens(), code.own_files());
    StatedDirectives directives = read_directives(code, scene);
    apply_arguments(code, outline, scene.source, settings, directives);
    Values values(code, outline);
    values.types().constants = changes.variables;
    for (const auto& [name, value] : changes.variables) values.bound[name] = parse_expression(value);
    GivenValues given;
    const Reading reading{code, outline, values, directives, given, scene, observed};

    for (const Item* kernel : outline.kernels()) scene.kernels.push_back(kernel->full_name());
    const Item* field = scene.kernels.empty() ? find_field(outline) : nullptr;
    if (scene.kernels.empty() && field == nullptr) {
        if (const auto declared = std::ranges::find_if(outline.items(), &Item::is_kernel);
            declared != outline.items().end()) {
            code.fail(declared->name, fmt::format("The kernel {} is only declared here.", declared->name.text),
                      "Open the file that has its body.");
        }
        code.fail({.line = 1}, "There is nothing to paint with: no __global__ kernel, and no function called field.",
                  "Start from __device__ float field(float x, float y, float t) { return sinf(10 * x - t); }");
    }
    if (field != nullptr) {
        std::string formula = stated_formula(code.comments());
        scene.kind = scene.source.is_formula || is_saved_formula(code.tokens(), formula) ? Kind::formula : Kind::field;
        if (scene.kind == Kind::formula) scene.formula = std::move(formula);
    }
    read_options(reading, settings);

    OpenQuestions open;
    std::vector<const Item*> roots{field};
    if (field != nullptr) {
        check_buffers_exist(reading, {}, false);
        read_field(reading, *field, settings);
    } else if (settings.reference) {
        roots = read_kernels_as_reference(reading, settings);
    } else {
        roots = read_kernels(reading, settings, &open);
        check_arguments(reading);
    }
    apply_snapshot(directives.options, scene);
    // In a file written for us every mistake should show; in a whole program, only those that are in the way.
    for (const Item& item : outline.items()) {
        const bool other_kernel = item.is_kernel && (item.has_body || item.tokens.back() == ";");
        const bool suspect = item.on_device || !item.tokens.back().is_any({";", "}"});
        if (suspect && !scene.own_launch && !other_kernel && item.tokens[0].file == 0) roots.push_back(&item);
    }
    const Items kept = reached_from(outline, roots);
    read_variables(reading, kept);
    if (settings.reference && field == nullptr) {
        share_variables(reading, *settings.reference, kept);
    } else {
        resolve_names(reading);
    }
    read_slider_directives(code, scene);
    scene.has_device_variables = std::ranges::any_of(kept, [](const Item* item) {
        return item->kind == Item::Kind::variable && item->on_device && !item->is_constant &&
               !item->tokens.mentions("__constant__");
    });
    write_device_code(reading, kept, changes);
    return open;
}

}  // namespace

Scene read_scene(const Source& source, const Settings& settings) {
    OpenQuestions open;
    return read_scene(source, settings, {}, open);
}

Scene read_scene(const Source& source, const Settings& settings, const Observed& observed, OpenQuestions& open) {
    if (source.text.size() > max_source_bytes) {
        throw scene::UnreadableSource(
            {.file = source.name, .message = "The source is larger than 1 MB, which is the limit."});
    }
    Scene scene{.source = source, .text = source.is_formula ? formula_scene_text(source.text) : source.text};
    std::optional<Code> code(std::in_place, source, scene.text);
    const ConstantChanges changes =
        settings.constants.empty() ? ConstantChanges{} : find_constant_changes(*code, settings.constants);
    if (!changes.macros.empty()) code.emplace(source, scene.text, changes.macros);
    if (settings.search_folder) include_device_libraries(code, changes.macros, scene);
    scene.constants = changes.macros;
    scene.constants.insert(changes.variables.begin(), changes.variables.end());

    if (settings.search_folder) scene.callers = add_callers(*code, changes.macros);
    std::vector<std::filesystem::path> libraries;
    if (settings.search_folder && code->tokens().mentions("<<<")) libraries = add_host_libraries(*code, changes.macros);
    open = read_code(*code, settings, changes, observed, scene);
    for (const std::filesystem::path& caller : scene.callers)
        scene.notes.push_back(
            {fmt::format("The file has no main(), so its caller in {} is read too.", caller.filename().string())});
    for (const std::filesystem::path& library : libraries) {
        scene.callers.push_back(library);
        scene.notes.push_back({fmt::format("Host functions are read from {}.", library.filename().string())});
    }
    if (scene.kind == Kind::formula) {
        // A value that was changed in the file's code wins over the sheet's.
        scene.formula = sheet_with_values(scene.formula, scene.controls);
        const Formula formula = translate_formula(scene.formula);
        const SheetLine& drawn = *std::ranges::find(formula.lines, true, &SheetLine::drawn);
        if (source.is_formula) scene.title = split(scene.formula.substr(drawn.begin, drawn.end - drawn.begin), "\n")[0];
        for (const Diagnostic& note : formula.notes)
            scene.notes.push_back({note.message, 0, Origin::guessed, Note::About::formula});
    }
    scene.description = leading_description(code->files()[0].text);
    if (scene.title.empty()) scene.title = std::filesystem::path(source.name).stem().string();
    return scene;
}

}  // namespace wf::reader

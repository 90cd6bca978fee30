#include "web/slide.hpp"

#include "scene/recorded.hpp"
#include "web/own_folders.hpp"
#include "web/picture_parts.hpp"

namespace wf::web {

WF_TRANSFER(Member, path, scalar, components, offset)
WF_TRANSFER(ElementType, bytes, members)
WF_TRANSFER(Texture, is_surface, scalar, channels, dimensions, size, pitch, edges, border, filters, normalised,
            fractions, texels)
WF_TRANSFER(BufferPlace, address, reach, texture)
WF_TRANSFER(Array, name, element, shape, strides, shape_origin, output, pixels, format_origin, placement)
WF_TRANSFER(Shuffle, seed)
WF_TRANSFER(Goal, statistic, at_most, limit, line)
WF_TRANSFER(DebugCode, ptx, symbols)
WF_TRANSFER(SourceText, name, kind, text)
WF_TRANSFER(LaunchShape, grid, block, shared_bytes)
WF_TRANSFER(LaunchArgument, name, array, pointee_bytes, value, whole_number, meaning)
WF_TRANSFER(KernelLaunch, kernel, symbol, shape, arguments, line, kernel_line, sampled_blocks)

WF_TRANSFER(scene::Source, name, path, text, is_formula)
WF_TRANSFER(scene::TextSpan, begin, end)
WF_TRANSFER(scene::Play, seconds, start)
WF_TRANSFER(scene::Control, name, type, initial, range, colour, point, help, line, origin, places, play)
WF_TRANSFER(scene::Note, text, line, origin, about, name)
WF_TRANSFER(scene::ControlSlot, control, offset)
WF_TRANSFER(scene::Binding, name, role, bytes, scalar, buffer, expression, slots, members, offset, carried, origin,
            type, declared, written)
WF_TRANSFER(scene::Carry, to, from)
WF_TRANSFER(scene::ListItem, number, braces, items)
WF_TRANSFER(scene::WholeRange, low, high)
WF_TRANSFER(scene::Contents, kind, seed, drawn_from, list, table, file, file_shape)
WF_TRANSFER(scene::BufferSpec, name, array_name, use, element, shape, shape_origin, contents, output, written,
            read_only, format, format_origin, planar, texture, line)
WF_TRANSFER(scene::LaunchSpec, kernel, kernel_line, line, block, grid, shared, block_origin, grid_origin, dimensions,
            adjustable, covered, arguments)
WF_TRANSFER(scene::ConstantVariable, name, initial, value)
WF_TRANSFER(scene::Header, path, name, device_code, line)
WF_TRANSFER(scene::StatedArgument, role, format, shape, contents)
WF_TRANSFER(scene::Settings, size, block, grid, pixels_per_thread, fast_math, kernel, alone, format, image, values,
            constants, arguments, reference, recorded, search_folder, plays, shuffle)
WF_TRANSFER(scene::Scene, source, kind, text, formula, title, description, controls, goals, view, period, has_picture,
            uses_time, uses_mouse, uses_image, in_place, stateful, has_device_variables, has_heights, own_launch,
            sizing, kernels, notes, headers, missing_headers, callers, size, size_origin, size_is_default, format,
            format_origin, column_major, vertex_height, planar, floats_to_255, picture_start, image, shuffle,
            pixels_per_thread, fast_math, constants, recorded, launches, buffers, first_output, named_constants,
            carries, variables, prelude, undefined_hints, device_code, generated)
WF_TRANSFER(play::Moment, time, mouse)

// A reference is only for grading, and a run goes in once, after the scene.
inline void transfer(Archive& /*archive*/, std::shared_ptr<const scene::Scene>& /*reference*/) {}
inline void transfer(Archive& /*archive*/, std::shared_ptr<const scene::Recorded>& /*recorded*/) {}

inline void transfer(Archive& archive, InitialArray& array) {
    archive(static_cast<Array&>(array), array.contents, array.numbers_behind, array.unset, array.padding);
}

inline void transfer(Archive& archive, LaunchSequence& sequence) {
    auto& [name, sources, warnings, ptx, debug_code, variables, constants, arrays, launches, shuffle] = sequence;
    DebugCode code = archive.reads() ? DebugCode() : debug_code();
    archive(name, sources, ptx, code, variables, constants, arrays, launches, shuffle);
    if (archive.reads())
        debug_code = [code = std::make_shared<DebugCode>(std::move(code))]() -> const DebugCode& { return *code; };
}

namespace {

using ArrayBytes = std::vector<std::vector<std::byte>>;

void write_run(Archive& archive, const scene::Recorded& run) {
    ArrayBytes contents;
    for (std::size_t array = 0; array < run.arrays.size(); ++array) contents.push_back(run.contents(array, {}));
    archive.write(run.title, *run.sequence, run.arrays, contents, run.view);
}

std::shared_ptr<const scene::Recorded> read_run(Archive& archive) {
    auto run = std::make_shared<scene::Recorded>();
    auto sequence = std::make_shared<LaunchSequence>();
    ArrayBytes contents;
    archive(run->title, *sequence, run->arrays, contents, run->view);
    run->sequence = std::move(sequence);
    run->contents = [contents = std::move(contents)](std::size_t array, Time /*any*/) { return contents.at(array); };
    return run;
}

}  // namespace

std::vector<std::byte> pack(const Slide& slide) {
    const auto& [program, settings, view, moment] = slide.opening;
    const OwnFolders folders(*program, settings);
    Archive archive([&](std::string text) { return folders.removed_from(std::move(text)); });
    const scene::Recorded* const run = program->scene.recorded.get();
    archive.write(program->scene, program->ptx, program->entries, program->variables,
                  run != nullptr ? DebugCode() : program->debug_code(), settings, view, moment, slide.input,
                  run != nullptr);
    if (run != nullptr) write_run(archive, *run);
    return archive.take_bytes();
}

Slide unpack(std::span<const std::byte> bytes) {
    Archive archive(bytes);
    const auto program = std::make_shared<compile::Program>();
    Slide slide{{program}};
    play::FrameRequest& opening = slide.opening;
    DebugCode code;
    bool has_run = false;
    archive(program->scene, program->ptx, program->entries, program->variables, code, opening.settings, opening.view,
            opening.moment, slide.input, has_run);
    if (has_run) program->scene.recorded = opening.settings.recorded = read_run(archive);
    program->settings = opening.settings;
    program->make_debug_code = [code = std::move(code)](const compile::Program& /*any*/) { return code; };
    return slide;
}

}  // namespace wf::web

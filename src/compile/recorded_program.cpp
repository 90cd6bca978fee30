#include "compile/recorded_program.hpp"

#include "scene/recorded.hpp"

namespace wf::compile {
namespace {

constexpr const char* idle_ptx = ".version 8.0\n.target sm_50\n.address_size 64\n.visible .entry idle() { ret; }\n";

scene::LaunchSpec spec_of(const scene::Recorded& recorded) {
    const KernelLaunch launch =
        recorded.sequence ? recorded.sequence->launches.front() : KernelLaunch{.kernel = "film"};
    return {.kernel = launch.kernel,
            .kernel_line = launch.kernel_line,
            .line = launch.line,
            .block = to_string(launch.shape.block),
            .grid = to_string(launch.shape.grid),
            .block_origin = Origin::observed,
            .grid_origin = Origin::observed,
            .dimensions = launch.shape.grid.y * launch.shape.block.y > 1 ? 2 : 1};
}

}  // namespace

std::shared_ptr<Program> recorded_program(const scene::Source& source, const scene::Settings& settings) {
    const scene::Recorded& recorded = *settings.recorded;
    auto program = std::make_shared<Program>();
    program->settings = settings;
    program->ptx = idle_ptx;
    program->cuda = source.text;
    scene::Scene& scene = program->scene;
    scene.source = source;
    scene.text = scene.device_code = source.text;
    scene.title = recorded.title;
    scene.view = recorded.view;
    scene.has_picture = false;
    scene.uses_time = !recorded.sequence;
    scene.own_launch = true;
    scene.sizing = scene::Sizing::fixed;
    scene.recorded = settings.recorded;
    scene.launches = {spec_of(recorded)};
    for (const Array& array : recorded.arrays) {
        scene::BufferSpec& buffer = scene.buffers.emplace_back();
        buffer.name = buffer.array_name = array.name;
        buffer.element = array.element;
        for (const std::size_t extent : array.shape) buffer.shape.push_back(std::to_string(extent));
        buffer.shape_origin = array.shape_origin;
        buffer.output = array.output;
    }
    return program;
}

}  // namespace wf::compile

#include "compile/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compile/explain.hpp"
#include "compile/recorded_program.hpp"
#include "ptx/guard.hpp"
#include "reader/cuda/hidden_backslash.hpp"
#include "reader/read_scene.hpp"
#include "trial/trial.hpp"

namespace wf::compile {
namespace {

nvrtc::Unit unit_of(const scene::Scene& scene) {
    nvrtc::Unit unit;
    if (!scene.prelude.empty())
        unit.text = fmt::format("#line 1 \"host_names.cuh\"\n{}#line 1 \"{}\"\n", scene.prelude, nvrtc::user_file);
    unit.text += scene.device_code;
    if (!scene.generated.empty()) unit.text += fmt::format("\n\n#line 1 \"{}\"\n{}", generated_file, scene.generated);
    for (const scene::Header& header : scene.headers) unit.headers[header.name] = header.device_code;
    for (const scene::LaunchSpec& launch : scene.launches) unit.names.push_back(launch.kernel);
    for (const scene::ConstantVariable& variable : scene.variables) unit.names.push_back("&" + variable.name);
    return unit;
}

nvrtc::Compiled compile_scene(const scene::Scene& scene, const nvrtc::Options& options) {
    try {
        return nvrtc::compile_unit(unit_of(scene), options);
    } catch (const nvrtc::CompileStopped& stopped) {
        throw stopped.in_file(scene.source.name);
    } catch (const SceneError& error) {
        throw_explained(error, scene);
    }
}

/// Any that the reader let pass hide host code, which the launch may have needed.
void warn_of_hidden_backslashes(const scene::Scene& scene, std::vector<Diagnostic>& warnings) {
    Lexer lexer(scene.text);
    for (Token token = lexer.next(); token.kind != Token::Kind::none; token = lexer.next()) {
        if (!reader::hides_code(token)) continue;
        Diagnostic& warning = warnings.emplace_back(reader::hidden_backslash_diagnostic());
        warning.severity = Severity::warning;
        warning.file = scene.source.name;
        warning.line = token.line;
    }
}

/// A parameter whose type compiles, yet has a layout that we cannot work out, cannot be given a value.
void check_parameters(const scene::Scene& scene) {
    for (const scene::LaunchSpec& launch : scene.launches) {
        for (const scene::Binding& argument : launch.arguments) {
            if (argument.is_pointer() || argument.bytes > 0) continue;
            throw SceneError(
                SceneError::Kind::unsupported,
                {{.file = scene.source.name,
                  .line = launch.kernel_line,
                  .message = fmt::format("The parameter '{}' has a type that cannot be given a value.", argument.name),
                  .fix = "Use numbers, CUDA's vector types, or a plain struct of them."}});
        }
    }
}

/// The source cannot tell an input from an output where it works through another pointer, such as one to a row.
std::map<std::string, std::set<std::string>> unwritten_pointers(const scene::Scene& scene,
                                                                const nvrtc::Compiled& compiled) {
    std::map<std::string, std::set<std::string>> found;
    std::optional<ptx::Module> module;
    for (std::size_t index = 0; index < scene.launches.size(); ++index) {
        const scene::LaunchSpec& launch = scene.launches[index];
        const auto written = std::ranges::count(launch.arguments, true, &scene::Binding::written);
        if (written < 2 || scene.kind != scene::Kind::kernel) continue;
        if (!module) module = ptx::parse(compiled.ptx);
        const ptx::Function* kernel = module->find_function(compiled.names[index]);
        if (kernel == nullptr || kernel->parameter_count != launch.arguments.size()) continue;
        const std::vector<bool> unwritten = ptx::unwritten_parameters(*module, *kernel);
        std::set<std::string> names;
        for (std::size_t at = 0; at < unwritten.size(); ++at) {
            if (unwritten[at] && launch.arguments[at].written) names.insert(launch.arguments[at].name);
        }
        // A kernel that is yet to be written has its output all the same.
        if (!names.empty() && std::ssize(names) < written)
            found[launch.kernel.substr(0, launch.kernel.find('<'))] = std::move(names);
    }
    return found;
}

DebugCode compile_for_debugging(const Program& program) {
    nvrtc::Options debugging = program.options;
    debugging.debug = true;
    // Newer architectures go through another compiler, whose code the probes cannot read.
    debugging.architecture = nvrtc::Options().architecture;
    nvrtc::Compiled compiled = compile_scene(program.scene, debugging);
    DebugCode code{.ptx = std::move(compiled.ptx)};
    auto own = compiled.names.begin();
    for (const std::vector<std::string>* symbols : {&program.entries, &program.variables})
        for (const std::string& symbol : *symbols) code.symbols[symbol] = *own++;
    return code;
}

}  // namespace

MissingConstants::MissingConstants(std::vector<Diagnostic> diagnostics, std::vector<MissingConstant> constants)
    : SceneError(Kind::compile, std::move(diagnostics)), constants_(std::move(constants)) {}

std::shared_ptr<const Program> build(const scene::Source& source, const scene::Settings& settings,
                                     const nvrtc::Options& options) {
    auto program = settings.recorded ? recorded_program(source, settings) : std::make_shared<Program>();
    program->make_debug_code = compile_for_debugging;
    if (settings.recorded) return program;
    scene::OpenQuestions open;
    const scene::Scene& scene = program->scene = reader::read_scene(source, settings, {}, open);
    program->settings = settings;
    program->options = options;
    program->options.fast_math = options.fast_math || scene.fast_math;

    nvrtc::Compiled compiled = compile_scene(scene, program->options);
    std::map<std::string, std::set<std::string>> unwritten;
    if (!settings.reference) unwritten = unwritten_pointers(scene, compiled);
    const auto reread = [&](scene::Observed observed, scene::OpenQuestions& still_open) {
        observed.unwritten = unwritten;
        return reader::read_scene(source, settings, observed, still_open);
    };
    if (!unwritten.empty()) {
        const nvrtc::Unit before = unit_of(scene);
        program->scene = reread({}, open);
        // With other outputs, other launches may be needed.
        const nvrtc::Unit after = unit_of(scene);
        if (after.text != before.text || after.names != before.names) compiled = compile_scene(scene, program->options);
    }
    check_parameters(scene);
    const auto first_variable = compiled.names.begin() + std::ssize(scene.launches);
    program->entries.assign(compiled.names.begin(), first_variable);
    program->variables.assign(first_variable, compiled.names.end());
    program->ptx = std::move(compiled.ptx);
    trial::settle(program->scene, open, {program->ptx, program->entries, program->variables}, reread);
    program->warnings = in_users_terms(std::move(compiled.warnings), scene);
    warn_of_hidden_backslashes(scene, program->warnings);
    program->cuda = scene.prelude + scene.device_code + (scene.generated.empty() ? "" : "\n" + scene.generated);
    return program;
}

bool needs_rebuild(const Program& program, const scene::Settings& settings) {
    const scene::Settings& built = program.settings;
    const scene::Scene& scene = program.scene;
    // Setting an option to what is compiled in changes nothing; unsetting it hands the choice back to the file.
    const auto differs = [](const auto& wanted, const auto& before, const auto& compiled) {
        return wanted ? *wanted != compiled : before.has_value();
    };
    const auto constants = [&](scene::Settings all) {
        for (const scene::Control& control : scene.controls) all.constants.erase(control.name);
        return all.constants;
    };
    return settings.recorded != built.recorded || settings.kernel != built.kernel ||
           settings.arguments != built.arguments || settings.alone != built.alone ||
           differs(settings.fast_math, built.fast_math, scene.fast_math) ||
           (scene.kind != scene::Kind::kernel &&
            differs(settings.pixels_per_thread, built.pixels_per_thread, scene.pixels_per_thread)) ||
           constants(settings) != constants(built);
}

}  // namespace wf::compile

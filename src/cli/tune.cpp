#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/commands.hpp"
#include "cli/scene_options.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "lab/occupancy.hpp"
#include "lab/sweep.hpp"
#include "studio/run_target.hpp"

namespace wf::cli {
namespace {

struct TuneArguments {
    SceneOptions scene;
    std::optional<lab::Card> card;
    bool guards = false;
    bool json = false;
    bool csv = false;
};

struct Tuning {
    lab::Card card;
    bool calculated = false;  ///< Nothing is timed, as for a card that is not here.
    LaunchShape shape;
    lab::Resources resources;
    std::optional<lab::Speed> speed;
    std::optional<lab::Sweep> sweep;

    lab::Occupancy occupancy_with(Dim3 block) const {
        return lab::occupancy(card, resources, {.block = block, .shared_bytes = shape.shared_bytes});
    }
};

constexpr auto block_sizes = std::to_array<std::uint32_t>({32, 64, 128, 256, 512, 1024});

std::string launch_options(const lab::SweepEntry& trial, const scene::Scene& scene) {
    const bool generated = scene.kind != scene::Kind::kernel;
    return fmt::format("--block {}{}", to_string(trial.block),
                       generated ? fmt::format(" --pixels-per-thread {}", trial.pixels_per_thread) : "");
}

void print_occupancy(const Tuning& tuning) {
    const lab::Occupancy own = tuning.occupancy_with(tuning.shape.block);
    fmt::print("Resources  {} registers and {} bytes of local memory a thread, {} bytes of shared memory a block\n",
               tuning.resources.registers, tuning.resources.local_bytes,
               tuning.resources.shared_bytes + tuning.shape.shared_bytes);
    fmt::print("Occupancy  {:.0f}% with blocks of {}: {} of {} warps, limited by {}\n", 100 * own.fraction(),
               to_string(tuning.shape.block), own.warps, own.max_warps, own.limited_by());
    if (tuning.sweep) return;
    fmt::print("\n  threads  occupancy  limited by\n");
    for (const std::uint32_t threads : block_sizes) {
        const lab::Occupancy other = tuning.occupancy_with({threads});
        fmt::print("  {:>7}  {:>8.0f}%  {}\n", threads, 100 * other.fraction(), other.limited_by());
    }
}

void print_speed(const lab::Speed& speed) {
    const bool arrays = speed.layout.of_array;
    fmt::print("Kernel     {:.1f} us ({:.1f} to {:.1f}) {} {} guards: {:.1f} G{}/s, {:.0f} GB/s\n",
               speed.kernel.median * 1e6, speed.kernel.low * 1e6, speed.kernel.high * 1e6,
               arrays ? "for " + counted(speed.elements, "element") : "at " + to_string(speed.layout.size),
               speed.guards ? "with" : "without", speed.elements_per_second() / 1e9, arrays ? "element" : "pixel",
               speed.bytes_per_second(speed.kernel) / 1e9);
    fmt::print("Floor      {:.1f} us to store the same bytes: {:.0f} GB/s\n", speed.floor.median * 1e6,
               speed.bytes_per_second(speed.floor) / 1e9);
}

void print_sweep(const lab::Sweep& sweep, const scene::Scene& scene) {
    std::map<std::array<std::uint32_t, 3>, std::map<int, const lab::SweepEntry*>> rows;
    std::set<int> columns;
    for (const lab::SweepEntry& trial : sweep.trials) {
        rows[{static_cast<std::uint32_t>(trial.block.count()), trial.block.x, trial.block.y}][trial.pixels_per_thread] =
            &trial;
        columns.insert(trial.pixels_per_thread);
    }
    fmt::print("\nMicroseconds, by block{}\n{:>9}", columns.size() > 1 ? " and pixels a thread" : "", "");
    for (const int pixels : columns) fmt::print("{:>9} ", columns.size() > 1 ? std::to_string(pixels) : "");
    for (const auto& [order, cells] : rows) {
        fmt::print("\n{:>9}", to_string(cells.begin()->second->block));
        for (const int pixels : columns) {
            const lab::SweepEntry* trial = cells.contains(pixels) ? cells.at(pixels) : nullptr;
            const char mark = trial == &sweep.best() ? '*' : trial && !trial->problem.empty() ? '!' : ' ';
            fmt::print("{:>9}{}", trial && trial->timing ? fmt::format("{:.1f}", trial->timing->median * 1e6) : "-",
                       mark);
        }
    }
    fmt::print("\n\n");
    for (const lab::SweepEntry& trial : sweep.trials) {
        if (!trial.problem.empty()) fmt::print("! {}: {}\n", launch_options(trial, scene), trial.problem);
    }
    const double best = sweep.best().timing->median;
    fmt::print("* Fastest with the same {}: {} ({:.1f} us, {:.2f}x as fast as now)\n",
               scene.has_picture ? "picture" : "result", launch_options(sweep.best(), scene), best * 1e6,
               sweep.own().timing->median / best);
}

nlohmann::ordered_json tuning_json(const Tuning& tuning) {
    using Json = nlohmann::ordered_json;
    const auto timing_json = [](const lab::Timing& timing) {
        return Json{{"median_us", timing.median * 1e6}, {"low_us", timing.low * 1e6}, {"high_us", timing.high * 1e6}};
    };
    const auto trial_json = [&](const lab::SweepEntry& trial) {
        return Json{{"block", {trial.block.x, trial.block.y, trial.block.z}},
                    {"pixels_per_thread", trial.pixels_per_thread},
                    {"time", trial.timing ? timing_json(*trial.timing) : Json()},
                    {"same_picture", trial.problem.empty()},
                    {"problem", trial.problem}};
    };
    const lab::Occupancy own = tuning.occupancy_with(tuning.shape.block);
    Json json{{"card", tuning.card.name},
              {"calculated", tuning.calculated},
              {"registers", tuning.resources.registers},
              {"shared_bytes", tuning.resources.shared_bytes + tuning.shape.shared_bytes},
              {"local_bytes", tuning.resources.local_bytes},
              {"occupancy",
               {{"blocks", own.blocks},
                {"warps", own.warps},
                {"max_warps", own.max_warps},
                {"limited_by", own.limited_by()}}}};
    if (!tuning.sweep) return json;
    json["size"] = {tuning.sweep->size.width, tuning.sweep->size.height};
    json["guards"] = tuning.sweep->guards;
    json["kernel"] = timing_json(tuning.speed->kernel);
    json["store_floor"] = timing_json(tuning.speed->floor);
    json["best"] = trial_json(tuning.sweep->best());
    for (const lab::SweepEntry& trial : tuning.sweep->trials) json["sweep"].push_back(trial_json(trial));
    return json;
}

Exit run_tune(const TuneArguments& arguments) {
    const SceneOptions& options = arguments.scene;
    if (arguments.card && options.backend == Backend::gpu) throw UsageError("--card calculates, so it takes no GPU.");
    if (arguments.csv && (arguments.card || options.backend == Backend::sim))
        throw UsageError("--csv lists times, which are measured only on a GPU. Use --json for what is calculated.");
    if (options.settings.shuffle.value_or(Shuffle{}))
        throw UsageError("tune is about a GPU, whose order cannot be chosen. Leave out --shuffle.");
    studio::Opening opening = options.opening();
    opening.settings.shuffle = Shuffle{};
    const scene::Source& source = opening.source;
    const studio::RunTarget target = studio::choose_target(arguments.card ? Backend::sim : options.backend);
    const auto program =
        compile::build(source, opening.settings, {.architecture = target.make_executor()->ptx_architecture()});
    scene::check_settings(program->scene, opening.settings);
    const scene::Plan plan = scene::make_plan(program->scene, opening.settings);

    // With no result to compare, nothing shows that another block does the same work.
    const bool timed = target.device && (program->scene.has_picture || !program->scene.buffers.empty());
    const std::string untimed = target.device && !timed ? "The scene has no array." : target.reason;

    Tuning tuning{
        .card = target.device ? lab::card_of(*target.device) : arguments.card.value_or(lab::known_cards().front()),
        .calculated = !timed,
        .shape = plan.main_launch().shape};
    tuning.resources = lab::resources_of(program->ptx, lab::main_entry(*program, plan), tuning.card.architecture);
    if (timed) {
        const View view = options.view_over(program->scene.view);
        const play::FrameRequest request{
            program, opening.settings, view, {view.time.value_or(opening.time), opening.mouse}};
        // First, since it refuses a kernel that faults before that is ever run without guards.
        tuning.sweep = lab::sweep(target.device, arguments.guards, request, lab::SweepPlan::usual(program->scene));
        tuning.speed = lab::measure_speed(target.device, arguments.guards, request);
    } else if (arguments.csv) {
        throw Error(fmt::format("--csv lists times, which need {}. {}", target.device ? "a result" : "a GPU", untimed));
    }

    if (arguments.csv) {
        fmt::print("{}", lab::to_csv(*tuning.sweep));
    } else if (arguments.json) {
        fmt::print("{}\n", json_text(tuning_json(tuning)));
    } else {
        fmt::print("{}, {} {}\n", source.name, tuning.calculated ? "calculated for the" : "measured on the",
                   tuning.card.name);
        if (tuning.speed) print_speed(*tuning.speed);
        print_occupancy(tuning);
        if (tuning.sweep) print_sweep(*tuning.sweep, program->scene);
    }
    if (!untimed.empty()) fmt::print(stderr, "Nothing was timed. {}\n", untimed);
    return Exit::done;
}

}  // namespace

Action tune_command(CLI::App& command) {
    const auto arguments = std::make_shared<TuneArguments>();
    declare_option(command, "--card", "NAME", "Time nothing, and calculate for this card: \"RTX 3060\", T4, 8.6",
                   [arguments](const std::string& name) { arguments->card = lab::known_card(name); });
    command.add_flag("--guards", arguments->guards, "Time the kernel with its guards, as the window runs it");
    CLI::Option* json = command.add_flag("--json", arguments->json, "Print JSON")->option_text(" ");
    command.add_flag("--csv", arguments->csv, "Print the sweep as CSV")->excludes(json)->option_text(" ");
    declare_scene_options(command, arguments->scene);
    declare_drawing_options(command, arguments->scene, Draws::no);
    return [arguments] { return run_tune(*arguments); };
}

}  // namespace wf::cli

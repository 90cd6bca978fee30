#include "check/check.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include <mutex>
#include "check/deadline.hpp"
#include "check/grading/grading.hpp"
#include "check/grading/roster.hpp"
#include "check/report_text.hpp"
#include "cli/commands.hpp"
#include "cli/in_order.hpp"
#include "cli/interrupts.hpp"
#include "cli/program_options.hpp"
#include "cli/scene_options.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "inspect/explain/failures.hpp"
#include "runner/grading/grader.hpp"

namespace wf::cli {
namespace {

/// One file must not hold up a class. Without `--against`, a check takes as long as it needs.
constexpr std::chrono::milliseconds grading_time_limit = std::chrono::seconds(30);

struct CheckRequest {
    SceneOptions scene;
    ProgramOptions program;
    bool sandbox = true;
    std::filesystem::path input;
    bool json = false;
    bool csv = false;
    std::string against;
    std::optional<check::Tolerance> tolerance;
    std::optional<std::chrono::milliseconds> time_limit;
};

struct Checked {
    inspect::Report report;
    std::string assumptions;
};

/// Among several scenes a `--set` may be meant for only some, but one that fits none of them is a typing error.
class Assignments {
  public:
    explicit Assignments(const scene::Settings& settings) {
        for (const auto& [name, value] : settings.values) unused_.push_back({{.values = {{name, value}}}});
    }

    void offer_to(const scene::Scene& scene) {
        std::erase_if(unused_, [&](Unused& unused) {
            try {
                scene::check_settings(scene, unused.alone);
                return true;
            } catch (const UsageError& refusal) {
                if (unused.refusal.empty()) unused.refusal = refusal.what();
                return false;
            }
        });
    }

    void require_used() const {
        if (!unused_.empty() && !unused_.front().refusal.empty()) throw UsageError("--set: " + unused_.front().refusal);
    }

  private:
    struct Unused {
        scene::Settings alone;
        std::string refusal;  ///< By the first scene that was read.
    };

    std::vector<Unused> unused_;
};

/// A mistake in what the whole class is held to must stop the command, rather than fail everyone.
std::shared_ptr<const check::Solution> prepare_solution(const CheckRequest& request,
                                                        const std::vector<check::Submission>& submissions,
                                                        check::CheckOptions options) {
    // A short limit is for the class's endless loops, and should not refuse the teacher's own work.
    const check::Deadline deadline({}, std::max(options.time_limit.value(), grading_time_limit));
    options.stop = deadline.token();
    options.moment.time = request.scene.time.value_or(Time());
    options.view = request.scene.view;
    scene::Settings settings = request.scene.settings;
    if (lowercase(request.against).ends_with(".png")) {
        options.reference = read_image(request.against);
        return std::make_shared<const check::Solution>(settings, options);
    }
    const scene::Source source = scene::load_source(request.against);
    options.reference = source;
    settings.search_folder = std::ranges::none_of(submissions, [&](const check::Submission& it) {
        std::error_code missing;
        return std::filesystem::equivalent(std::filesystem::absolute(it.name).parent_path(), source.path.parent_path(),
                                           missing);
    });
    try {
        auto solution = std::make_shared<const check::Solution>(settings, options);
        for (const std::string& note : solution->seeded()) fmt::print(stderr, "{}: note: {}\n", source.name, note);
        const inspect::Report report = check::check_solution(*solution, options);
        if (const inspect::Finding* gaps = report.find(inspect::Kind::unwritten))
            fmt::print(stderr, "{}: note: The reference leaves {} unwritten, so the others may too.\n", source.name,
                       check::count_text(*gaps));
        return solution;
    } catch (const Cancelled&) {
        throw check::BrokenReference(source.name, "It takes longer than the time limit. Raise --time-limit.");
    }
}

/// `30 scenes: 24 pass, 5 fail, 1 ungraded`
std::string tally_text(const std::vector<inspect::Verdict>& verdicts) {
    using enum inspect::Verdict;
    std::string text = counted(verdicts.size(), "scene") + ":";
    for (const inspect::Verdict verdict : {pass, fail, ungraded}) {
        const auto count = std::ranges::count(verdicts, verdict);
        if (count > 0) text += fmt::format("{} {} {}", text.ends_with(':') ? "" : ",", count, to_string(verdict));
    }
    return text;
}

inspect::Report check_opened(const SceneOptions& asked, const std::string& name, check::Graded graded,
                             check::CheckOptions options) {
    studio::Opening opening;
    try {
        opening = asked.opening();
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        // Nothing is known to be wrong with work that cannot be read.
        const auto kind = graded == check::Graded::yes ? inspect::Kind::unsupported : inspect::Kind::compile;
        return {.findings = inspect::findings_of(error, kind, name)};
    }
    options.moment = {opening.time, opening.mouse};
    options.view = opening.view;
    return check::check_scene(opening.source, opening.settings, options);
}

/// Whatever becomes of it, it gets a report, so that it never stops the rest.
inspect::Report check_one(const check::Submission& submission, SceneOptions asked, check::Graded graded,
                          const check::CheckOptions& options) {
    inspect::Report report;
    if (!asked.scenes.empty()) asked.scenes = {submission.name};
    // The sources beside a file that is one of many may be other students'.
    asked.settings.search_folder = !submission.own_folder().empty();
    try {
        if (!submission.problem.empty()) throw Error(submission.problem);
        report = check_opened(asked, submission.name, graded, options);
    } catch (const UsageError&) {
        throw;
    } catch (const std::exception& error) {
        report.findings = {{.kind = inspect::Kind::unsupported, .message = error.what()}};
    }
    // Every learner's file may have the same name, each in a folder of their own.
    report.scene = submission.name;
    return report;
}

runner::Grader make_grader(const CheckRequest& request, const std::stop_token& stop) {
    try {
        if (request.sandbox) runner::require_sandbox();
    } catch (const Error& error) {
        runner::find_toolchain();  // If that is what is missing, it says so.
        throw Error(
            fmt::format("Submissions are run in a sandbox, and none can be made here. {}\nWith --no-sandbox they "
                        "run without one, and can then do whatever you can.",
                        error.what()));
    }
    return {request.against,
            {request.sandbox ? runner::Confinement::sandbox : runner::Confinement::limits, request.program.nvcc,
             ProgramOptions::arguments(), request.input.empty() ? "" : read_file(request.input, 64 << 20),
             request.time_limit.value_or(grading_time_limit), request.tolerance},
            stop};
}

/// The user's own program, which needs no sandbox.
runner::ProgramReport run_own(const CheckRequest& request, const runner::ProgramEntry& entry,
                              const std::stop_token& stop) {
    const check::Deadline deadline(stop, request.time_limit);
    runner::ProgramSources sources{{entry.name}, request.program.nvcc};
    sources.files.insert(sources.files.end(), request.program.more_files.begin(), request.program.more_files.end());
    runner::RunOptions options = beside_our_output(
        {.launch = request.program.launch, .shuffle = request.scene.settings.shuffle.value_or(Shuffle{})});
    if (!request.input.empty())
        options.command.next_input = [text = std::optional(read_file(request.input, 64 << 20))]() mutable {
            return std::exchange(text, std::nullopt);
        };
    runner::ProgramReport report{.report = {.scene = entry.name}};
    try {
        report = runner::run_program(sources, options, deadline.token());
    } catch (const UsageError&) {
        throw;
    } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): told below.
    } catch (const Error& error) {
        report.report.findings = {{.kind = inspect::Kind::compile, .message = error.what()}};
    }
    if (stop.stop_requested()) throw Cancelled();
    if (deadline.token().stop_requested())
        report.report.findings.push_back({.kind = inspect::Kind::unsupported,
                                          .message = "It was stopped at the time limit.",
                                          .fix = "Raise --time-limit, or give it less to do."});
    return report;
}

Exit check_programs(const CheckRequest& request, check::Graded graded) {
    const Interrupts interrupts;
    if (request.scene.scenes.empty()) throw UsageError("--run needs a file that has a main(), or a folder of them.");
    std::optional<runner::Grader> grader;
    std::vector<runner::ProgramEntry> entries;
    if (graded == check::Graded::yes) {
        if (request.program.launch != 0 || !request.program.more_files.empty())
            throw UsageError(
                "--launch and --with are for one program. In a class, a student's folder holds their sources.");
        entries = runner::programs_among(check::list_class(request.scene.scenes, request.against));
        std::erase_if(entries, [&](const runner::ProgramEntry& entry) {
            std::error_code unknown;
            return std::filesystem::equivalent(entry.folder, request.against, unknown);
        });
        grader.emplace(make_grader(request, interrupts.token()));
    } else {
        for (const check::Submission& file : check::list_scenes(request.scene.scenes)) entries.push_back({file.name});
    }
    std::vector<inspect::Verdict> verdicts;
    bool failed = false;
    fmt::print("{}", request.csv ? check::csv_header() : "");
    const auto print = [&](const runner::ProgramEntry& /*entry*/, const runner::ProgramReport& report) {
        fmt::print("{}", request.csv    ? check::to_csv(report.report, graded)
                         : request.json ? runner::to_json(report, graded)
                                        : runner::to_text(report, graded));
        flush_output();
        verdicts.push_back(report.report.verdict());
        failed = failed || verdicts.back() != inspect::Verdict::pass;
    };
    if (grader) {
        const auto grade = [&](const runner::ProgramEntry& entry) { return grader->grade(entry, interrupts.token()); };
        work_in_order<runner::ProgramEntry>(entries, checks_at_once(), grade, print);
    } else {
        // The user's own programs print as they run, so they take turns.
        for (const runner::ProgramEntry& entry : entries) print(entry, run_own(request, entry, interrupts.token()));
    }
    if (verdicts.size() > 1) fmt::print(request.json || request.csv ? stderr : stdout, "{}\n", tally_text(verdicts));
    return failed ? Exit::failed : Exit::done;
}

Exit run_check(const CheckRequest& request) {
    request.program.check_usage();
    if (!request.program.run && (!request.sandbox || !request.input.empty()))
        throw UsageError("--no-sandbox and --input are for whole programs. Add --run.");
    if (request.scene.backend == Backend::gpu)
        throw UsageError("check watches every thread, which only the simulator can do. Leave out --backend gpu.");
    const bool as_text = !request.json && !request.csv;
    const auto graded = request.against.empty() ? check::Graded::no : check::Graded::yes;
    if (request.tolerance && graded == check::Graded::no)
        throw UsageError("--tolerance says how close to a reference is close enough. Name one with --against.");
    if (graded == check::Graded::yes && request.scene.settings.shuffle.value_or(Shuffle{}))
        throw UsageError("A verdict never depends on a seed, since races are found in any order. Leave out --shuffle.");
    if (request.program.run) return check_programs(request, graded);
    std::vector<check::Submission> submissions = graded == check::Graded::yes
                                                     ? check::list_class(request.scene.scenes, request.against)
                                                     : check::list_scenes(request.scene.scenes);
    if (request.scene.scenes.empty()) submissions = {{.name = "formula"}};

    Assignments assignments(request.scene.settings);
    check::CheckOptions options{.tolerance = request.tolerance, .time_limit = request.time_limit};
    if (graded == check::Graded::yes && !options.time_limit) options.time_limit = grading_time_limit;
    if (!request.scene.settings.image.empty()) read_image(request.scene.settings.image);
    if (graded == check::Graded::yes) options.reference = prepare_solution(request, submissions, options);

    std::string header = request.csv ? check::csv_header() : "";
    std::vector<inspect::Verdict> verdicts;
    bool showed_statistics = false;
    bool has_host_code = false;
    bool failed = false;
    std::mutex reading;
    const auto check_it = [&](const check::Submission& submission) {
        Checked checked;
        if (!submission.passed_over.empty()) return checked;
        check::CheckOptions own = options;
        own.others = check::others_work(submission, submissions);
        own.own_folder = submission.own_folder();
        own.on_read = [&](const scene::Scene& scene, const scene::Settings& settings) {
            const std::scoped_lock lock(reading);
            assignments.offer_to(scene);
            if (submissions.size() == 1 && graded == check::Graded::no) assignments.require_used();
            if (as_text) checked.assumptions += assumptions_text(scene, settings);
        };
        checked.report = check_one(submission, request.scene, graded, own);
        return checked;
    };
    work_in_order<check::Submission>(
        submissions, checks_at_once(), check_it, [&](const check::Submission& submission, const Checked& checked) {
            if (!submission.passed_over.empty())
                return fmt::print(stderr, "{}: note: It gets no row, since {}.\n", submission.name,
                                  submission.passed_over);
            const inspect::Report& report = checked.report;
            fmt::print(stderr, "{}", checked.assumptions);
            fmt::print("{}{}", std::exchange(header, ""),
                       request.csv    ? check::to_csv(report, graded)
                       : request.json ? check::to_json(report, graded)
                                      : check::to_text(report, graded));
            flush_output();
            verdicts.push_back(report.verdict());
            failed = failed ||
                     (graded == check::Graded::yes ? report.verdict() != inspect::Verdict::pass : report.has_error());
            showed_statistics = showed_statistics || (as_text && report.statistics);
            has_host_code = has_host_code || report.has_host_code;
        });
    if (showed_statistics) fmt::print("{}\n", statistics_caveat);
    if (has_host_code && as_text) fmt::print("{}\n", check::host_code_caveat);
    if (verdicts.size() > 1) fmt::print(as_text ? stdout : stderr, "{}\n", tally_text(verdicts));
    assignments.require_used();
    return failed ? Exit::failed : Exit::done;
}

std::chrono::milliseconds parse_time_limit(const std::string& text) {
    constexpr double longest = 1e6;
    const std::optional<double> seconds = to_number<double>(text);
    if (!seconds || *seconds <= 0 || *seconds > longest)
        throw Error(fmt::format("'{}' is not a time limit. Write seconds, above 0 and up to a million.", text));
    return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(*seconds));
}

}  // namespace

Action check_command(CLI::App& command) {
    auto request = std::make_shared<CheckRequest>();
    CLI::Option* json =
        command.add_flag("--json", request->json, "One JSON object a scene, each on a line")->option_text(" ");
    command.add_flag("--csv", request->csv, "One row a scene, for a spreadsheet")->excludes(json)->option_text(" ");
    declare_option(command, "--against", "REFERENCE", "Grade: the scene or PNG whose result is the right one",
                   [&against = request->against](const std::string& name) {
                       if (name.empty()) throw Error("The name is empty.");
                       against = name;
                   });
    declare_option(
        command, "--tolerance", "AMOUNT", "How far results may differ: a share such as 1%, or levels or units",
        [&tolerance = request->tolerance](const std::string& text) { tolerance = check::parse_tolerance(text); });
    declare_option(command, "--time-limit", "SECONDS", "For each scene, its compile included (30 with --against)",
                   [&limit = request->time_limit](const std::string& text) { limit = parse_time_limit(text); });
    declare_program_options(command, request->program, PicksLaunch::yes);
    {
        const HelpGroup group(command, "WHOLE PROGRAM");
        command.add_option("--input", request->input, "What each program reads from its stdin")->option_text("FILE");
        command.add_flag("!--no-sandbox", request->sandbox, "Grade with no sandbox, trusting every submission");
    }
    declare_scene_options(command, request->scene, Scenes::several);
    declare_drawing_options(command, request->scene, Draws::no);
    return [request] { return run_check(*request); };
}

}  // namespace wf::cli

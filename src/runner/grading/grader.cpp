#include "runner/grading/grader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "check/deadline.hpp"
#include "check/grading/difference.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace wf::runner {
namespace {

using inspect::Finding;
using inspect::Kind;

constexpr std::size_t most_copied_bytes = 256 << 20;

bool is_host_source(const std::filesystem::path& file) {
    const std::string extension = file.extension();
    return extension == ".cpp" || extension == ".cc" || extension == ".cxx" || extension == ".c";
}

/// The files in a folder and under it. A link could lead to another's work, so it is left out.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
        const std::string name = entry->path().filename();
        if (name.starts_with('.') || name == "__MACOSX")
            entry.disable_recursion_pending();
        else if (!entry->is_symlink() && entry->is_regular_file())
            files.push_back(entry->path());
    }
    std::ranges::sort(files);
    return files;
}

std::vector<ProgramEntry> programs_in(const std::filesystem::path& folder, const std::filesystem::path& named_folder) {
    std::vector<std::filesystem::path> mains;
    std::vector<std::filesystem::path> others;
    std::set<std::filesystem::path> included;
    for (const std::filesystem::path& file : files_under(folder)) {
        if (!check::is_cuda_source(file) && !is_host_source(file)) continue;
        const std::string text = read_file(file, most_copied_bytes);
        (has_main(text) ? mains : others).push_back(file);
        for (const QuotedInclude& include : quoted_includes(text))
            included.insert((file.parent_path() / include.name).lexically_normal());
    }
    std::erase_if(others, [&](const std::filesystem::path& file) { return included.contains(file); });
    std::vector<ProgramEntry> entries;
    for (const std::filesystem::path& first : mains) {
        entries.push_back({(named_folder / first.lexically_relative(folder)).lexically_normal(), {}, folder, {first}});
        entries.back().sources.insert(entries.back().sources.end(), others.begin(), others.end());
    }
    if (entries.empty())
        entries.push_back({named_folder, fmt::format("No source in {} has a main().", named_folder.string())});
    return entries;
}

/// Gives the workspace a copy of the program's files, and returns where they came from.
std::filesystem::path copy_in(const ProgramEntry& entry, const std::filesystem::path& copy) {
    const std::filesystem::path origin = entry.folder.empty() ? entry.sources.front().parent_path() : entry.folder;
    std::vector<std::filesystem::path> files = entry.folder.empty() ? entry.sources : files_under(entry.folder);
    // Where several authors' files lie side by side, the headers there are the course's.
    for (std::size_t next = 0; entry.folder.empty() && next < files.size(); ++next) {
        for (const QuotedInclude& include : quoted_includes(read_file(files[next], most_copied_bytes))) {
            std::error_code missing;
            const std::filesystem::path header = canonical(files[next].parent_path() / include.name, missing);
            if (!missing && check::lies_in(header, origin) && !check::is_cuda_source(header) &&
                std::ranges::count(files, header) == 0)
                files.push_back(header);
        }
    }
    std::size_t bytes = 0;
    for (const std::filesystem::path& file : files) {
        bytes += file_size(file);
        if (bytes > most_copied_bytes)
            throw Error(fmt::format("Its files take more than {} MB.", most_copied_bytes >> 20));
        const std::filesystem::path target = copy / file.lexically_relative(origin);
        create_directories(target.parent_path());
        copy_file(file, target);
    }
    return origin;
}

std::vector<check::Result> results_of(const Run& run) {
    std::vector<check::Result> results;
    for (const recording::Result& result : run.record().all<recording::Result>()) {
        const Array whole = run.array_of(result.allocation);
        const ElementType element = result.offset % whole.element.bytes == 0 ? whole.element : ElementType();
        results.push_back(
            {array_over({.bytes = result.contents.size}, whole.name.empty() ? "memory" : whole.name, element),
             run.record().bytes_of(result.contents)});
    }
    return results;
}

Finding array_mismatch(const check::Result& own, const check::Result& wanted, const check::Difference& difference) {
    const inspect::ElementSet wrong = difference.elements();
    const auto first = static_cast<std::size_t>(std::find(wrong.begin(), wrong.end(), true) - wrong.begin());
    const auto numbers = [&](const check::Result& result) {
        const std::vector<double> all = wanted.array.element.numbers(&result.bytes[wanted.array.offset_of(first)]);
        return fmt::format("{:.7g}", fmt::join(std::span(all).first(std::min<std::size_t>(all.size(), 4)), ", "));
    };
    return {
        .kind = Kind::mismatch,
        .count = static_cast<std::uint64_t>(std::count(wrong.begin(), wrong.end(), true)),
        .message = fmt::format("{} is {}, where the reference has {}.",
                               own.array.element_name(static_cast<std::int64_t>(first)), numbers(own), numbers(wanted)),
        .array = own.array.name};
}

}  // namespace

struct Grader::Outcome {
    ProgramReport report;
    // For each time that it was run:
    std::vector<std::string> printed;
    std::vector<std::vector<check::Result>> results;
};

std::vector<ProgramEntry> programs_among(const std::vector<check::Submission>& submissions) {
    std::vector<ProgramEntry> entries;
    std::set<std::filesystem::path> folders;
    for (const check::Submission& submission : submissions) {
        const std::filesystem::path folder = submission.own_folder();
        if (folder.empty() && submission.passed_over.empty())
            entries.push_back({submission.name,
                               submission.problem,
                               {},
                               {submission.own.empty() ? std::filesystem::path(submission.name) : submission.own}});
        if (folder.empty() || !folders.insert(folder).second) continue;
        const std::filesystem::path named =
            std::filesystem::path(submission.name).is_absolute() ? folder : std::filesystem::relative(folder);
        try {
            for (ProgramEntry& entry : programs_in(folder, named)) entries.push_back(std::move(entry));
        } catch (const std::runtime_error& error) {
            entries.push_back({named, error.what()});
        }
    }
    return entries;
}

Grader::Outcome Grader::run(const ProgramEntry& entry, int times, const std::stop_token& stop) const {
    const auto workspace = std::make_shared<Workspace>(options_.confinement);
    const std::filesystem::path copy = workspace->folder() / "work";
    const std::filesystem::path origin = copy_in(entry, copy);
    ProgramSources sources{.options = options_.nvcc_options};
    for (const std::filesystem::path& source : entry.sources)
        sources.files.push_back(copy / source.lexically_relative(origin));
    if (std::ranges::count_if(sources.files, check::is_cuda_source) > 1) sources.options.emplace_back("-rdc=true");

    // What the teacher names is the course's own, and has to be found from the workspace.
    const auto share = [&](std::string& word) {
        std::error_code unknown;
        if (std::filesystem::exists(word, unknown))
            workspace->readable.emplace_back(word = std::filesystem::absolute(word).lexically_normal());
    };
    for (std::size_t at = 1; at < sources.options.size(); ++at)
        if (sources.options[at - 1] == "-I" || sources.options[at - 1] == "-L") share(sources.options[at]);
    Command command{.line = options_.arguments, .folder = sources.files.front().parent_path()};
    for (std::string& argument : command.line)
        if (std::error_code unknown; std::filesystem::is_regular_file(argument, unknown)) share(argument);

    Outcome outcome;
    const BuiltProgram built = build_program(*workspace, sources, stop);
    for (int time = 0; time < times; ++time) {
        const auto made = std::make_shared<Run>(
            workspace, sources, recording::Request{.check = time == 0, .grade = true, .dawdle = time > 0});
        const std::filesystem::path inner = entry.sources.front().lexically_relative(origin);
        made->copied_folder = {
            copy, entry.name.substr(0, entry.name.size() - std::min(entry.name.size(), inner.string().size()))};
        if (!built.failures.empty()) return {report_of_failures(*made, built)};
        std::string& printed = outcome.printed.emplace_back();
        command.on_output = [&](Stream stream, std::string_view text) { printed += stream == Stream::out ? text : ""; };
        command.next_input = [input = std::optional(options_.input)]() mutable {
            return std::exchange(input, std::nullopt);
        };
        made->execute(built.executable, command, stop);
        if (time == 0) outcome.report = report_of(made, true, stop);
        outcome.results.push_back(results_of(*made));
        if (stop.stop_requested()) throw Cancelled();
    }
    return outcome;
}

Grader::Grader(const std::filesystem::path& reference, GradingOptions options, const std::stop_token& stop)
    : options_(std::move(options)) {
    const auto refuse = [&](std::string_view why) {
        throw Error(fmt::format("The reference {} cannot be graded against. {}", reference.string(), why));
    };
    if (!exists(reference)) read_file(reference, 0);  // Throws with the reason.
    const std::filesystem::path place = canonical(reference);
    const std::vector<ProgramEntry> entries =
        is_directory(place) ? programs_in(place, reference)
                            : std::vector(1, ProgramEntry{reference, {}, {}, std::vector(1, place)});
    if (entries.size() > 1) refuse("It has more than one main().");
    if (!entries.front().problem.empty()) refuse(entries.front().problem);

    // A short limit is for the class's endless loops, and should not refuse the teacher's own work.
    const check::Deadline deadline(
        stop, 4 * std::max<std::chrono::milliseconds>(options_.time_limit, std::chrono::seconds(30)));
    Outcome outcome;
    try {
        outcome = run(entries.front(), 2, deadline.token());
        if (outcome.report.run && !outcome.report.report.has_error())
            output_.emplace(outcome.printed[0], outcome.printed[1]);
    } catch (const Cancelled&) {
        if (stop.stop_requested()) throw;
        refuse("It takes too long. Raise --time-limit.");
    } catch (const Error& error) {
        refuse(error.what());
    }
    if (!output_ || outcome.report.run->exit_status != 0) refuse("\n" + to_text(outcome.report, check::Graded::no));
    launches_ = outcome.report.launch_count > 0;
    // What differs between its own two runs by more than rounding cannot be asked of anyone.
    const std::vector<check::Result>& again = outcome.results[1];
    for (std::size_t index = 0; const check::Result& result : outcome.results[0]) {
        if (index < again.size() && again[index].array == result.array &&
            check::Difference(again[index], result, options_.tolerance, 0).count() == 0)
            results_.push_back(result);
        ++index;
    }
    if (results_.empty() && output_->is_empty())
        refuse("It prints nothing, and fetches no result that is the same in two runs.");
}

void Grader::compare(Outcome& outcome) const {
    std::vector<Finding>& findings = outcome.report.report.findings;
    const std::size_t before = findings.size();
    const auto add = [&](std::string message) {
        findings.push_back({.kind = Kind::mismatch, .count = 1, .message = std::move(message)});
    };
    if (launches_ && outcome.report.launch_count == 0) add("It launches no kernel, as the reference does.");
    if (const int status = outcome.report.run->exit_status; status != 0)
        add(fmt::format("Its exit status is {}, not 0.", status));
    if (std::optional<Finding> differs = output_->compare(outcome.printed.front(), options_.tolerance))
        findings.push_back(*differs);

    for (const check::Result& wanted : results_) {
        std::optional<Finding> nearest;
        for (check::Result own : outcome.results.front()) {
            if (own.bytes.size() != wanted.bytes.size()) continue;
            own.array = {own.array.name, wanted.array.element, wanted.array.shape};
            const check::Difference difference(own, wanted, options_.tolerance, 0);
            Finding finding = difference.count() == 0 ? Finding() : array_mismatch(own, wanted, difference);
            if (!nearest || finding.count < nearest->count) nearest = std::move(finding);
        }
        if (nearest && nearest->count > 0) findings.push_back(*nearest);
        // Where the output agrees, an array of another size is another way to the same end, such as other partial sums.
        if (!nearest && output_->is_empty() && findings.size() == before)
            add(fmt::format("It fetches no result like the reference's '{}', which is {}.", wanted.array.name,
                            type_and_shape(wanted.array)));
    }
    std::ranges::stable_sort(findings, {}, &Finding::kind);
}

ProgramReport Grader::grade(const ProgramEntry& entry, const std::stop_token& stop) const {
    const check::Deadline deadline(stop, options_.time_limit);
    Finding refusal{.kind = Kind::unsupported, .message = entry.problem};
    try {
        if (entry.problem.empty()) {
            Outcome outcome = run(entry, 1, deadline.token());
            if (outcome.report.run && outcome.report.report.find(Kind::unsupported) == nullptr) compare(outcome);
            outcome.report.report.scene = entry.name;
            return std::move(outcome.report);
        }
    } catch (const Cancelled&) {
        if (stop.stop_requested()) throw;
        refusal.message = fmt::format("Building, running and checking it took longer than the time limit of {:g} s.",
                                      std::chrono::duration<double>(options_.time_limit).count());
        refusal.fix = "Look for a loop that never ends, or raise --time-limit.";
    } catch (const std::exception& error) {
        refusal.message = error.what();
    }
    return {.report = {.scene = entry.name, .findings = {refusal}}};
}

}  // namespace wf::runner

#include "studio/program/program_run.hpp"

#include <algorithm>
#include <map>

#include "core/files.hpp"
#include "core/text.hpp"

namespace wf::studio {
namespace {

using PictureTimes = std::map<std::filesystem::path, std::filesystem::file_time_type>;

PictureTimes pictures_in(const std::filesystem::path& folder) {
    PictureTimes times;
    const std::vector<std::string> extensions = image_extensions();
    std::error_code ignored;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, ignored))
        if (std::ranges::count(extensions, lowercase(entry.path().extension().string())) > 0)
            times[entry.path()] = entry.last_write_time(ignored);
    return times;
}

/// The newest few. What cannot be read is said on the console.
std::vector<WrittenPicture> written_pictures(const std::filesystem::path& folder, const PictureTimes& before,
                                             Console& console) {
    constexpr std::size_t most_pictures = 4;
    std::vector<WrittenPicture> pictures;
    const auto add = [&](const std::string& name, const std::filesystem::path& file) {
        try {
            pictures.push_back({name, read_image(file)});
        } catch (const Error& error) {
            console.print(runner::Stream::err, std::string(error.what()) + '\n');
        }
    };
    if (const std::string printed = console.printed_picture(); !printed.empty()) {
        const runner::TemporaryFolder scratch;
        write_file(scratch.path() / "stdout", printed);
        add("What it printed", scratch.path() / "stdout");
    }
    std::multimap<std::filesystem::file_time_type, std::filesystem::path, std::greater<>> changed;
    for (const auto& [file, time] : pictures_in(folder))
        if (!before.contains(file) || before.at(file) != time) changed.emplace(time, file);
    for (const auto& [time, file] : changed)
        if (pictures.size() < most_pictures) add(file.filename(), file);
    return pictures;
}

}  // namespace

ProgramRun::ProgramRun(Document& document, Wake wake)
    : document_(document), wake_(std::move(wake)), identity_(document.identity()), runner_(wake_), opener_(wake_) {}

void ProgramRun::forget() {
    runner_.cancel();
    open(0);
    outcome_.reset();
    progress_ = std::make_shared<Progress>();
}

void ProgramRun::start(const RunRequest& request) {
    forget();
    request_ = request;
    stop_ = {};
    const scene::Source& source = document_.source();
    const std::filesystem::path file = std::filesystem::absolute(source.path.empty() ? "untitled.cu" : source.path);
    runner::ProgramSources sources{{file}, request.nvcc_options, source.text};
    sources.files.insert(sources.files.end(), request.more_files.begin(), request.more_files.end());
    const Shuffle shuffle = document_.settings.shuffle.value_or(Shuffle{});
    runner_.submit([sources, request, shuffle, folder = file.parent_path(), progress = progress_, asked = stop_,
                    wake = wake_](const std::stop_token& stop) -> std::optional<Outcome> {
        const std::stop_callback stop_too(stop, [asked]() mutable { asked.request_stop(); });
        const auto print = [&](runner::Stream stream, std::string_view text) {
            progress->console.print(stream, text);
            if (wake) wake();
        };
        const runner::RunOptions options{
            .request = {.keep_all = true, .launch = request.launch, .console = true, .shuffle = shuffle},
            .command = {.line = request.arguments,
                        .folder = folder,
                        .on_output = print,
                        .next_input = [&] { return progress->console.take_input(); }},
            .on_built =
                [&](const runner::BuiltProgram& built) {
                    progress->stage = Stage::running;
                    print(runner::Stream::err, built.log);
                },
            .on_ended = [&] { progress->stage = Stage::watching; }};
        const PictureTimes before = pictures_in(folder);
        try {
            runner::ProgramReport report = runner::run_program(sources, options, asked.get_token());
            return Outcome{std::move(report), *sources.first_text, written_pictures(folder, before, progress->console)};
        } catch (const Cancelled&) {
            return std::nullopt;
        }
    });
}

void ProgramRun::open(std::uint64_t launch) {
    opener_.cancel();
    opened_ = launch;
    if (launch == 0 || !outcome_ || !outcome_->report.run || outdated()) return document_.settings.recorded.reset();
    opener_.submit([run = outcome_->report.run, launch, looks = request_.looks](const std::stop_token& stop) {
        return runner::open_launch(*run, launch, looks, stop);
    });
}

std::uint64_t ProgramRun::launch_beside(bool after) const {
    if (!outcome_) return 0;
    std::uint64_t earlier = 0;
    for (const runner::TimelineStep& step : outcome_->report.timeline) {
        if (!step.kept) continue;
        if (after && step.number > opened()) return step.number;
        if (opened() == 0 || step.number < opened()) earlier = step.number;
    }
    return after ? 0 : earlier;
}

bool ProgramRun::update() {
    if (std::exchange(identity_, document_.identity()) != document_.identity()) forget();
    if (std::exchange(revision_, document_.revision()) != document_.revision()) {
        offered_ = !document_.source().is_formula && runner::has_main(document_.source().text);
        if (outdated()) open(0);
    }
    if (auto recorded = opener_.take()) document_.settings.recorded = std::move(*recorded);
    std::optional<std::optional<Outcome>> ended = runner_.take();
    if (!ended || !*ended) return false;
    outcome_ = std::move(*ended);
    open(request_.launch != 0 ? request_.launch : launch_beside(false));
    return true;
}

}  // namespace wf::studio

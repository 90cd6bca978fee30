#include "runner/run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "check/grading/roster.hpp"
#include "core/compile_limits.hpp"
#include "core/files.hpp"
#include "nvrtc/log.hpp"
#include "ptx/link.hpp"
#include "scene/source.hpp"

namespace wf::runner {
namespace {

constexpr std::size_t most_receivers = 4;

/// PTX spells a path as C does, with `\303\251` for an é.
std::filesystem::path path_in_ptx(std::string_view spelled) {
    std::string path;
    while (!spelled.empty()) {
        unsigned code = 0;
        const bool octal = spelled[0] == '\\' && spelled.size() >= 4 &&
                           std::from_chars(&spelled[1], spelled.data() + 4, code, 8).ptr == spelled.data() + 4;
        path += octal ? static_cast<char>(code) : spelled[0];
        spelled.remove_prefix(octal ? 4 : 1);
    }
    return std::filesystem::path(path).lexically_normal();
}

}  // namespace

struct Run::DebugModule {
    ptx::Module module;
    ptx::dwarf::Entries entries;
    std::vector<Diagnostic> warnings;
};

Run::Run(std::shared_ptr<const Workspace> workspace, ProgramSources sources, const recording::Request& request)
    : shuffle(request.shuffle),
      workspace_(std::move(workspace)),
      sources_(std::move(sources)),
      record_(*workspace_, request) {}

void Run::execute(const std::filesystem::path& executable, Command command, const std::stop_token& stop) {
    executable_ = executable;
    command.line.insert(command.line.begin(), executable);
    command.variables[recording::folder_variable] = record_.folder();
    try {
        exit_status = workspace_->run(std::move(command), stop);
    } catch (const Cancelled&) {
        if (workspace_->is_confined()) throw;
        interrupted = true;
        exit_status = 130;
    }
    record_.read(executable, interrupted ? std::stop_token() : stop);

    const auto add_receiver = [&](const recording::Launch& launch) {
        for (std::size_t index = 0; index < launch.pointees.size(); ++index)
            if (launch.pointees[index] != 0 && receivers_.count(launch.pointees[index]) < most_receivers)
                receivers_.emplace(launch.pointees[index], std::pair(&launch, index));
    };
    for (const recording::Step& step : record_.all<recording::Step>())
        if (step.launch) add_receiver(*step.launch);
    for (const recording::KeptLaunch& kept : record_.all<recording::KeptLaunch>()) add_receiver(kept.launch);
}

std::uint64_t Run::launch_count() const {
    std::uint64_t count = 0;
    for (const recording::End& end : record_.all<recording::End>()) count = end.launches;
    for (const recording::Step& step : record_.all<recording::Step>())
        if (step.launch) count = std::max(count, step.launch->number);
    return count;
}

const recording::KeptLaunch* Run::kept_launch(std::uint64_t number) const {
    for (const recording::KeptLaunch& kept : record_.all<recording::KeptLaunch>())
        if (kept.launch.number == number) return &kept;
    return nullptr;
}

const recording::Code& Run::code_of(const recording::Launch& launch) const {
    for (const recording::Code& code : record_.all<recording::Code>())
        if (code.id == launch.code) return code;
    throw Error("The program's recording lacks the code of one of its launches.");
}

const Run::DebugModule* Run::debug_module_of(const recording::Launch& launch) const {
    const std::string& object = code_of(launch).object;
    if (!units_.contains(object))
        units_[object] = debug_units_of(*workspace_, object.empty() ? executable_ : std::filesystem::path(object),
                                        current_compile_limits().stop);
    const std::vector<DebugUnit>& units = units_[object];
    const auto own = std::ranges::find_if(units, [&](const DebugUnit& unit) {
        return unit.ptx.find(".entry " + launch.symbol + "(") != std::string::npos &&
               unit.ptx.find('"' + launch.file + '"') != std::string::npos;
    });
    if (own == units.end()) return nullptr;
    std::shared_ptr<const DebugModule>& known = modules_[&*own];
    if (known) return known.get();
    std::vector<std::string> texts{own->ptx};
    for (const DebugUnit& other : units)
        if (own->relocatable && other.relocatable && &other != &*own) texts.push_back(other.ptx);
    DebugModule made{ptx::parse(ptx::link(texts)), {}, nvrtc::parse_log(own->log)};
    made.entries = ptx::dwarf::read_entries(made.module);
    return (known = std::make_shared<const DebugModule>(std::move(made))).get();
}

const KernelFacts& Run::kernel_of(const recording::Launch& launch) const {
    const std::scoped_lock lock(mutex_);
    const std::pair key(launch.code, launch.symbol);
    if (const auto found = kernels_.find(key); found != kernels_.end()) return found->second;
    KernelFacts facts{ptx::source_name(launch.symbol), path_in_ptx(launch.file)};
    facts.is_users = workspace_->tools().is_users(facts.file);
    if (const DebugModule* const debug = facts.is_users ? debug_module_of(launch) : nullptr) {
        facts.parameters = ptx::parameters_of(debug->entries, launch.symbol);
        if (facts.parameters.size() != launch.arguments.size()) facts.parameters.clear();
        for (const auto& [number, spelled] : debug->module.files) {
            if (workspace_->tools().is_users(path_in_ptx(spelled))) facts.users_files.emplace_back(spelled);
            if (spelled == launch.file && !facts.debug_code)
                facts.debug_code = std::make_shared<const DebugCode>(ptx::with_main_file(debug->module.text, number));
        }
        for (const ptx::Variable& variable : debug->module.variables) facts.variables.insert(variable.name);
        for (Diagnostic warning : debug->warnings) {
            if (warning.file.empty()) continue;
            warning.file = name_of(std::filesystem::absolute(warning.file));
            facts.warnings.push_back(std::move(warning));
        }
    }
    return kernels_[key] = std::move(facts);
}

std::string Run::ptx_of(const recording::Launch& launch) const {
    const std::vector<std::byte> bytes = record_.bytes_of(code_of(launch).ptx);
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const ptx::Module module = ptx::parse(text);
    const ptx::Function* const entry = module.find_function(launch.symbol);
    return ptx::with_main_file(text, entry != nullptr ? entry->position.file : 0);
}

std::string Run::text_of(const std::filesystem::path& spelled) const {
    const std::filesystem::path file = path_in_ptx(spelled.string());
    if (sources_.first_text && file == std::filesystem::absolute(sources_.files.front()).lexically_normal())
        return *sources_.first_text;
    // A submission may name any file as its source.
    std::error_code unknown;
    if (!std::filesystem::is_regular_file(file, unknown) ||
        (workspace_->is_confined() && !check::lies_in(std::filesystem::canonical(file, unknown), workspace_->folder())))
        return {};
    try {
        return read_file(file, 8 * scene::max_source_bytes);
    } catch (const Error&) {
        return {};
    }
}

const inspect::SourceFile& Run::source(const std::filesystem::path& file) const {
    const std::scoped_lock lock(mutex_);
    if (const auto found = files_.find(file); found != files_.end()) return found->second;
    return files_.try_emplace(file, SourceText{.text = text_of(file)}).first->second;
}

Array Run::array_of(const recording::Allocation& allocation) const {
    const auto [first, last] = receivers_.equal_range(allocation.id);
    for (auto entry = first; entry != last; ++entry) {
        const auto [launch, index] = entry->second;
        const std::vector<ptx::Parameter>& parameters = kernel_of(*launch).parameters;
        if (index < parameters.size())
            return array_over(allocation, parameters[index].name,
                              parameters[index].is_pointer ? parameters[index].type : ElementType());
    }
    return array_over(allocation, ptx::source_name(allocation.symbol), {});
}

std::string Run::in_words(const recording::Allocation& allocation) const {
    if (!allocation.symbol.empty()) return fmt::format("'{}'", ptx::source_name(allocation.symbol));
    const std::string name = array_of(allocation).name;
    const SourcePlace made = record_.place_of(allocation.made);
    if (made.line == 0) return name.empty() ? "an allocation" : fmt::format("'{}'", name);
    const bool in_first = name_of(made.file) == name_of(std::filesystem::absolute(sources_.files.front()));
    const std::string line = fmt::format("line {}{}", made.line, in_first ? "" : " of " + name_of(made.file));
    return name.empty() ? "the memory from " + line : fmt::format("'{}' (allocated on {})", name, line);
}

std::string Run::name_of(const std::filesystem::path& file) const {
    const std::filesystem::path place = file.lexically_normal();
    if (const auto& [copy, original] = copied_folder; !copy.empty() && check::lies_in(place, copy))
        return (original / place.lexically_relative(copy)).lexically_normal();
    for (const std::filesystem::path& named : sources_.files)
        if (std::filesystem::absolute(named).lexically_normal() == place) return named;
    const std::filesystem::path here = std::filesystem::current_path();
    return check::lies_in(place, here) ? place.lexically_relative(here) : place;
}

std::optional<std::int64_t> whole_number(const KernelFacts& kernel, const recording::Launch& launch,
                                         std::size_t index) {
    if (index >= kernel.parameters.size() || kernel.parameters[index].is_pointer) return std::nullopt;
    const std::vector<Member>& members = kernel.parameters[index].type.members;
    if (members.size() != 1 || is_real(members[0].scalar) ||
        bytes_of(members[0].scalar) != launch.arguments[index].size())
        return std::nullopt;
    const double value = load(members[0].scalar, reinterpret_cast<const std::byte*>(launch.arguments[index].data()));
    return std::abs(value) < 0x1p53 ? std::optional(static_cast<std::int64_t>(value)) : std::nullopt;
}

Array array_over(const recording::Allocation& allocation, std::string name, ElementType element) {
    const bool pitched = allocation.pitch != 0 && allocation.row_bytes != 0 && allocation.row_bytes <= allocation.pitch;
    const std::uint64_t run = pitched ? allocation.row_bytes : allocation.bytes;
    if (element.bytes == 0 || run % element.bytes != 0 || (element.bytes == 1 && element.members.empty()))
        element = ElementType::of(Scalar::u8);
    Array array{std::move(name), element, {run / element.bytes}, {}, Origin::observed};
    array.placement = allocation.placement;
    if (!pitched) return array;
    array.shape.insert(array.shape.begin(), allocation.bytes / allocation.pitch);
    if (allocation.pitch != run) array.strides = {allocation.pitch, element.bytes};
    return array;
}

}  // namespace wf::runner

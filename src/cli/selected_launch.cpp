#include "cli/selected_launch.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace wf::cli {

void take_launch_from_selection(std::string& text, std::uint64_t& launch) {
    constexpr std::string_view start = "launch(";
    const std::size_t close = text.find(").");
    if (!text.starts_with(start) || close == std::string::npos) return;
    const std::uint64_t number = to_number<std::uint64_t>(text.substr(start.size(), close - start.size())).value_or(0);
    if (number == 0) throw UsageError("Launches count from launch(1).");
    if (launch != 0 && launch != number) throw UsageError("The selection and --launch name different launches.");
    launch = number;
    text.erase(0, close + 2);
}

std::uint64_t launch_for_selection(const runner::Run& run, std::string_view selection) {
    const std::string_view last_part = split(selection, ".").back();
    const std::string_view name = trim(last_part.substr(0, last_part.find('[')));
    std::uint64_t writing = 0;
    std::uint64_t given = 0;
    std::uint64_t last = 0;
    for (const recording::KeptLaunch& kept : run.record().all<recording::KeptLaunch>()) {
        last = kept.launch.number;
        const std::vector<ptx::Parameter>& parameters = run.kernel_of(kept.launch).parameters;
        for (std::size_t index = 0; index < std::min(parameters.size(), kept.launch.pointees.size()); ++index) {
            if (name.empty() || parameters[index].name != name) continue;
            if (given == 0) given = last;
            for (const recording::SavedMemory& saved : kept.memory)
                if (saved.stored && saved.allocation.id == kept.launch.pointees[index]) writing = last;
        }
    }
    if (last == 0) throw Error("The program made no launch that could be kept.");
    return writing != 0 ? writing : given != 0 ? given : last;
}

}  // namespace wf::cli

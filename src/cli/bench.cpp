#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "bench/sections.hpp"
#include "cli/commands.hpp"

namespace wf::cli {
namespace {

struct BenchArguments {
    bench::Options options;
    std::vector<std::string> only;
    bool json = false;
};

Exit run_bench(const BenchArguments& arguments) {
    std::vector<bench::BenchSection> sections;
    for (const auto& [name, run] : bench::suites) {
        if (!arguments.only.empty() && std::ranges::count(arguments.only, name) == 0) continue;
        for (bench::BenchSection& section : run(arguments.options)) {
            section.name = name;
            if (!arguments.json) fmt::print("{}\n", to_text(section));
            flush_output();
            sections.push_back(std::move(section));
        }
    }
    if (arguments.json) fmt::print("{}\n", to_json(sections));
    return Exit::done;
}

}  // namespace

Action bench_command(CLI::App& command) {
    const auto arguments = std::make_shared<BenchArguments>();
    std::vector<std::string> names;
    names.reserve(bench::suites.size());
    for (const bench::Suite& suite : bench::suites) names.emplace_back(suite.name);
    command.add_flag("--json", arguments->json, "Print JSON");
    command.add_option("--only", arguments->only, "Run only these parts")->delimiter(',')->check(CLI::IsMember(names));
    command.add_flag("--quick", arguments->options.quick, "Only prove that it runs: tiny pictures, few repeats");
    return [arguments] { return run_bench(*arguments); };
}

}  // namespace wf::cli

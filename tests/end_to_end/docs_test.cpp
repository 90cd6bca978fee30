#include <fmt/format.h>
#include <gtest/gtest.h>

#include <iomanip>
#include <sstream>

#include "core/text.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> manual_pages() {
    std::vector<fs::path> pages{"README.md"};
    for (const auto& page : fs::directory_iterator("docs")) {
        if (page.path().extension() == ".md") pages.push_back(page.path());
    }
    std::ranges::sort(pages);
    return pages;
}

/// What lies between each `opening` and the next `closing`.
std::vector<std::string_view> passages(std::string_view page, std::string_view opening, std::string_view closing) {
    auto parts = split(page, opening);
    parts.erase(parts.begin());
    for (std::string_view& part : parts) part = part.substr(0, part.find(closing));
    return parts;
}

/// The words after `warpfield`, up to a comment or a redirection.
std::vector<std::string> example_arguments(std::string_view line) {
    std::istringstream words{std::string(line)};
    std::vector<std::string> arguments;
    for (std::string word; words >> std::quoted(word) && word != "#" && word != ">" && word != "|";)
        arguments.push_back(word);
    arguments.erase(arguments.begin());
    // A film of three small frames proves the command as well as a long one.
    if (arguments.front() == "render" && line.find(".html") == std::string_view::npos) {
        const bool film = line.find(".png") == std::string_view::npos && line.find(".npy") == std::string_view::npos;
        if (film || line.find("--duration") != std::string_view::npos)
            arguments.insert(arguments.end(), {"--duration", "0.1"});
        for (const char* option : {"--size", "--output-size"}) {
            if (option == std::string_view("--size") || line.find(option) != std::string_view::npos)
                arguments.insert(arguments.end(), {option, "96x96"});
        }
    }
    return arguments;
}

class ManualPage : public ::testing::TestWithParam<fs::path> {};

TEST_P(ManualPage, ExamplesRunAndLinksLeadSomewhere) {
    const std::string page = test::read(GetParam());
    const test::Scratch folder;
    for (const std::string_view code : passages(page, "```cuda\n", "```")) {
        if (code.find("__global__") == std::string_view::npos && code.find(" field(") == std::string_view::npos)
            continue;
        // A first line such as `// rings.cu` names the file for the page's commands.
        const std::string_view first_line = split(code, "\n").front();
        const fs::path file = folder.write(first_line.ends_with(".cu") ? first_line.substr(3) : "example.cu", code);
        // A kernel with no parameters has nothing to show.
        const test::Outcome outcome = code.find("() {") != std::string_view::npos
                                          ? test::warpfield({"check", file})
                                          : test::warpfield({"render", file, "-o", folder / "example.png"});
        EXPECT_EQ(outcome.status, 0) << code << outcome.err;
    }
    for (const std::string_view block : passages(page, "```sh\n", "```")) {
        for (const std::string_view line : split(block, "\n")) {
            if (!line.starts_with("warpfield ")) continue;
            if (line.find(".html") != std::string_view::npos &&
                !fs::exists(test::warpfield_path().parent_path() / "warpfield-player.html"))
                continue;
            const test::Outcome outcome = test::warpfield(example_arguments(line), {}, folder.path());
            EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.out << outcome.err;
        }
    }
    for (const std::string_view link : passages(page, "](", ")")) {
        if (link.starts_with("http") || link.starts_with('#')) continue;
        EXPECT_TRUE(fs::exists(GetParam().parent_path() / split(link, "#").front())) << link;
    }
}

INSTANTIATE_TEST_SUITE_P(Each, ManualPage, ::testing::ValuesIn(manual_pages()), [](const auto& page) {
    std::string name = page.param.stem();
    std::ranges::replace(name, '-', '_');
    return name;
});

}  // namespace
}  // namespace wf

#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "picture/image.hpp"
#include "support/gpu_probe.hpp"
#include "support/pictures.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf::test {

/// A file that version 0.1.0 saved or was given: see tests/data/release/README.md.
inline std::filesystem::path released(const std::string& name) {
    return std::filesystem::absolute("tests/data/release") / name;
}

/// Runs today's program as a user of 0.1.0 would, in a folder that holds a copy of the saved scenes.
class Release : public ::testing::Test {
  protected:
    Release() { std::filesystem::copy(released("scenes"), folder.path()); }

    /// `line` is split at its spaces.
    Outcome attempt(const std::string& line) const {
        const std::vector<std::string_view> words = split(trim(line), " ");
        return warpfield({words.begin(), words.end()}, {}, folder.path());
    }

    /// The standard output. Throws Error unless the command succeeds.
    std::string output_of(const std::string& line) const {
        const Outcome outcome = attempt(line);
        if (outcome.status != 0) throw Error("`warpfield " + line + "` failed: " + outcome.out + outcome.err);
        return outcome.out;
    }

    nlohmann::json json_of(const std::string& line) const {
        return nlohmann::json::parse(attempt(line + " --json").out);
    }

    Image render(const std::string& arguments) const {
        output_of("render -o out.png " + arguments);
        return read_image(folder / "out.png");
    }

    Scratch folder;
};

/// The same on each back end, whose name is the parameter.
class ReleaseOn : public Release, public ::testing::WithParamInterface<std::string> {
  protected:
    void SetUp() override {
        if (GetParam() == "gpu" && !warpfield_has_gpu()) GTEST_SKIP() << "There is no GPU.";
    }

    static std::string on_backend(const std::string& arguments) { return arguments + " --backend " + GetParam(); }
};

}  // namespace wf::test

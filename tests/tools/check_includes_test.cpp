#include <gmock/gmock.h>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf::test {
namespace {

/// A small project that keeps the rules: `top` includes `middle`, which includes `base`.
class CheckIncludes : public ::testing::Test {
  protected:
    CheckIncludes() {
        declare("base USES fmt::fmt", "top USES  # Not base.\n  middle");
        project.write("src/main.cpp", "#include \"top/a.hpp\"\n");
        project.write("src/base/a.hpp", "#include <fmt/format.h>\n");
        project.write("src/middle/a.hpp", "#include \"base/a.hpp\"\r\n");
        project.write("src/top/a.hpp",
                      "#include \"middle/a.hpp\"\n#include \"top/b.hpp\"\n// #include \"base/a.hpp\"\n");
    }

    void declare(const std::string& first, const std::string& last) const {
        project.write("CMakeLists.txt", "warpfield_module(" + first + ")\nwarpfield_module(middle PRIVATE base)\n" +
                                            "warpfield_module(" + last + ")\n");
    }

    Outcome check() const { return run({"tools/check_includes", project.path()}); }

    void expect_one_complaint(const std::string& start, const std::string& rule) const {
        const Outcome outcome = check();
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, ::testing::StartsWith(start));
        EXPECT_THAT(outcome.err, ::testing::HasSubstr(rule));
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    }

    Scratch project;
};

TEST_F(CheckIncludes, PassesAProjectThatKeepsTheRules) {
    const Outcome outcome = check();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
}

TEST_F(CheckIncludes, AModuleMayNotIncludeWhatOnlyItsDependencyNames) {
    project.write("src/top/deep/b.cpp", "\n#include \"base/a.hpp\"\n");
    expect_one_complaint("src/top/deep/b.cpp:2: error: top may not include base/a.hpp", "(CMakeLists.txt:3)");
}

TEST_F(CheckIncludes, AngleBracketsAndRelativePathsAreNoWayAround) {
    project.write("src/base/b.cpp", "  #  include <top/a.hpp>\n");
    expect_one_complaint("src/base/b.cpp:1: error: base may not include top/a.hpp", "warpfield_module line");
    project.write("src/base/b.cpp", "#include \"../top/a.hpp\"\n");
    expect_one_complaint("src/base/b.cpp:1: error: ../top/a.hpp", "relative path");
}

TEST_F(CheckIncludes, ACycleIsRefused) {
    declare("base USES top", "top USES middle");
    project.write("src/base/b.cpp", "#include \"top/a.hpp\"\n");
    expect_one_complaint("CMakeLists.txt:1: error: base may not name top", "declared above");
}

TEST_F(CheckIncludes, AModuleThatIsNamedMustBeIncluded) {
    declare("base", "top USES base middle");
    expect_one_complaint("CMakeLists.txt:3: error: top names base", "includes nothing from it");
}

TEST_F(CheckIncludes, EveryFolderMustBeAModule) {
    project.write("src/extra/a.hpp", "#pragma once\n");
    project.write("src/extra/b.hpp", "#pragma once\n");
    expect_one_complaint("src/extra/a.hpp:1: error: src/extra is no module", "warpfield_module line");
}

}  // namespace
}  // namespace wf::test

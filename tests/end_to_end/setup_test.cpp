#include <gmock/gmock.h>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf {
namespace {

/// Runs ./run's set-up on a machine made of mock programs, with no conda on it and no network.
class SetUpScript : public ::testing::Test {
  protected:
    void mock(const std::string& name, const std::string& script) const {
        std::filesystem::permissions(folder_.write("bin/" + name, "#!/bin/sh\n" + script),
                                     std::filesystem::perms::owner_all);
    }

    /// A release whose micromamba only makes the folder and keeps the list of packages in it.
    void publish_micromamba(const std::string& checksum_command) const {
        folder_.write("release", "#!/bin/sh\nmkdir -p \"$4\" && cp \"$6\" \"$4/packages\"\n");
        mock("curl", "case $2 in *.sha256) " + checksum_command + ";; *) cp release \"$4\";; esac\n");
    }

    test::Outcome activate() const {
        std::filesystem::create_directories(folder_ / "bin");
        return test::run(
            {"bash", "-c", R"sh(
            set -euo pipefail
            for tool in cat chmod cksum cp cut head mkdir mv rm sed sha256sum uname; do ln -sf "$(type -P $tool)" bin/; done
            PATH=$PWD/bin
            . "$root/tools/environment.sh"
            activate_environment
            cat "$CONDA_PREFIX/packages")sh"},
            {{"root", std::filesystem::current_path()}, {"WARPFIELD_CACHE", folder_ / "cache"}, {"WARPFIELD_CUDA", ""}},
            folder_.path());
    }

    const test::Scratch& folder() const { return folder_; }

  private:
    test::Scratch folder_;
};

TEST_F(SetUpScript, FetchesMicromambaAndInstallsOnce) {
    publish_micromamba("sha256sum release");
    const test::Outcome first = activate();
    EXPECT_EQ(first.status, 0) << first.err;
    EXPECT_THAT(first.out, ::testing::HasSubstr("cuda-version=13.0"));
    EXPECT_EQ(activate().err, "");
}

TEST_F(SetUpScript, RefusesADownloadWithTheWrongChecksum) {
    publish_micromamba("sha256sum bin/curl");
    const test::Outcome outcome = activate();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, ::testing::HasSubstr("published checksum"));
    EXPECT_TRUE(std::filesystem::is_empty(folder() / "cache"));
}

TEST_F(SetUpScript, WorksWithACondaThatRefusesYesAndNeverLetsItAsk) {
    mock("conda", R"sh(
        for word; do [ "$word" != --yes ] || { echo "unrecognized arguments: --yes" >&2; exit 2; }; done
        [ "$CONDA_ALWAYS_YES" = true ] && mkdir -p "$4" && cp "$6" "$4/packages")sh");
    const test::Outcome outcome = activate();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, ::testing::HasSubstr("cuda-version=13.0"));
}

TEST_F(SetUpScript, PicksCudaByDriverAndCard) {
    publish_micromamba("sha256sum release");
    const std::vector<std::pair<std::string, std::string>> machines{
        {"echo '580.65.06, 7.5'", "13.0"},
        {"echo '570.133.07, 8.9'", "12.9"},
        {"echo '580.65.06, 6.1'", "12.9"},
        {"echo '590.48, 12.0'", "13.0"},
        {"echo '580.65.06, 8.6'; echo '580.65.06, 6.1'", "12.9"},
        {"echo '580.65.06, 6.1'; echo '580.65.06, 8.6'", "12.9"},
        {"echo '580.65.06, 8.6'; echo '580.65.06, 12.0'", "13.0"},
        {"echo '580.65.06, [N/A]'; echo '580.65.06, 6.1'", "12.9"},
        {"echo 'No devices'; exit 9", "13.0"}};
    for (const auto& [answer, cuda] : machines) {
        std::filesystem::remove_all(folder() / "cache");
        mock("nvidia-smi", answer);
        EXPECT_THAT(activate().out, ::testing::HasSubstr("cuda-nvrtc-dev=" + cuda)) << answer;
    }
}

}  // namespace
}  // namespace wf

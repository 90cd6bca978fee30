#include "core/files.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "support/scratch.hpp"

namespace wf {
namespace {

namespace fs = std::filesystem;

auto fails_with(const char* cause) { return ::testing::ThrowsMessage<Error>(::testing::HasSubstr(cause)); }

TEST(Files, ReadingNamesTheCause) {
    const test::Scratch folder;
    EXPECT_EQ(read_file(folder.write("é a.cu", "1234"), 4), "1234");
    EXPECT_THAT([&] { read_file(folder / "é a.cu", 3); }, fails_with("larger than the limit"));
    EXPECT_THAT([&] { read_file("/dev/zero", 1 << 20); }, fails_with("limit of 1 MB"));
    EXPECT_THAT([&] { read_file(folder / "none", 9); }, fails_with("No such file"));
    EXPECT_THAT([&] { read_file(folder.path(), 9); }, fails_with("directory"));
}

TEST(Files, AnAbandonedWriteLeavesTheOlderFileAndNothingElse) {
    const test::Scratch folder;
    const fs::path path = folder.write("a.png", "old");
    PendingFile(path).write("half");
    EXPECT_EQ(test::read(path), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, WhatAKilledProgramLeftIsClearedAndNothingElse) {
    const test::Scratch folder;
    const PendingFile in_use(folder / "a.mp4");
    const PendingFolder frames_in_use(folder / "b.png");
    const std::array kept{in_use.path(), frames_in_use.path(), folder.write(".warpfield-notes.txt", ""),
                          folder.write(".warpfield-0123abcd-mine", "")};
    const std::array left{folder.write(".warpfield-0123abcd.mp4", "half"), folder.write(".warpfield-00000001.png", ""),
                          folder.write(".warpfield-00000001.png.frames/b-0000.png", "").parent_path(),
                          folder.write(".warpfield-00000002.png.frames/b-0000.png", "").parent_path()};
    clear_abandoned_files(folder / "next.gif");
    for (const fs::path& path : kept) EXPECT_TRUE(fs::exists(path)) << path;
    for (const fs::path& path : left) EXPECT_FALSE(fs::exists(path)) << path;
}

TEST(Files, WritingKeepsLinksAndPermissions) {
    const test::Scratch folder;
    const fs::path real = folder.write("real.cu", "old");
    fs::permissions(real, fs::perms::owner_all);
    fs::create_symlink(real, folder / "link.cu");
    write_file(folder / "link.cu", "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link.cu"));
    EXPECT_EQ(test::read(real), "new");
    EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_all);
    EXPECT_THAT([&] { write_file(folder / "missing/a", ""); }, fails_with("No such file"));
}

}  // namespace
}  // namespace wf

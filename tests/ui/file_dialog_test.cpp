#include "ui/files/file_dialog.hpp"
#include "editor/widget_fixture.hpp"
#include "support/scratch.hpp"

namespace wf::ui {
namespace {

class FileDialogTest : public WidgetTest {
  protected:
    void draw() override {
        if (const auto path = dialog.draw()) chosen = *path;
    }

    void enter(const char* name) {
        frames(4);
        type(name);
        keys({ImGuiKey_Enter});
    }

    test::Scratch scratch;
    FileDialog dialog;
    std::filesystem::path chosen;
};

TEST_F(FileDialogTest, WalksIntoFoldersAndOpensOnlyWhatExists) {
    const auto file = scratch.write("Übung/a.cu", "");
    dialog.open({FileDialogOptions::Purpose::open, "Open", {".cu"}, scratch.path()});
    enter("Übung");
    enter("b.cu");
    EXPECT_TRUE(dialog.is_open());
    enter("a.cu");
    EXPECT_EQ(chosen, file);
    EXPECT_FALSE(dialog.is_open());
}

TEST_F(FileDialogTest, AddsTheExtensionAndAsksBeforeReplacing) {
    scratch.write("old.cu", "");
    dialog.open({FileDialogOptions::Purpose::save, "Save", {".cu"}, scratch / "untitled.cu"});
    enter("old");
    EXPECT_TRUE(chosen.empty());
    keys({ImGuiKey_Escape});
    enter("new");
    EXPECT_EQ(chosen, scratch / "new.cu");
}

TEST_F(FileDialogTest, ADotInANameIsNoExtension) {
    for (const auto& [typed, saved] :
         {std::pair("Übung 3.1", "Übung 3.1.cu"), std::pair("A.Lee", "A.Lee.cu"), std::pair("hw.v2", "hw.v2.cu"),
          std::pair("ex.no 2", "ex.no 2.cu"), std::pair("a.CU", "a.CU"), std::pair("a.cuh", "a.cuh")}) {
        dialog.open({FileDialogOptions::Purpose::save, "Save", {".cu"}, scratch / "untitled.cu"});
        enter(typed);
        EXPECT_EQ(chosen, scratch / saved);
    }
}

}  // namespace
}  // namespace wf::ui

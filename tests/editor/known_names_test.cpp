#include "editor/known_names.hpp"

#include <gmock/gmock.h>

#include <set>

namespace wf::ui {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> offered_for(std::string_view typed) {
    std::vector<std::string> names;
    for (const KnownName& known : completions(cuda_names(), typed)) names.push_back(known.name);
    return names;
}

/// The name that is explained with the caret at the `$`, and after a slash the argument.
std::string explained(std::string text, Language language = Language::cuda) {
    const std::size_t caret = text.find('$');
    TextModel model(text.erase(caret, 1));
    model.select(Selection::at(caret));
    Highlighter highlighter(language);
    const std::optional<NameHelp> help = help_at_caret(model, highlighter, cuda_names());
    if (!help) return "";
    return help->name->name + (help->argument ? "/" + std::to_string(*help->argument) : "");
}

TEST(KnownNames, EachBuiltInIsListedOnceWithASentence) {
    std::set<std::string> seen;
    for (const KnownName& known : cuda_names()) {
        EXPECT_TRUE(seen.insert(known.name).second) << known.name;
        EXPECT_TRUE(known.help.ends_with('.')) << known.name;
    }
    EXPECT_EQ(find_name(cuda_names(), "atan2f")->signature(), "atan2f(y, x)");
    EXPECT_EQ(find_name(cuda_names(), "__syncthreads")->signature(), "__syncthreads()");
}

TEST(KnownNames, CompleteInAnyCaseAndWithoutTheUnderscores) {
    EXPECT_THAT(offered_for("blockd"), ElementsAre("blockDim.x", "blockDim.y", "blockDim.z"));
    EXPECT_THAT(offered_for("syncw"), ElementsAre("__syncwarp"));
    EXPECT_THAT(offered_for("sinf"), ElementsAre("sinf", "__sinf"));
    EXPECT_THAT(offered_for("colour.mi"), ElementsAre());
}

TEST(KnownNames, ExplainTheNameOrTheCallAtTheCaret) {
    EXPECT_EQ(explained("x = threadIdx.y$;"), "threadIdx.y");
    EXPECT_EQ(explained("atomicAdd(&a[min(i, 3)], (1 + $"), "atomicAdd/1");
    EXPECT_EQ(explained("fmaf(a,\n  mine(1, 2$), 3)"), "fmaf/1");
    EXPECT_EQ(explained("printf(\"a, b) %d\", $"), "printf/1");
    EXPECT_EQ(explained("sinf(a) + $"), "");
    EXPECT_EQ(explained("// sinf$"), "");
    EXPECT_EQ(explained("$sinf("), "");
    EXPECT_EQ(explained("2max$", Language::formula), "max");
    EXPECT_EQ(explained("a = max(1,\nb = $", Language::formula), "");
}

}  // namespace
}  // namespace wf::ui

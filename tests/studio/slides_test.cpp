#include "studio/files/slides.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "support/scratch.hpp"

namespace wf::studio {
namespace {

TEST(Slides, FollowTheOrderInWhichPeopleCount) {
    const test::Scratch scratch;
    for (const char* name : {"10 end.cu", "2 Wärme.CU", "1 start.cu", "notes.txt", ".hidden.cu"})
        scratch.write(name, name);
    const Slides slides(scratch.path());
    ASSERT_EQ(slides.count(), 3);
    EXPECT_EQ(slides.source(0).text, "1 start.cu");
    EXPECT_EQ(slides.source(1).text, "2 Wärme.CU");
    EXPECT_EQ(slides.index_of(scene::read_source(scratch / "10 end.cu")), 2);
    EXPECT_EQ(slides.index_of(scene::formula_source("x")), 3);
}

TEST(Slides, AreTheGalleryByDefault) {
    const Slides slides;
    ASSERT_EQ(slides.count(), scene::built_ins().size());
    for (std::size_t i = 0; i < slides.count(); ++i) EXPECT_EQ(slides.index_of(slides.source(i)), i);
    EXPECT_EQ(slides.source(0).name, "hello");
    EXPECT_EQ(slides.source(1).name, "vector_sum");
}

TEST(Slides, RefuseAFolderWithNoScenes) {
    const test::Scratch scratch;
    EXPECT_THROW(Slides(scratch.path()), Error);
    EXPECT_THROW(Slides(scratch / "missing"), Error);
}

}  // namespace
}  // namespace wf::studio

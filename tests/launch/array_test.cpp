#include "launch/array.hpp"

#include <gtest/gtest.h>

#include "launch/bad_access.hpp"
#include "launch/declared_arrays.hpp"
#include "launch/sequence.hpp"

namespace wf {
namespace {

Array floats(std::vector<std::size_t> shape, std::vector<std::size_t> strides = {}) {
    return {"a", ElementType::of(Scalar::f32), std::move(shape), std::move(strides)};
}

TEST(Array, NamesElementsInsideAndOutside) {
    EXPECT_EQ(floats({4, 8}).element_name(29), "a[3][5]");
    EXPECT_EQ(floats({4, 8}).element_name(32), "a[4][0]");
    EXPECT_EQ(floats({4, 8}).element_name(-1), "a[-1][7]");
    EXPECT_EQ(floats({2, 3, 4}).element_name(23), "a[1][2][3]");
    EXPECT_EQ(floats({}).element_name(0), "a");
    Array guessed = floats({4, 8});
    guessed.shape_origin = Origin::guessed;
    EXPECT_EQ(guessed.element_name(29), "a[29]");
}

TEST(Array, FindsEachElementAtItsOwnOffsetWhateverTheStrides) {
    for (const Array& array :
         {floats({3, 5}), floats({3, 5}, {32, 4}), floats({3, 5}, {4, 12}), floats({2, 3, 5}, {128, 32, 4})}) {
        for (std::size_t number = 0; number < array.count(); ++number)
            ASSERT_EQ(array.element_at(static_cast<std::int64_t>(array.offset_of(number)) + 3), number);
        EXPECT_FALSE(array.element_at(-1));
        EXPECT_FALSE(array.element_at(static_cast<std::int64_t>(array.bytes())));
    }
    EXPECT_EQ(floats({3, 5}, {4, 12}).offset_of(7), 28U);
    EXPECT_FALSE(floats({3, 5}, {32, 4}).element_at(20)) << "padding";
}

TEST(Array, IsViewedInItsOwnRowsOrWrapped) {
    EXPECT_EQ(view_size(floats({20, 28})), (Size{28, 20}));
    EXPECT_EQ(view_size(floats({2, 3, 4})), (Size{4, 6}));
    EXPECT_EQ(view_size(floats({64})), (Size{64, 1}));
    EXPECT_EQ(view_size(floats({1000})), (Size{32, 32}));
    EXPECT_EQ(view_size(floats({2, 20000})), (Size{256, 157}));
}

TEST(BadAccess, SpeaksInElementsWhereTheyAreKnownAndNeverInOffsets) {
    const Array array = floats({4, 8});
    BadAccess access{
        .kind = AccessKind::store, .bytes = 16, .memory = {Memory::Kind::buffer, "a", "", 128}, .offset = 120};
    EXPECT_EQ(describe(access, &array), "writes a[4][0], but 'a' runs from a[0][0] to a[3][7].");
    EXPECT_EQ(describe(access), "writes past the end of 'a'.");
    access.offset.reset();
    EXPECT_EQ(describe(access, &array), "writes far outside 'a'.");
    access.offset = 36;
    access.problem = BadAccess::Problem::misaligned;
    EXPECT_EQ(describe(access, &array),
              "writes 16 bytes at once, starting at a[1][1]. The address of such an access must be a multiple of 16.");
}

TEST(BadAccess, NamesAStructsMember) {
    const Array items{"items", {16, {{".tag", Scalar::i8}, {".weight", Scalar::f64, 1, 8}}}, {4}};
    EXPECT_EQ(name_at(items, 40), "items[2].weight");
    EXPECT_EQ(name_at(items, 36), "items[2]");
}

TEST(BadAccess, APictureIsIndexedAsItsPointerIs) {
    const Array bytes = through_pointer(Array::picture("out", {4, 2}, {Scalar::u8, 3}), "rgb", 1);
    EXPECT_EQ(name_at(bytes, 24), "rgb[24]");
    EXPECT_EQ(bytes.count(), 24U);
}

TEST(DeclaredArrays, DynamicSharedMemoryIsNamedOnlyIfItHasOneName) {
    const Memory dynamic{.kind = Memory::Kind::dynamic_shared, .bytes = 40};
    DeclaredArrays declared{{"a", floats({0})}, {"fixed", floats({4})}};
    EXPECT_EQ(declaration_of(dynamic, declared), floats({10}));
    declared["b"] = {"b", ElementType::of(Scalar::i32), {0}};
    EXPECT_FALSE(declaration_of(dynamic, declared));
}

TEST(Array, TypesAndShapesAreWrittenAsInC) {
    EXPECT_EQ(type_and_shape(floats({20, 28})), "float[20][28]");
    EXPECT_EQ(type_and_shape({"a", ElementType::of(Scalar::u32), {256}}), "unsigned[256]");
    EXPECT_EQ(type_and_shape(Array::picture("out", {64, 36}, {})), "uchar4[36][64]");
    Array guessed = floats({36, 64});
    guessed.shape_origin = Origin::guessed;
    EXPECT_EQ(type_and_shape(guessed), "float[]");
}

}  // namespace
}  // namespace wf

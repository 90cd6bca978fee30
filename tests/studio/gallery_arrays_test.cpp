#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "check/check.hpp"
#include "play/offscreen_player.hpp"
#include "support/backends.hpp"

namespace wf::test {
namespace {

using Numbers = std::vector<double>;

/// The gallery's scenes over arrays, each held to the same sums done on the host.
class GalleryArrays : public OnBackends {
  protected:
    std::map<std::string, Numbers> arrays_after(std::string_view name) {
        const auto executor = make_executor(false);
        const auto program = compile::build(scene::built_in_source(name));
        play::OffscreenPlayer offscreen(*executor, program);
        offscreen.configure({}, program->scene.view);
        offscreen.paint({});
        std::map<std::string, Numbers> arrays;
        for (const Array& array : offscreen.player().arrays()) {
            const std::vector<std::byte> bytes = offscreen.read(array);
            for (std::size_t i = 0; i < array.count(); ++i)
                arrays[array.name].push_back(array.element.numbers(&bytes[array.offset_of(i)]).at(0));
        }
        return arrays;
    }
};
WF_ON_BACKENDS(GalleryArrays);

TEST_P(GalleryArrays, BothVectorSumsAdd) {
    const auto arrays = arrays_after("vector_sum");
    Numbers sums(20);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = arrays.at("a").at(i) + arrays.at("b").at(i);
    EXPECT_EQ(arrays.at("c"), sums);
    EXPECT_EQ(arrays_after("grid_stride"), arrays);
}

TEST_P(GalleryArrays, BothProductsMultiplyTheSameMatrices) {
    const auto arrays = arrays_after("product");
    Numbers product(64);
    for (std::size_t i = 0; i < product.size(); ++i)
        for (std::size_t k = 0; k < 12; ++k)
            product[i] += arrays.at("a").at(i / 8 * 12 + k) * arrays.at("b").at(k * 8 + i % 8);
    EXPECT_EQ(arrays.at("c"), product);
    EXPECT_EQ(arrays_after("tiled_product"), arrays);
}

TEST_P(GalleryArrays, AllThreeTransposesTranspose) {
    Numbers transposed;
    for (int row = 0; row < 64; ++row)
        for (int column = 0; column < 64; ++column) transposed.push_back(column * 64 + row);
    for (const char* name : {"transpose", "transpose_tiled", "transpose_padded"})
        EXPECT_EQ(arrays_after(name).at("b"), transposed) << name;
}

TEST_P(GalleryArrays, TheConvolutionTakesZerosPastTheEnds) {
    const auto arrays = arrays_after("convolution");
    Numbers sums(24);
    for (int i = 0; i < 24; ++i)
        for (int j = 0; j < 24; ++j) sums[i] += std::max(3 - std::abs(i - j), 0) * arrays.at("a").at(j);
    EXPECT_EQ(arrays.at("b"), sums);
}

TEST_P(GalleryArrays, TheHistogramCounts) {
    const auto arrays = arrays_after("histogram");
    Numbers bins(6);
    for (const double value : arrays.at("values")) ++bins.at(static_cast<std::size_t>(value));
    EXPECT_EQ(arrays.at("bins"), bins);
}

TEST_P(GalleryArrays, TheReductionTotalsEachBlock) {
    const auto arrays = arrays_after("reduction");
    Numbers totals(2);
    for (std::size_t i = 0; i < 32; ++i) totals[i / 16] += arrays.at("a").at(i);
    EXPECT_EQ(arrays.at("totals"), totals);
}

TEST_P(GalleryArrays, TheScanGivesRunningTotals) {
    const auto arrays = arrays_after("scan");
    Numbers totals = arrays.at("a");
    std::partial_sum(totals.begin(), totals.end(), totals.begin());
    EXPECT_EQ(arrays.at("totals"), totals);
}

TEST_P(GalleryArrays, TheTextureBlendsItsNeighbours) {
    EXPECT_EQ(arrays_after("texture").at("smooth"),
              (Numbers{0, 2, 4, 6, 8, 7, 6, 5, 4, 8, 12, 16, 20, 18, 16, 14, 12}));
}

TEST(GalleryDescriptions, StateTheCostsThatAreCounted) {
    const auto costs = [](const char* name) {
        return check::check_scene(scene::built_in_source(name)).statistics.value();
    };
    EXPECT_EQ(costs("product").global_loads, 4 * costs("tiled_product").global_loads);
    const Statistics plain = costs("transpose");
    EXPECT_EQ(plain.sectors_per_load, 4);
    EXPECT_EQ(plain.sectors_per_store, 32);
    const Statistics tiled = costs("transpose_tiled");
    EXPECT_EQ(tiled.sectors_per_store, 4);
    EXPECT_EQ(tiled.bank_conflicts, 31 * tiled.warps);
    EXPECT_EQ(costs("transpose_padded").bank_conflicts, 0U);
}

}  // namespace
}  // namespace wf::test

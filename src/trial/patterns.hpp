#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "trial/sampler.hpp"

// The regularities that a sample shows.
namespace wf::trial {

/// The shortest side that is told from a count of channels or a filter's radius.
inline constexpr std::int64_t least_side = 8;

/// How far apart, in bytes, neighbouring threads use an array.
struct Steps {
    std::int64_t pixel = 0;      ///< The shorter of the steps along x and y.
    std::int64_t row = 0;        ///< The longer; 0 if the threads lie in one line.
    bool x_counts_rows = false;  ///< The longer is the one along x.

    std::int64_t row_length() const { return row % pixel == 0 ? row / pixel : 0; }
};

/// Nothing unless nearly every thread's address follows from its place.
std::optional<Steps> steps_of(const Spans& spans);

/// Just past the last byte that any thread used.
std::int64_t end_of(const Spans& spans);

/// Of these lengths, the one at which the pixels that were written resemble those a row further on about as much as
/// their neighbours, if the other lengths clearly do not. `pixel` is in bytes.
std::optional<std::int64_t> coherent_row(const Sample& sample, Scalar element, std::int64_t pixel,
                                         const std::vector<std::int64_t>& lengths);

/// The share of the pixels that were written whose right-hand neighbours differ from them; nothing if few have one.
std::optional<double> share_of_edges(const Sample& sample, Scalar element, std::int64_t pixel);

/// The first block, and those to its right and below it.
std::vector<Dim3> corner_blocks(const LaunchShape& shape);
/// Two blocks in the middle, and the first.
std::vector<Dim3> middle_blocks(const LaunchShape& shape);

/// Of a grid that is one line: the blocks of that many threads, from each of those threads on.
std::vector<Dim3> runs_of_blocks(const LaunchShape& shape, const std::vector<std::int64_t>& starts,
                                 std::int64_t threads);

}  // namespace wf::trial

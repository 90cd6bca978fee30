#pragma once

#include <string>
#include <vector>

#include "inspect/edit.hpp"
#include "inspect/maps/footprint.hpp"
#include "inspect/source/listing.hpp"

namespace wf::inspect {

/// What a kernel's own source calls the parts of its index into one array. A name that it lacks is empty.
struct IndexNames {
    std::string x;  ///< The variable that numbers the threads of the whole grid along x.
    std::string y;
    std::string width;  ///< A parameter, a constant or a number, as are the next two.
    std::string height;
    std::string count;
};

/// Proposes changes to how a kernel finds its element.
class IndexProposer {
  public:
    /// Fills in `x` and `y` of the names. `store_line` is where the kernel writes the array.
    IndexProposer(const SourceFile& source, int kernel_line, int store_line, IndexNames names);

    const IndexNames& names() const { return names_; }
    /// `y * width + x` in the source's names, or else in words.
    std::string index_text() const;

    /// Ways to keep the threads past the edge from working.
    std::vector<Proposal> guard(Footprint::Form form) const;
    /// Mends a guard that compares x with the height and y with the width.
    std::vector<Proposal> crossed_guard() const;
    /// The width in place of the grid's width, or of the height.
    std::vector<Proposal> row_length() const;
    std::vector<Proposal> transposed() const;
    std::vector<Proposal> times_channels(int channels) const;
    /// The usual sum of the block's and the thread's index, along each of `axes`.
    std::vector<Proposal> own_place(std::string_view axes) const;
    /// Shares the rounds of the loops around the store out among the threads.
    std::vector<Proposal> shared_loops(bool has_rows) const;

  private:
    /// Nothing if the kernel has none of `codes`.
    std::vector<Proposal> replacing(const std::vector<std::string>& codes, const std::string& replacement) const;

    const SourceFile& source_;
    Tokens body_;
    int store_line_;
    IndexNames names_;
    int x_line_ = 0;
    int y_line_ = 0;
};

}  // namespace wf::inspect

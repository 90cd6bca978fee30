#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/origin.hpp"
#include "scene/stated_argument.hpp"

// What the reader and a trial run tell each other.
namespace wf::scene {

/// What reading a source leaves for a trial run to settle.
struct OpenQuestions {
    /// Whole-number arguments of the main launch, in their order, any of which may tell the kernel its size.
    std::vector<std::string> integers;
    bool size = false;                ///< The kernel is not told it, and no directive states it.
    bool sides_known = false;         ///< The host allocates two sides, so only their order is open.
    std::size_t allocated_bytes = 0;  ///< For the picture, by the host; 0 if that is unknown.
    /// The size that those bytes suit, if it is a little more or less each way than the kernel is told.
    std::optional<Size> size_with_margin;
    bool format = false;  ///< The pointer's type allows several readings.
    bool order = false;
    bool channels = false;  ///< Of an input image, or of rows whose length the host passes.
    bool in_place = false;
    /// By `BufferSpec::name`: arrays of reals that a filter only reads, and that the host is not seen to fill.
    std::vector<std::string> tables;
    /// Likewise: those that could hold pixels, and are zeros only because nothing is seen to fill them.
    std::vector<std::string> unfilled;
};

/// What a trial run saw the kernel do. The source is then read again with it.
struct Observed {
    struct Role {
        ArgumentRole role = ArgumentRole::value;
        Origin origin = Origin::observed;

        bool operator==(const Role&) const = default;
    };

    /// The key of the picture in `channels` and `planar`.
    static constexpr const char* picture = "";

    /// Each kernel's pointers that its source seems to store through, and its compiled code does not.
    std::map<std::string, std::set<std::string>> unwritten;
    std::map<std::string, Role> roles;
    std::optional<Size> size;
    Origin size_origin = Origin::observed;
    bool has_margin = false;  ///< The picture has `OpenQuestions::size_with_margin`.
    std::optional<PixelFormat> format;
    Origin format_origin = Origin::observed;
    bool floats_to_255 = false;
    /// By `BufferSpec::name`: how many numbers apart neighbouring threads use it.
    std::map<std::string, int> channels;
    std::set<std::string> planar;  ///< Likewise: those in which a thread uses three pixels a whole picture apart.

    bool reads_picture = false;  ///< Before it writes there.
    bool column_major = false;
    std::optional<int> vertex_height;
    /// For each of `OpenQuestions::tables` of which all threads read the same few elements: how many.
    std::map<std::string, std::size_t> table_lengths;
    /// Those of `OpenQuestions::unfilled` that nothing writes, and of which each thread reads around its own pixel.
    std::set<std::string> images;
    /// Better guesses for controls, where the first ones left the picture with next to no detail.
    std::map<std::string, double> guesses;

    bool operator==(const Observed&) const = default;
};

}  // namespace wf::scene

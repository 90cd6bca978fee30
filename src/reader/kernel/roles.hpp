#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "reader/context.hpp"
#include "reader/cuda/types.hpp"

namespace wf::reader {

/// What a name says that a value is: the rows of the binding table, with the spellings that course code uses.
enum class Meaning { none, width, height, side, extent, count, pitch, seconds, ticks, mouse };

Meaning meaning_of(std::string_view name, const Member& field);
/// For a host constant, which is taken to be an `int`.
Meaning meaning_of(std::string_view name);
/// Whether a host constant is the width, the height or both.
bool is_side_name(std::string_view name);

/// Whether a host variable is `channels`, `comp` or the like.
bool names_channels(std::string_view name);

/// Whether a pointer's name is `input`, `in`, `src` or the like.
bool names_input(std::string_view name);
/// Whether it is `image`, `rgbaImage`, `pixels` or the like.
bool names_image(std::string_view name);

struct StateName {
    bool is_next = false;
    std::string pair;  ///< What `previous_heat` and `next_heat` have in common.
};

std::optional<StateName> state_name(std::string_view name);
/// By the pointer's stated role, else by its name.
std::optional<StateName> state_of(const Parameter& pointer);

/// The format that a pointer to this type paints in: with 0 channels if a trial run must tell.
std::optional<PixelFormat> format_of(const Type& element);
/// Whether it has a format of bytes, ints or floats. Beside such a pointer, one to doubles is for working in.
bool is_usual_for_pictures(const Type& element);

}  // namespace wf::reader

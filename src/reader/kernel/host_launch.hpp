#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reader/context.hpp"
#include "reader/cuda/device_code.hpp"

// What a file's own host code says about the picture and the launch.
namespace wf::reader {

/// A smaller number counts channels or bytes, or is a filter's size.
inline constexpr double smallest_side = 8;

/// Whether the host's expression mentions the buffer of that name, and not just one that is called the same.
bool names_buffer(const Reading& reading, Tokens expression, std::string_view buffer);

bool is_allocated(const Reading& reading, const Parameter& pointer);
/// The bytes that the host allocates for a pointer.
Expression allocated_bytes(const Reading& reading, const Parameter& pointer);
/// The function that launches with the pointer, if it allocates that too; else null.
const Item* allocating_launcher(const Reading& reading, const Parameter& pointer);

/// What the host copies into a buffer; empty if nothing.
Tokens copied_into(const Reading& reading, const Parameter& pointer);

/// The elements that the host gives a pointer, by a copy or in memory that it shares; empty if they are unknown.
std::vector<std::byte> host_contents(const Reading& reading, const Parameter& pointer);

struct ImpliedSize {
    Size size;
    Origin origin = Origin::read;
    Token place;
    std::string reason;         ///< For its note.
    bool is_allocated = false;  ///< Its sides are the factors of an allocation.
    bool is_launched = false;   ///< They are those of the grid of threads.
};

/// The size that the allocation, else a constant that the kernel uses, else the launch's shape implies.
std::optional<ImpliedSize> implied_size(const Reading& reading, const Call& painter, const Items& kept);

/// Makes the host's `variable`, such as `width`, `image->cols` or `image.width()`, hold that value everywhere.
void supply_value(const Reading& reading, Tokens variable, Expression value);
/// Where the host leaves the number of channels to an image that it loads, the image that stands in for it has three.
void supply_channels(const Reading& reading);

/// Likewise it has that size. Does nothing, and returns false, unless that explains what is allocated for the picture.
bool supply_image_size(const Reading& reading, const Parameter& picture, Size size);

/// With `width` and `height` in place of the constants that are the picture's sides, so that it follows the size.
/// `axis` says which is meant when they are equal.
Expression in_terms_of_size(Expression expression, Size size, int axis = 0);

/// Whether the call's `<<<>>>` asks for more threads in a block than CUDA allows.
bool has_too_large_block(const Reading& reading, const Call& call);

/// Gives the launch the block, grid and shared memory of the call's `<<<>>>`, as expressions of size and block.
void read_configuration(const Reading& reading, const Call& call, LaunchSpec& launch);

}  // namespace wf::reader

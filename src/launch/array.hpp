#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/origin.hpp"
#include "launch/element_type.hpp"
#include "launch/texture.hpp"
#include "picture/frame.hpp"

namespace wf {

/// Memory as the source sees it: a buffer that a kernel is given, or a variable that it declares.
struct Array {
    std::string name;
    ElementType element;
    /// As in C, the slowest index first: `{20, 12}` for `a[20][12]`. Empty for a variable that is no array.
    std::vector<std::size_t> shape;
    /// Bytes from one index to the next, for each of `shape`. Empty if the elements are packed as in C.
    std::vector<std::size_t> strides;
    Origin shape_origin = Origin::stated;
    bool output = false;  ///< Every element must be written.
    /// For a picture, whose elements are its pixels and whose shape is `{height, width}`.
    std::optional<PixelFormat> pixels;
    Origin format_origin = Origin::stated;
    BufferPlace placement;

    static Array picture(std::string name, Size size, PixelFormat format);

    std::size_t count() const;
    std::size_t bytes() const;
    /// Where the element with that number starts. Elements are numbered as in C, from 0.
    std::size_t offset_of(std::size_t number) const;
    /// The number of the element that a byte belongs to; nothing outside the array, or in the padding of a row.
    std::optional<std::size_t> element_at(std::int64_t offset) const;

    /// `tile[3][5]`. A number outside the array shows in the first subscript, as in `tile[-1][7]`.
    std::string element_name(std::int64_t number) const;

    bool operator==(const Array&) const = default;
};

/// As C declares it, without the name: `float[20][28]`. A guessed shape is written `float[]`.
std::string type_and_shape(const Array& array);

/// How the 2D and 3D views lay the elements out, in their own order. A 2D array keeps its rows, and the slices of a 3D
/// one lie below each other. One of more than 64 elements in one dimension, or with a side that is too long for a
/// picture, is wrapped into rows whose length is a power of two, so its last row may be short.
Size view_size(const Array& array);

}  // namespace wf

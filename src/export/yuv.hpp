#pragma once

#include <cstddef>
#include <cstdint>

#include "export/image_view.hpp"

namespace wf::output {

enum class Matrix { bt601, bt709 };

inline Size chroma_size(Size luma) { return {divide_up(luma.width, 2), divide_up(luma.height, 2)}; }
inline std::size_t yuv420_bytes(Size size) { return size.area() + 2 * chroma_size(size).area(); }

/// Writes the Y, Cb and Cr planes of `size`, in limited range, each chroma sample the mean of four pixels. Where `size`
/// is larger than the image, its last column and row are repeated.
void to_yuv420(ImageView image, Size size, Matrix matrix, std::uint8_t* planes);

}  // namespace wf::output

// Reads picture files. Each format has the library that reads most of its kinds, and none applies a gamma or a
// colour profile: a kernel gets the numbers that are in the file, as it would from a course's own loader.

#include <SDL2/SDL_error.h>
#include <SDL2/SDL_surface.h>
#include <fmt/format.h>
#include <libexif/exif-data.h>
#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstring>
#include <memory>

#include "core/error.hpp"
#include "core/files.hpp"
#include "picture/image.hpp"

namespace wf {
namespace {

constexpr std::size_t max_image_file_bytes = std::size_t{1} << 30;

const unsigned char* unsigned_bytes(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

unsigned char* pixel_bytes(Image& image) { return reinterpret_cast<unsigned char*>(image.pixels.data()); }

/// How the camera was held, from 1 to 8. `exif` is a whole JPEG, or a block that starts with `Exif`.
int orientation_in(std::string_view exif) {
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
        exif_data_new_from_data(unsigned_bytes(exif), static_cast<unsigned>(exif.size())), exif_data_unref);
    const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort)) return 1;
    const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

bool is_transposed(int orientation) { return orientation >= 5; }

Size upright(Size stored, int orientation) {
    return is_transposed(orientation) ? Size{stored.height, stored.width} : stored;
}

Image upright(Image stored, int orientation) {
    if (orientation == 1) return stored;
    const bool transposed = is_transposed(orientation);
    const bool columns_reversed = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool rows_reversed = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const auto [width, height] = stored.size;
    Image shown(upright(stored.size, orientation));
    for (int y = 0; y < height; ++y) {
        const int row = rows_reversed ? height - 1 - y : y;
        for (int x = 0; x < width; ++x) {
            const int column = columns_reversed ? width - 1 - x : x;
            (transposed ? shown.at(row, column) : shown.at(column, row)) = stored.at(x, y);
        }
    }
    return shown;
}

/// libpng's simple interface always converts to sRGB, so this uses the full one.
class PngDecoder {
  public:
    explicit PngDecoder(std::string_view bytes) : rest_(bytes) {}
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;
    ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Size upright_size() {
        read_header();
        return upright(size_, orientation());
    }

    Image decode() {
        read_header();
        image_ = Image(size_);
        if (setjmp(png_jmpbuf(png_)) != 0) throw Error(message_ + ".");
        png_set_expand(png_);
        png_set_scale_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
        for (int pass = png_set_interlace_handling(png_); pass > 0; --pass) {
            for (int y = 0; y < image_.size.height; ++y)
                png_read_row(png_, reinterpret_cast<png_bytep>(&image_.at(0, y)), nullptr);
        }
        return upright(std::move(image_), orientation());
    }

  private:
    void read_header() {
        // An error comes back here by longjmp, so whatever has a destructor is a member.
        if (setjmp(png_jmpbuf(png_)) != 0) throw Error(message_ + ".");
        png_set_read_fn(png_, this, take);
        png_read_info(png_, info_);
        size_ = {static_cast<int>(png_get_image_width(png_, info_)),
                 static_cast<int>(png_get_image_height(png_, info_))};
        check_size(size_);
    }

    int orientation() const {
        png_uint_32 count = 0;
        png_bytep exif = nullptr;
        if (png_get_eXIf_1(png_, info_, &count, &exif) == 0) return 1;
        return orientation_in(std::string("Exif\0\0", 6).append(exif, exif + count));
    }

    static void take(png_structp png, png_bytep data, std::size_t count) {
        std::string_view& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
        if (count > rest.size()) png_error(png, "The file is cut short");
        std::memcpy(data, rest.data(), count);
        rest.remove_prefix(count);
    }
    static void on_error(png_structp png, png_const_charp message) {
        static_cast<PngDecoder*>(png_get_error_ptr(png))->message_ = message;
        png_longjmp(png, 1);
    }
    static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

    std::string_view rest_;
    std::string message_;
    Size size_;
    Image image_;
    png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning);
    png_infop info_ = png_create_info_struct(png_);
};

using TurboJpeg = std::unique_ptr<void, decltype(&tj3Destroy)>;

/// Inks are stored inverted, so 255 is bare paper. The fourth of them, black, was read into `a`.
Rgba from_inks(Rgba inks) {
    const auto level = [&](int ink) { return static_cast<std::uint8_t>((ink * inks.a + 127) / 255); };
    return {level(inks.r), level(inks.g), level(inks.b)};
}

class JpegDecoder {
  public:
    explicit JpegDecoder(std::string_view bytes) : bytes_(bytes) {
        check(tj3DecompressHeader(jpeg_.get(), unsigned_bytes(bytes), bytes.size()));
        size_ = {tj3Get(jpeg_.get(), TJPARAM_JPEGWIDTH), tj3Get(jpeg_.get(), TJPARAM_JPEGHEIGHT)};
        if (size_.width < 1) throw Error("The file ends before its picture starts.");
        check_size(size_);
    }

    Size upright_size() const { return upright(size_, orientation_in(bytes_)); }

    Image decode() {
        Image image(size_);
        const int colours = tj3Get(jpeg_.get(), TJPARAM_COLORSPACE);
        const bool inks = colours == TJCS_CMYK || colours == TJCS_YCCK;
        check(tj3Decompress8(jpeg_.get(), unsigned_bytes(bytes_), bytes_.size(), pixel_bytes(image), 0,
                             inks ? TJPF_CMYK : TJPF_RGBA));
        if (inks) std::ranges::transform(image.pixels, image.pixels.begin(), from_inks);
        return upright(std::move(image), orientation_in(bytes_));
    }

  private:
    /// Cameras write stray bytes and odd headers, of which libjpeg warns, and then it decodes the picture whole.
    void check(int result) const {
        if (result != 0 && tj3GetErrorCode(jpeg_.get()) != TJERR_WARNING) throw Error(tj3GetErrorStr(jpeg_.get()));
    }

    std::string_view bytes_;
    TurboJpeg jpeg_{tj3Init(TJINIT_DECOMPRESS), tj3Destroy};
    Size size_;
};

/// PPM and PGM, as bytes or as text, which the library takes only by name.
Image load_netpbm(const std::filesystem::path& path) {
    const TurboJpeg loader(tj3Init(TJINIT_COMPRESS), tj3Destroy);
    tj3Set(loader.get(), TJPARAM_MAXPIXELS, max_picture_side * max_picture_side);
    Size size;
    int format = TJPF_RGBA;
    const std::unique_ptr<unsigned char, decltype(&tj3Free)> pixels(
        tj3LoadImage8(loader.get(), path.c_str(), &size.width, 1, &size.height, &format), tj3Free);
    if (!pixels) throw Error(tj3GetErrorStr(loader.get()));
    check_size(size);
    Image image(size);
    std::copy_n(pixels.get(), size.area() * sizeof(Rgba), pixel_bytes(image));
    return image;
}

Size bmp_size(std::string_view bytes) {
    struct {
        std::int32_t header_bytes, width, height;
    } header{};
    constexpr std::size_t header_start = 14;
    if (bytes.size() < header_start + sizeof header) throw Error("The file is cut short.");
    std::memcpy(&header, bytes.data() + header_start, sizeof header);
    // The oldest kind has 16 bits for each, and a negative height means that the top row comes first.
    const Size size = header.header_bytes == 12 ? Size{header.width & 0xFFFF, header.width >> 16}
                                                : Size{header.width, std::abs(std::max(header.height, -INT32_MAX))};
    check_size(size);
    return size;
}

Image decode_bmp(std::string_view bytes) {
    using Surface = std::unique_ptr<SDL_Surface, decltype(&SDL_FreeSurface)>;
    bmp_size(bytes);  // SDL would make room for whatever size a header claims.
    const Surface stored(SDL_LoadBMP_RW(SDL_RWFromConstMem(bytes.data(), static_cast<int>(bytes.size())), 1),
                         SDL_FreeSurface);
    const Surface rgba(stored ? SDL_ConvertSurfaceFormat(stored.get(), SDL_PIXELFORMAT_RGBA32, 0) : nullptr,
                       SDL_FreeSurface);
    if (!rgba) throw Error(fmt::format("It is a damaged BMP, or a rare kind. {}", SDL_GetError()));
    Image image({rgba->w, rgba->h});
    const auto* row = static_cast<const std::byte*>(rgba->pixels);
    for (int y = 0; y < rgba->h; ++y, row += rgba->pitch)
        std::ranges::copy(std::span(row, image.row(y).size_bytes()), std::as_writable_bytes(image.row(y)).begin());
    return image;
}

enum class ImageFormat { png, jpeg, bmp, netpbm };

ImageFormat image_format_of(std::string_view bytes) {
    const auto starts = [&](const char* mark) { return bytes.starts_with(mark); };
    if (starts("\x89PNG")) return ImageFormat::png;
    if (starts("\xFF\xD8")) return ImageFormat::jpeg;
    if (starts("BM")) return ImageFormat::bmp;
    if (std::ranges::any_of(std::array{"P2", "P3", "P5", "P6"}, starts)) return ImageFormat::netpbm;
    throw Error("It is not a PNG, JPEG, BMP, PPM or PGM.");
}

template <typename Use>
auto with_image_file(const std::filesystem::path& path, const Use& use) {
    const std::string bytes = read_file(path, max_image_file_bytes);
    try {
        return use(image_format_of(bytes), bytes);
    } catch (const Error& error) {
        throw Error(fmt::format("Cannot read the picture {}: {}", path.string(), error.what()));
    }
}

}  // namespace

std::vector<std::string> image_extensions() { return {".png", ".jpg", ".jpeg", ".bmp", ".ppm", ".pgm", ".pnm"}; }

Image decode_png(std::string_view bytes) { return PngDecoder(bytes).decode(); }

Image read_image(const std::filesystem::path& path) {
    return with_image_file(path, [&](ImageFormat format, std::string_view bytes) {
        if (format == ImageFormat::png) return decode_png(bytes);
        if (format == ImageFormat::jpeg) return JpegDecoder(bytes).decode();
        return format == ImageFormat::bmp ? decode_bmp(bytes) : load_netpbm(path);
    });
}

Size image_size(const std::filesystem::path& path) {
    return with_image_file(path, [&](ImageFormat format, std::string_view bytes) {
        if (format == ImageFormat::png) return PngDecoder(bytes).upright_size();
        if (format == ImageFormat::jpeg) return JpegDecoder(bytes).upright_size();
        return format == ImageFormat::bmp ? bmp_size(bytes) : load_netpbm(path).size;
    });
}

}  // namespace wf

#include "export/png.hpp"

#include <fmt/format.h>
#include <png.h>

#include <cerrno>
#include <csetjmp>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "core/error.hpp"
#include "core/files.hpp"

namespace wf::output {
namespace {

constexpr const char* scene_keyword = "Warpfield scene";
constexpr std::size_t max_png_bytes = std::size_t{1} << 30;

/// libpng reports errors by longjmp, which must not pass any C++ object that has a destructor.
class PngCalls {
  public:
    static void on_error(png_structp png, png_const_charp message) {
        static_cast<PngCalls*>(png_get_error_ptr(png))->message_ = message;
        png_longjmp(png, 1);
    }
    static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

    /// `call` makes libpng calls only. Throws Error if one fails.
    template <typename Call>
    void run(png_structp png, const Call& call) {
        if (setjmp(png_jmpbuf(png)) != 0) throw Error(message_ + ".");
        call();
    }

  private:
    std::string message_;
};

struct PngWriter : PngCalls {
    PngWriter() = default;
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;
    ~PngWriter() { png_destroy_write_struct(&png, &info); }

    std::string bytes;
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, static_cast<PngCalls*>(this), on_error, on_warning);
    png_infop info = png_create_info_struct(png);
};

struct PngReader : PngCalls {
    PngReader() = default;
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, static_cast<PngCalls*>(this), on_error, on_warning);
    png_infop info = png_create_info_struct(png);
};

void append_png_bytes(png_structp png, png_bytep data, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), count);
}

void take_png_bytes(png_structp png, png_bytep data, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (count > rest.size()) png_error(png, "The file is cut short");
    std::memcpy(data, rest.data(), count);
    rest.remove_prefix(count);
}

}  // namespace

void encode_png(ImageView image, const ByteSink& sink, const PngOptions& options) {
    PngWriter writer;
    png_structp png = writer.png;
    writer.run(png, [&] {
        png_set_write_fn(png, &writer.bytes, append_png_bytes, [](png_structp) {});
        png_set_IHDR(png, writer.info, image.size.width, image.size.height, 8,
                     options.transparent ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_set_sRGB(png, writer.info, PNG_sRGB_INTENT_PERCEPTUAL);
        // Trying every filter at zlib's usual level takes several times as long, for files that are little smaller.
        png_set_filter(png, 0, PNG_FILTER_SUB | PNG_FILTER_UP);
        png_set_compression_level(png, 3);
        if (!options.scene.empty()) {
            png_text text{};
            text.compression = PNG_ITXT_COMPRESSION_zTXt;
            text.key = const_cast<char*>(scene_keyword);
            text.text = const_cast<char*>(options.scene.c_str());
            png_set_text(png, writer.info, &text, 1);
        }
        png_write_info(png, writer.info);
        if (!options.transparent) png_set_filler(png, 0, PNG_FILLER_AFTER);
    });
    for (int y = 0; y < image.size.height; ++y) {
        writer.run(png, [&] { png_write_row(png, &image.row(y)->r); });
        if (y % 64 != 63) continue;
        sink(writer.bytes);
        writer.bytes.clear();
        if (options.progress) options.progress((y + 1.0) / image.size.height);
    }
    writer.run(png, [&] { png_write_end(png, nullptr); });
    sink(writer.bytes);
}

void write_png(const std::filesystem::path& path, ImageView image, const PngOptions& options) {
    PendingFile file(path);
    encode_png(image, [&](std::string_view bytes) { file.write(bytes); }, options);
    file.commit();
}

std::filesystem::path save_screenshot(const std::filesystem::path& folder, std::string_view stem, ImageView image,
                                      const PngOptions& options) {
    std::string png;
    encode_png(image, [&](std::string_view bytes) { png += bytes; }, options);
    for (int number = 1;; ++number) {
        std::filesystem::path path =
            folder / (number == 1 ? fmt::format("{}.png", stem) : fmt::format("{}-{}.png", stem, number));
        // Creating the file exclusively claims its name, even against another program.
        std::FILE* claim = std::fopen(path.c_str(), "wxe");
        if (claim == nullptr && errno == EEXIST) continue;
        if (claim == nullptr) {
            throw Error(fmt::format("Cannot write {}: {}.", path.string(), std::generic_category().message(errno)));
        }
        std::fclose(claim);
        try {
            write_file(path, png);
        } catch (const Error&) {
            std::remove(path.c_str());
            throw;
        }
        return path;
    }
}

std::optional<std::string> read_png_scene(const std::filesystem::path& path) {
    const std::string bytes = read_file(path, max_png_bytes);
    std::string_view rest = bytes;
    PngReader reader;
    try {
        reader.run(reader.png, [&] {
            png_set_read_fn(reader.png, &rest, take_png_bytes);
            png_read_info(reader.png, reader.info);
        });
    } catch (const Error& error) {
        throw Error(fmt::format("Cannot read {}: {}", path.string(), error.what()));
    }
    png_textp texts = nullptr;
    const int count = png_get_text(reader.png, reader.info, &texts, nullptr);
    for (int i = 0; i < count; ++i) {
        if (std::strcmp(texts[i].key, scene_keyword) == 0) return texts[i].text;
    }
    return std::nullopt;
}

}  // namespace wf::output

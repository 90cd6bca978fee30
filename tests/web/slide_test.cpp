#include "web/slide.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/text.hpp"
#include "play/offscreen_player.hpp"
#include "ptx/independence.hpp"
#include "sim/executor.hpp"
#include "support/scratch.hpp"
#include "web/archive.hpp"
#include "web/own_folders.hpp"
#include "web/page_file.hpp"

namespace wf::web {
namespace {

using testing::HasSubstr;
using testing::Not;

std::vector<std::byte> painted(const play::FrameRequest& frame, sim::Share share = {}) {
    const auto simulator = sim::make_executor();
    play::OffscreenPlayer player(*simulator, frame.program);
    player.configure(frame.settings, frame.view);
    sim::set_share(*simulator, share);
    return player.paint(frame.moment).picture;
}

TEST(Slide, PaintsTheSameOnceUnpacked) {
    for (const char* name : {"interference", "life", "convolution"}) {
        const scene::Settings settings{.size = name == std::string("convolution") ? std::nullopt
                                                                                  : std::optional(Size{48, 32})};
        const auto program = compile::build(scene::built_in_source(name), settings);
        const play::FrameRequest frame{program, settings, program->scene.view, {Time(1, 3)}};
        const Slide slide = unpack(pack({frame}));
        EXPECT_EQ(slide.opening.view, frame.view) << name;
        EXPECT_EQ(slide.opening.moment, frame.moment) << name;
        EXPECT_EQ(painted(slide.opening), painted(frame)) << name;
    }
}

TEST(Slide, NamesNoFolderOfThisMachineEvenAsAListOfBytes) {
    const test::Scratch folder;
    folder.write("private/inc/twice.cuh", "__device__ float twice(float x) { assert(x < 9); return 2 * x; }");
    const auto path =
        folder.write("private/half.cu", fmt::format("#include <cassert>\n#include <cuda_fp16.h>\n#include \"{}\"\n"
                                                    "__device__ float field(float x, float y, float t) {{ return "
                                                    "twice(__half2float(hsin(__float2half(x)))); }}",
                                                    (folder / "private/inc/twice.cuh").string()));
    const auto program = compile::build(scene::read_source(path));
    const std::vector<std::byte> packed = pack({{program}});

    const auto as_listed = [](std::string_view ptx) {
        std::string bytes;
        for (std::size_t at = ptx.find(".b8 "); at != std::string::npos; at = ptx.find(".b8 ", at + 1))
            for (const std::string_view number : split(ptx.substr(at + 4, ptx.find('\n', at) - at - 4), ","))
                bytes += static_cast<char>(to_number<int>(number).value_or(0));
        return bytes;
    };
    const std::string here = std::filesystem::current_path().string();
    ASSERT_THAT(as_listed(program->debug_code().ptx), HasSubstr(here));
    const std::string text = std::string(reinterpret_cast<const char*>(packed.data()), packed.size()) +
                             as_listed(unpack(packed).opening.program->debug_code().ptx);
    for (const std::string& path_part :
         {folder.path().string(), here, nvrtc::cuda_include_folder().string(), std::string("private")})
        EXPECT_EQ(text.find(path_part), std::string::npos) << path_part;
    EXPECT_EQ(unpack(packed).opening.program->declared_arrays(), program->declared_arrays());
}

TEST(Slide, ArithmeticThatLooksLikeAFolderStays) {
    const OwnFolders folders({"/tmp/x.cu", "/tmp/me/cat.png", "n/f.cu"});
    EXPECT_EQ(folders.removed_from("x = a/tmp/b + n/2; // image=/tmp/me/cat.png [/tmp/me/notes]"),
              "x = a/tmp/b + n/2; // image=cat.png [notes]");
    EXPECT_EQ(folders.removed_from("(n/2)"), "(n/2)");
    EXPECT_EQ(folders.removed_from("n/f.cu"), "f.cu");
}

TEST(Archive, KeepsEveryWholeNumberOfALongDoubleAndRefusesTooFewBytes) {
    const std::vector<long double> numbers{18446744073709551615.0L, -9223372036854775807.0L,
                                           static_cast<long double>(0.1)};
    Archive writing;
    writing.write(numbers);
    const std::vector<std::byte> bytes = writing.take_bytes();
    std::vector<long double> read;
    Archive{std::span(bytes)}(read);
    EXPECT_EQ(read, numbers);
    EXPECT_THROW(Archive{std::span(bytes).first(bytes.size() - 1)}(read), Error);
}

TEST(Shares, EachPixelIsPaintedByOneOfThem) {
    const scene::Settings settings{.size = Size{333, 211}};
    const play::FrameRequest frame{compile::build(scene::built_in_source("ripple")), settings};
    std::vector<std::byte> together(painted(frame).size());
    for (std::uint32_t part = 0; part < 3; ++part) {
        const std::vector<std::byte> own = painted(frame, {part, 3});
        std::size_t pixels = 0;
        for (std::size_t at = 0; at < own.size(); ++at) together[at] ^= own[at];
        for (std::size_t alpha = 3; alpha < own.size(); alpha += 4) pixels += own[alpha] != std::byte{0} ? 1 : 0;
        EXPECT_NEAR(static_cast<double>(pixels), 333 * 211 / 3.0, 333 * 211 / 10.0);
    }
    EXPECT_TRUE(together == painted(frame));
}

TEST(Shares, OnlyBlocksThatCannotSeeEachOtherAreIndependent) {
    const auto independent = [](std::string_view body) {
        const ptx::Module module = ptx::parse(nvrtc::compile_cuda(fmt::format(
            "__device__ int total;\n"
            "extern \"C\" __global__ void k(int* in, int* out) {{ __shared__ int s[64]; int i = threadIdx.x; {} }}",
            body)));
        return ptx::has_independent_blocks(module, *module.find_function("k"));
    };
    EXPECT_TRUE(independent("s[i] = in[i]; atomicAdd(s, 1); __syncthreads(); out[i] = s[63 - i];"));
    for (const char* body : {"out[i] += in[i];", "atomicAdd(out, 1);", "total = in[i];", "printf(\"%d\", in[i]);"})
        EXPECT_FALSE(independent(body)) << body;
}

TEST(PageFile, ASlideIsOnlyBase64) {
    const std::string markup = "</script><b>";
    const std::string element = slide_element(std::as_bytes(std::span(markup)));
    EXPECT_THAT(element, testing::MatchesRegex(
                             "<script type=\"application/gzip\" class=\"slide\">H4sI[A-Za-z0-9+/]*=*</script>\n"));
    EXPECT_THAT(page_text("a\n<!-- slides -->\nb", element), Not(HasSubstr("slides")));
    EXPECT_THROW(page_text("a", element), Error);
}

}  // namespace
}  // namespace wf::web

#include "play/scenes.hpp"
#include "play/test_card.hpp"

namespace wf::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Textures : public SceneTest {
  protected:
    std::vector<float> fetched(const std::string& directives, const std::string& fetch) {
        play::OffscreenPlayer offscreen =
            open(cuda(directives + "\n// @buffer out[6] output\n// @launch block=6 grid=1\n" +
                      "__global__ void k(cudaTextureObject_t table, float* out) {\n"
                      "    int i = threadIdx.x;\n    out[i] = " +
                      fetch + ";\n}"),
                 {});
        offscreen.paint({});
        const std::vector<std::byte> bytes = offscreen.read(offscreen.player().arrays().back());
        std::vector<float> numbers(6);
        std::memcpy(numbers.data(), bytes.data(), bytes.size());
        return numbers;
    }
};
WF_ON_BACKENDS(Textures);

TEST_P(Textures, TheOneCalledInputIsTheInputPicture) {
    EXPECT_EQ(paint(per_pixel("uchar4* out, cudaTextureObject_t input", "out[i] = tex2D<uchar4>(input, x, y);")),
              play::test_card(small));
    const std::string as_floats = per_pixel("float4* out, cudaTextureObject_t input",
                                            "out[i] = tex2D<float4>(input, (x + 0.5f) / width, (y + 0.5f) / height);");
    EXPECT_TRUE(
        same_picture(paint("// @texture input coordinates=normalised\n" + as_floats), play::test_card(small), 1));
}

TEST_P(Textures, AWrittenSurfaceIsThePictureAndEdgesClampByDefault) {
    const Image card = play::test_card(small);
    Image shifted(small);
    for (int y = 0; y < small.height; ++y)
        for (int x = 0; x < small.width; ++x) shifted.at(x, y) = card.at(std::max(x - 5, 0), y);
    EXPECT_EQ(paint(per_pixel("cudaTextureObject_t input, cudaSurfaceObject_t target",
                              "surf2Dwrite(tex2D<uchar4>(input, x - 5, y), target, 4 * x, y);")),
              shifted);
}

TEST_P(Textures, AnArrayIsSampledAsItsDirectiveSays) {
    using Numbers = std::vector<float>;
    const std::string table = "// @buffer table[4] init={10, 20, 40, 80}\n";
    EXPECT_EQ(fetched(table, "tex1D<float>(table, i - 1)"), (Numbers{10, 10, 20, 40, 80, 80}));
    EXPECT_EQ(fetched(table, "tex1Dfetch<float>(table, i - 1)"), (Numbers{0, 10, 20, 40, 80, 0}));
    EXPECT_EQ(fetched(table + "// @texture table filter=linear edge=border", "tex1D<float>(table, i)"),
              (Numbers{2.5, 7.5, 15, 30, 20, 0}));  // The card blends a 1D texture with the border above it.
    EXPECT_EQ(
        fetched(table + "// @texture table edge=mirror coordinates=normalised", "tex1D<float>(table, (i + 0.5f) / 4)"),
        (Numbers{10, 20, 40, 80, 80, 40}));
    EXPECT_EQ(fetched("// @buffer table[2][3][4] init=index", "tex3D<float>(table, i, 1, 1)"),
              (Numbers{16, 17, 18, 19, 19, 19}));
}

TEST_P(Textures, AWrongHandleIsAFaultAndTheExecutorLivesOn) {
    play::OffscreenPlayer offscreen = open(cuda(
        per_pixel("uchar4* out, cudaTextureObject_t input",
                  "out[i] = tex2D<uchar4>(input, x, y); out[i] = tex2D<uchar4>(input + (i == 3 ? 12345 : 0), x, y);")));
    offscreen.paint({});
    const RunReport& report = offscreen.report();
    ASSERT_EQ(report.faults.size(), 1);
    EXPECT_THAT(to_string(report.faults[0]), HasSubstr("thread (3, 0, 0) of block (0, 0, 0), line 4"));
    EXPECT_THAT(report.faults[0].message, HasSubstr("handle"));
    EXPECT_EQ(paint(per_pixel("uchar4* out", "out[i] = make_uchar4(x, y, 0, 255);")), ramps(small, 0));
}

TEST(TextureScenes, TheHostsOwnSetUpIsReadAndAnythingElseIsAGuess) {
    const auto scene_with = [](const std::string& coordinates) {
        return compile::build(
                   cuda(
                       per_pixel("float4* out, cudaTextureObject_t photo", "out[i] = tex2D<float4>(photo, x, y);") +
                       "int main(int argc, char**) { cudaTextureDesc how{}; how.addressMode[0] = "
                       "cudaAddressModeMirror;\n"
                       "how.filterMode = cudaFilterModeLinear; how.normalizedCoords = " +
                       coordinates +
                       ";\n"
                       "cudaTextureObject_t t; cudaCreateTextureObject(&t, 0, &how, 0);\n"
                       "float4* d; cudaMalloc(&d, 32 * 16 * 16); paint<<<dim3(2, 1), dim3(16, 16)>>>(d, t, 32, 16); }"))
            ->scene;
    };
    const auto note_origin = [](const scene::Scene& scene) {
        const auto note = std::ranges::find_if(
            scene.notes, [](const scene::Note& it) { return it.text.find("@texture") != std::string::npos; });
        return note == scene.notes.end() ? std::nullopt : std::optional(note->origin);
    };
    const scene::Scene known = scene_with("1");
    const Texture texture = known.buffers.at(0).texture.value();
    EXPECT_TRUE(texture.filters && texture.normalised);
    EXPECT_THAT(texture.edges, ::testing::ElementsAre(Texture::Edge::mirror, Texture::Edge::wrap, Texture::Edge::wrap));
    EXPECT_EQ(note_origin(known), Origin::read);
    EXPECT_EQ(note_origin(scene_with("argc > 1")), Origin::guessed);
}

TEST(TextureScenes, WhatCudaCannotDoIsRefusedWithTheReason) {
    const std::string bytes =
        per_pixel("uchar4* out, cudaTextureObject_t input", "out[i] = tex2D<uchar4>(input, x, y);");
    for (const auto& [directive, says] :
         std::map<std::string, std::string>{{"// @texture input filter=linear\n", "cannot filter"},
                                            {"// @texture input edge=wrap\n", "only with coordinates=normalised"},
                                            {"// @texture input edge=round\n", "Choose from wrap, clamp"},
                                            {"// @texture photo edge=clamp\n", "No kernel has a texture called photo"},
                                            {"// @buffer input[16]\n", "needs 2 extents"}}) {
        EXPECT_THAT([&] { play::paint_image(*sim::make_executor(), cuda(directive + bytes), {}, {}); },
                    ThrowsMessage<SceneError>(HasSubstr(says)));
    }
}

}  // namespace
}  // namespace wf::test

#include "render/surface_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "picture/section.hpp"
#include "render/axes.hpp"
#include "render/context.hpp"
#include "render/height_mesh.hpp"

namespace wf::render {
namespace {

constexpr int tile_side = 2048;
constexpr float floor_margin = 0.6F;
constexpr float wires_along_longer_side = 72;
constexpr float hatches_along_longer_side = 48;
constexpr int vertices_of_bar = 5 * 6;

/// A framebuffer with depth, which may be multisampled.
class DepthCanvas {
  public:
    void bind(Size size, int samples) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
        glViewport(0, 0, size.width, size.height);
        if (size == size_) return;
        const auto allocate = [&](const GlRenderbuffer& buffer, GLenum format, GLenum attachment) {
            glBindRenderbuffer(GL_RENDERBUFFER, buffer.name());
            glRenderbufferStorageMultisample(GL_RENDERBUFFER, std::min(samples, gl_limit(GL_MAX_SAMPLES)), format,
                                             size.width, size.height);
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.name());
        };
        allocate(colour_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
        allocate(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
        check_gl("the 3D view");
        size_ = size;
    }

    /// Leaves the canvas bound.
    void copy_to(const RenderTarget& target) const {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.framebuffer());
        glBlitFramebuffer(0, 0, size_.width, size_.height, 0, 0, size_.width, size_.height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
    }

  private:
    Size size_;
    GlFramebuffer framebuffer_;
    GlRenderbuffer colour_;
    GlRenderbuffer depth_;
};

/// Maps the part of the whole output that starts at `corner` onto a target of `size`.
glm::mat4 tile_transform(glm::vec2 whole, glm::vec2 corner, glm::vec2 size) {
    glm::mat4 transform(1);
    transform[0].x = whole.x / size.x;
    transform[1].y = whole.y / size.y;
    transform[3] = {(whole - 2.0F * corner - size) / size, 0, 1};
    return transform;
}

/// A smooth surface would invent values between an array's elements, so they are bars while bars can be told apart.
bool drawn_as_bars(const Layout& layout) {
    constexpr int longest_side = 256;
    constexpr std::size_t most_bars = 8192;
    return layout.of_array && std::max(layout.size.width, layout.size.height) <= longest_side &&
           layout.count() <= most_bars;
}

/// As `shaders/surface.vert` takes it.
glm::vec3 short_row_of(const Layout& layout, bool flip) {
    if (layout.count() == layout.size.area()) return {1, 0, 1};
    const auto filled = static_cast<float>(layout.count() % static_cast<std::size_t>(layout.size.width));
    const glm::vec2 cell = 1.0F / glm::vec2(to_vector(layout.size));
    return {filled * cell.x, flip ? cell.y : 0, flip ? 1 : 1 - cell.y};
}

/// What one picture is drawn with, whichever tile of it is drawn.
struct DrawSetup {
    Layout layout;
    View view;
    SurfaceSpace space;
    Axes axes;
    Backdrop backdrop;
};

/// A pixel that is wholly clear takes the backdrop's colour, for whatever later blends it with its neighbours.
void undo_premultiplying(Image& image, Backdrop backdrop) {
    for (Rgba& pixel : image.pixels) {
        const int alpha = pixel.a;
        const auto level = [alpha](int part) {
            return static_cast<std::uint8_t>(std::min((part * 255 + alpha / 2) / alpha, 255));
        };
        pixel = alpha == 0 ? backdrop.colour : Rgba{level(pixel.r), level(pixel.g), level(pixel.b), pixel.a};
    }
}

}  // namespace

struct SurfaceView::Resources {
    explicit Resources(const SurfaceQuality& chosen) : quality(chosen), mesh(chosen) {}

    void prepare(const Picture& picture, const View& view, const std::shared_ptr<const OverlayLayer>& layer,
                 Size output, int supersampling, Backdrop backdrop);
    void draw_tile(RenderTarget& target, glm::vec2 corner);
    const Shader& use_mesh_shader(std::string_view vertex, std::initializer_list<std::string_view> fragment,
                                  const std::string& defines, const glm::mat4& to_clip);
    void draw_surface(const glm::mat4& to_clip);
    void draw_bars_or_mesh() const;
    void draw_walls(const glm::mat4& to_clip, std::string_view fragment);
    void draw_floor(const glm::mat4& to_clip);
    void smooth_edges(const RenderTarget& scratch);

    SurfaceQuality quality;
    GlVertexArray no_vertices;
    Shaders shaders;
    HeightMesh mesh;
    HeightAxis heights;
    OverlayInput overlay;
    LabelBatch labels;
    DepthCanvas canvas;
    DepthCanvas probe;
    RenderTarget tile;
    RenderTarget averaged;
    std::optional<DrawSetup> setup;
};

void SurfaceView::Resources::prepare(const Picture& picture, const View& view,
                                     const std::shared_ptr<const OverlayLayer>& layer, Size output, int supersampling,
                                     Backdrop backdrop) {
    const Layout& layout = picture.layout();
    heights.include(mesh.measure_ranges(shaders, picture, view), layout, view);
    setup = {layout, view, SurfaceSpace(layout.size, view, output, supersampling), Axes(layout, view, heights),
             backdrop};
    mesh.build(shaders, picture, view, heights, setup->space);
    overlay.update(layer);
    labels.clear(setup->space.pixels);
    if (view.axes) mark_axes(labels, setup->axes, setup->space, backdrop);
}

const Shader& SurfaceView::Resources::use_mesh_shader(std::string_view vertex,
                                                      std::initializer_list<std::string_view> fragment,
                                                      const std::string& defines, const glm::mat4& to_clip) {
    const Shader& shader = shaders.use(vertex, fragment, defines);
    mesh.bind(shader);
    shader.set("to_clip", to_clip);
    shader.set("extent", setup->space.extent);
    shader.set("floor_height", setup->space.floor_height);
    shader.set("picture_size", glm::vec2(to_vector(setup->layout.size)));
    shader.set("flip", setup->view.flip);
    shader.set("short_row", short_row_of(setup->layout, setup->view.flip));
    return shader;
}

void SurfaceView::Resources::draw_bars_or_mesh() const {
    if (drawn_as_bars(setup->layout)) {
        glDrawArraysInstanced(GL_TRIANGLES, 0, vertices_of_bar, static_cast<GLsizei>(setup->layout.count()));
    } else {
        mesh.draw_mesh();
    }
}

void SurfaceView::Resources::draw_surface(const glm::mat4& to_clip) {
    const SurfaceSpace& space = setup->space;
    const bool bars = drawn_as_bars(setup->layout);
    const View& view = setup->view;
    const std::string defines =
        overlay.defines() + fmt::format(
                                "#define WALLS 0\n#define BARS {:d}\n#define WIREFRAME {:d}\n#define CONTOURS {:d}\n"
                                "#define SECTION {:d}\n#define WATCH {:d}\n",
                                bars, view.wireframe, view.contours, view.section.has_value(), view.watch.has_value());
    const Shader& shader = use_mesh_shader(bars ? "bars.vert" : "surface.vert",
                                           {"overlay.glsl", "contours.glsl", "surface.frag"}, defines, to_clip);
    const glm::vec2 picture = to_vector(setup->layout.size);
    overlay.bind(shader, space.line_scale, std::max(picture.x, picture.y) / hatches_along_longer_side);
    const ContourLevels contours(setup->layout, view);
    const Range range = heights.range();
    shader.set("contour_levels", glm::vec2(std::fmod((range.low - contours.first) / contours.step, 1.0),
                                           (range.high - range.low) / contours.step));
    const SectionPath section(setup->layout, view.section.value_or(Section{}));
    shader.set("section_ends", glm::vec4(section.from.x, section.from.y, section.to.x, section.to.y));
    const Pixel watched = pixel_of(view.watch.value_or(Point{}), setup->layout.size);
    const glm::vec2 place = (glm::vec2(watched.x, watched.y) + 0.5F) / picture;
    shader.set("watched", glm::vec2(place.x, view.flip ? 1 - place.y : place.y));
    shader.set("eye", space.eye);
    shader.set("key_light", space.key_light);
    shader.set("fill_light", space.fill_light);
    shader.set("line_scale", space.line_scale);
    const glm::vec2 wires = glm::ceil(wires_along_longer_side * glm::vec2(space.extent.x, space.extent.z));
    shader.set("wire_cells", bars ? picture : glm::min(wires, picture));
    glFrontFace(GL_CW);  // The projection turns y down.
    // From over its top, the surface and its walls hide every face that is turned away.
    if (space.eye.y > std::max(std::abs(space.extent.y), space.floor_height)) glEnable(GL_CULL_FACE);
    draw_bars_or_mesh();
    glDisable(GL_CULL_FACE);
    glFrontFace(GL_CCW);
}

void SurfaceView::Resources::draw_walls(const glm::mat4& to_clip, std::string_view fragment) {
    const SurfaceSpace& space = setup->space;
    const Shader& shader = use_mesh_shader("surface.vert", {fragment}, "#define WALLS 1\n", to_clip);
    shader.set("stone_colour",
               setup->backdrop.light() ? glm::vec3(0.76F, 0.79F, 0.85F) : glm::vec3(0.17F, 0.19F, 0.24F));
    const glm::ivec2 last = to_vector(mesh.mesh_size()) - 1;
    for (const glm::ivec2 normal : {glm::ivec2(1, 0), glm::ivec2(-1, 0), glm::ivec2(0, 1), glm::ivec2(0, -1)}) {
        const glm::vec3 outward(normal.x, 0, normal.y);
        if (glm::dot(outward, space.eye - outward * space.extent) <= 0) continue;
        const glm::ivec2 step = 1 - glm::abs(normal);
        shader.set("wall_start", glm::max(normal, 0) * last);
        shader.set("wall_step", step);
        shader.set("brightness", 0.82F + 0.4F * glm::dot(outward, space.key_light));
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 2 * (step.x * last.x + step.y * last.y + 1));
    }
}

void SurfaceView::Resources::draw_floor(const glm::mat4& to_clip) {
    const auto& [layout, view, space, axes, backdrop] = *setup;
    const glm::vec2 half(space.extent.x, space.extent.z);
    const glm::vec2 origin(axes.across.position(0), axes.down.position(0));
    const glm::vec2 first_tick(axes.across.position(axes.across.step), axes.down.position(axes.down.step));
    const Shader& shader = shaders.use("floor.vert", {"floor.frag"});
    shader.set("to_clip", to_clip);
    shader.set("half_size", half + floor_margin);
    shader.set("floor_height", space.floor_height);
    shader.set("extent", space.extent);
    shader.set("key_light", space.key_light);
    const bool light = backdrop.light();
    shader.set("backdrop", glm::vec3(to_vector(backdrop.colour)));
    shader.set("pool_light", light ? glm::vec3(0) : glm::vec3(0.06F, 0.068F, 0.085F));
    shader.set("grid_light", light ? glm::vec3(-0.15F, -0.14F, -0.12F) : glm::vec3(0.07F, 0.08F, 0.1F));
    shader.set("shadow_strength", light ? 0.25F : 1.0F);
    shader.set("margin", floor_margin);
    shader.set("grid_origin", origin * half);
    shader.set("grid_step", glm::abs(first_tick - origin) * half);
    shader.set("grid_strength", view.axes ? 1.0F : 0.0F);
    shader.set("line_scale", space.line_scale);
    glDepthMask(GL_FALSE);  // Axes lie on it, and picking must not find it.
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDepthMask(GL_TRUE);
}

void SurfaceView::Resources::smooth_edges(const RenderTarget& scratch) {
    canvas.copy_to(scratch);
    shaders.use("fullscreen.vert", {"smooth_edges.frag"}).set("source", TextureUnit::scratch);
    glBindTexture(GL_TEXTURE_2D, scratch.texture());
    glDisable(GL_DEPTH_TEST);
    draw_fullscreen();
    glEnable(GL_DEPTH_TEST);
}

void SurfaceView::Resources::draw_tile(RenderTarget& target, glm::vec2 corner) {
    const Size size = target.size();
    const SurfaceSpace& space = setup->space;
    const glm::mat4 to_tile = tile_transform(space.pixels, corner, to_vector(size));
    const glm::mat4 to_clip = to_tile * space.to_clip;
    canvas.bind(size, quality.samples);
    const bool transparent = setup->backdrop.transparent();
    const glm::vec4 clear = transparent ? glm::vec4(0) : to_vector(setup->backdrop.colour);
    glClearColor(clear.r, clear.g, clear.b, clear.a);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    // From below there is only the sheet, so that its underside can be seen.
    const bool above = space.eye.y > space.floor_height;
    if (above && !drawn_as_bars(setup->layout)) draw_walls(to_clip, "wall.frag");
    draw_surface(to_clip);
    if (above && !transparent) draw_floor(to_clip);
    if (quality.samples == 0) smooth_edges(target);
    labels.draw(shaders, to_tile);
    glDisable(GL_DEPTH_TEST);
    canvas.copy_to(target);
}

SurfaceQuality SurfaceQuality::live() { return live(gl_info().software); }

SurfaceQuality SurfaceQuality::live(bool software) {
    if (!software) return {.shadow_side = 512};
    return {.mesh_side = 144, .detail_side = 512, .samples = 0, .shadow_taps = 8, .mipmaps = false};
}

SurfaceQuality SurfaceQuality::exported(Size size) {
    const int longer = std::max(size.width, size.height);
    if (!gl_info().software) return {.mesh_side = longer > 4096 ? 2048 : 1024, .detail_side = 4096, .samples = 8};
    return {.mesh_side = std::clamp(longer / 3, 160, 1024),
            .detail_side = std::clamp(longer, 512, 4096),
            .shadow_taps = 20,
            .anisotropic = false};
}

SurfaceView::SurfaceView(const SurfaceQuality& quality) : resources_(std::make_unique<Resources>(quality)) {}
SurfaceView::~SurfaceView() = default;

void SurfaceView::draw(RenderTarget& target, const Picture& picture, const View& view,
                       const std::shared_ptr<const OverlayLayer>& overlay, Backdrop backdrop) {
    const DrawScope scope(resources_->no_vertices);
    resources_->prepare(picture, view, overlay, target.size(), 1, backdrop);
    resources_->draw_tile(target, {0, 0});
}

Image SurfaceView::render(Size size, int supersampling, const Picture& picture, const View& view,
                          const std::shared_ptr<const OverlayLayer>& overlay,
                          const std::function<void(double)>& progress, Backdrop backdrop) {
    Resources& own = *resources_;
    const DrawScope scope(own.no_vertices);
    own.prepare(picture, view, overlay, size, supersampling, backdrop);
    const auto even_share = [&](int side) { return divide_up(side, divide_up(side, tile_side / supersampling)); };
    const Size step{even_share(size.width), even_share(size.height)};
    own.tile.resize({step.width * supersampling, step.height * supersampling});
    if (supersampling > 1) own.averaged.resize(step);

    Image image(size);
    const int columns = divide_up(size.width, step.width);
    const int tiles = columns * divide_up(size.height, step.height);
    for (int index = 0; index < tiles; ++index) {
        const glm::ivec2 corner = glm::ivec2(index % columns, index / columns) * to_vector(step);
        own.draw_tile(own.tile, corner * supersampling);
        if (supersampling > 1) {
            const Shader& shader = own.shaders.use("fullscreen.vert", {"downsample.frag"});
            glBindTexture(GL_TEXTURE_2D, own.tile.texture());
            shader.set("source", TextureUnit::scratch);
            shader.set("factor", supersampling);
            draw_into(own.averaged.framebuffer(), step);
            draw_fullscreen();
        }
        glBindFramebuffer(GL_READ_FRAMEBUFFER, (supersampling > 1 ? own.averaged : own.tile).framebuffer());
        glPixelStorei(GL_PACK_ROW_LENGTH, size.width);
        glReadPixels(0, 0, std::min(step.width, size.width - corner.x), std::min(step.height, size.height - corner.y),
                     GL_RGBA, GL_UNSIGNED_BYTE, &image.at(corner.x, corner.y));
        glPixelStorei(GL_PACK_ROW_LENGTH, 0);
        check_gl("the 3D view");
        if (progress) progress((index + 1.0) / tiles);
    }
    if (backdrop.transparent()) undo_premultiplying(image, backdrop);
    return image;
}

void SurfaceView::include_in_range(const Picture& picture, const View& view) {
    Resources& own = *resources_;
    const DrawScope scope(own.no_vertices);
    own.heights.include(own.mesh.measure_ranges(own.shaders, picture, view), picture.layout(), view);
}

void SurfaceView::forget_range() { resources_->heights = {}; }
Range SurfaceView::range() const { return resources_->heights.range(); }
HeightChannel SurfaceView::channel() const { return resources_->heights.channel_name(); }

std::optional<Pixel> SurfaceView::pixel_at(Point point) const {
    Resources& own = *resources_;
    const glm::ivec2 at = glm::floor(glm::vec2(point.x, point.y));
    if (!own.setup || glm::vec2(at) != glm::clamp(glm::vec2(at), glm::vec2(0), own.setup->space.pixels - 1.0F))
        return std::nullopt;
    const auto& [layout, view, space, axes, backdrop] = *own.setup;
    const Size picture = layout.size;

    const DrawScope scope(own.no_vertices);
    own.probe.bind({1, 1}, 0);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    const glm::mat4 to_clip = tile_transform(space.pixels, at, {1, 1}) * space.to_clip;
    const bool bars = drawn_as_bars(layout);
    if (!bars && space.eye.y > space.floor_height) own.draw_walls(to_clip, "pick.frag");
    own.use_mesh_shader(bars ? "bars.vert" : "surface.vert", {"pick.frag"}, "#define WALLS 0\n", to_clip);
    own.draw_bars_or_mesh();
    Rgba code;
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &code);
    if (code.r == 0 && code.g == 0) return std::nullopt;

    const glm::vec2 uv = (glm::vec2(code.r << 8 | code.g, code.b << 8 | code.a) - 0.5F) / 65534.0F;
    const glm::ivec2 shown =
        glm::clamp(glm::ivec2(uv * glm::vec2(to_vector(picture))), glm::ivec2(0), to_vector(picture) - 1);
    const Pixel pixel{shown.x, view.flip ? picture.height - 1 - shown.y : shown.y};
    return layout.holds(pixel.x, pixel.y) ? std::optional(pixel) : std::nullopt;
}

}  // namespace wf::render

#include "render/value_reader.hpp"

#include <deque>
#include <type_traits>
#include <utility>
#include <vector>

#include "render/inputs.hpp"
#include "render/number_scale.hpp"

namespace wf::render {
namespace {

/// A driver may run a few frames behind.
constexpr std::size_t max_open_readings = 4;

struct FenceDeleter {
    void operator()(GLsync fence) const { glDeleteSync(fence); }
};

struct OpenReading {
    std::optional<SectionPath> path;
    bool watched = false;
    NumberScale scale;
    GlBuffer buffer;
    std::unique_ptr<std::remove_pointer_t<GLsync>, FenceDeleter> fence;

    int points() const { return path ? path->count : 0; }
};

}  // namespace

struct ValueReader::Resources {
    GlVertexArray no_vertices;
    Shaders shaders;
    PictureInput input;
    GlTexture values;
    GlFramebuffer pass;
    std::deque<OpenReading> open;
    std::vector<GlBuffer> spare;
};

ValueReader::ValueReader() : resources_(std::make_unique<Resources>()) {
    allocate_texture(resources_->values, {SectionPath::max_points + 1, 1}, GL_RGBA32F);
    attach(resources_->pass, {&resources_->values});
    for (std::size_t slot = 0; slot < max_open_readings; ++slot) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, resources_->spare.emplace_back().name());
        glBufferData(GL_COPY_WRITE_BUFFER, (SectionPath::max_points + 1) * sizeof(glm::vec4), nullptr, GL_STREAM_READ);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

ValueReader::~ValueReader() = default;

bool ValueReader::full() const { return resources_->spare.empty(); }

void ValueReader::start(const Picture& picture, const View& view) {
    Resources& own = *resources_;
    const Layout& layout = picture.layout();
    const DrawScope scope(own.no_vertices);
    const Shader& shader = own.shaders.use("fullscreen.vert", {"numbers.glsl", "picture.glsl", "readings.frag"},
                                           PictureInput::defines(picture, view));
    own.input.bind(shader, picture, view);
    OpenReading reading{
        .watched = view.watch.has_value(), .scale = NumberScale(layout, view), .buffer = std::move(own.spare.back())};
    own.spare.pop_back();
    if (view.section) {
        const SectionPath& path = reading.path.emplace(layout, *view.section);
        shader.set("from", glm::vec2(path.from.x, path.from.y));
        shader.set("to", glm::vec2(path.to.x, path.to.y));
        shader.set("between_pixels", path.between_pixels);
    }
    const Pixel watched = pixel_of(view.watch.value_or(Point{}), layout.size);
    shader.set("count", reading.points());
    shader.set("watched", glm::ivec2(watched.x, watched.y));
    draw_into(own.pass.name(), {reading.points() + 1, 1});
    draw_fullscreen();

    glBindBuffer(GL_PIXEL_PACK_BUFFER, reading.buffer.name());
    glReadPixels(0, 0, reading.points() + 1, 1, GL_RGBA, GL_FLOAT, nullptr);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    reading.fence.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    own.open.push_back(std::move(reading));
}

std::optional<Readings> ValueReader::take() {
    Resources& own = *resources_;
    if (own.open.empty()) return std::nullopt;
    OpenReading& reading = own.open.front();
    if (glClientWaitSync(reading.fence.get(), GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED) return std::nullopt;

    std::vector<glm::vec4> texels(static_cast<std::size_t>(reading.points()) + 1);
    glBindBuffer(GL_COPY_READ_BUFFER, reading.buffer.name());
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(texels.size() * sizeof(glm::vec4)),
                       texels.data());
    std::vector<PixelValues> values;
    values.reserve(texels.size());
    const NumberScale& scale = reading.scale;
    for (const glm::vec4 texel : texels) {
        values.push_back(
            {scale.value_of(texel.r), scale.value_of(texel.g), scale.value_of(texel.b), scale.value_of(texel.a)});
    }
    Readings readings;
    if (reading.path) readings.section = reading.path->curves(values);
    if (reading.watched) readings.watched = values.back();
    own.spare.push_back(std::move(reading.buffer));
    own.open.pop_front();
    return readings;
}

}  // namespace wf::render

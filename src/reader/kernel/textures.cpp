#include "reader/kernel/textures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"

namespace wf::reader {
namespace {

/// In the order of `Texture::Edge`.
constexpr std::array<std::string_view, 4> edge_words{"wrap", "clamp", "mirror", "border"};
constexpr std::array<std::string_view, 4> edge_constants{"cudaAddressModeWrap", "cudaAddressModeClamp",
                                                         "cudaAddressModeMirror", "cudaAddressModeBorder"};

template <std::size_t Count>
std::size_t choice_of(const DirectiveOption& option, const std::array<std::string_view, Count>& words) {
    const auto found = std::ranges::find(words, option.value());
    if (found == words.end())
        throw Error(
            fmt::format("There is no {}={}. Choose from {}.", option.key, option.value(), fmt::join(words, ", ")));
    return static_cast<std::size_t>(found - words.begin());
}

/// A call such as `tex2D<float4>(input, x, y)`.
struct Fetch {
    std::string_view function;
    Tokens texel;
    std::string_view handle;
};

std::vector<Fetch> fetches_in(Tokens code) {
    std::vector<Fetch> fetches;
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (!code[at].is_any({"tex1D", "tex1Dfetch", "tex2D", "tex3D"}) || code[at + 1] != "<") continue;
        const std::size_t open = code.after_angles(at + 1);
        if (code[open] == "(") fetches.push_back({code[at].text, code.slice(at + 2, open - 1), code[open + 1].text});
    }
    return fetches;
}

/// Those that name the parameter: in its kernel, or else anywhere. If none does, it is handed on under another name.
std::vector<Fetch> fetches_from(const Reading& reading, const Call& call, std::string_view name) {
    for (const Tokens code : {call.kernel->body, reading.code.tokens()}) {
        std::vector<Fetch> fetches = fetches_in(code);
        std::erase_if(fetches, [&](const Fetch& fetch) { return fetch.handle != name; });
        if (!fetches.empty()) return fetches;
    }
    return fetches_in(reading.code.tokens());
}

/// What the host assigns to the members of its `cudaTextureDesc`, if it has just one and gives each a plain value.
std::optional<Texture> hosts_sampling(Tokens all) {
    if (std::ranges::count_if(all, [](const Token& token) { return token == "cudaTextureDesc"; }) == 0 ||
        std::ranges::count_if(all, [](const Token& token) { return token == "cudaCreateTextureObject"; }) != 1)
        return std::nullopt;
    Texture texture{.edges = {Texture::Edge::wrap, Texture::Edge::wrap, Texture::Edge::wrap}};
    for (std::size_t at = 0; at < all.size(); ++at) {
        if (all[at] == "addressMode") {
            const auto axis = to_number<std::size_t>(all[at + 2].text);
            const auto* const edge = std::ranges::find(edge_constants, all[at + 5].text);
            if (!axis || *axis >= texture.edges.size() || edge == edge_constants.end()) return std::nullopt;
            texture.edges.at(*axis) = static_cast<Texture::Edge>(edge - edge_constants.begin());
        } else if (all[at] == "filterMode") {
            if (!all[at + 2].is_any({"cudaFilterModePoint", "cudaFilterModeLinear"})) return std::nullopt;
            texture.filters = all[at + 2] == "cudaFilterModeLinear";
        } else if (all[at] == "normalizedCoords") {
            if (!all[at + 2].is_any({"0", "1", "false", "true"})) return std::nullopt;
            texture.normalised = all[at + 2].is_any({"1", "true"});
        }
    }
    return texture;
}

std::string directive_for(std::string_view name, const Texture& texture) {
    return fmt::format("@texture {} filter={} edge={} coordinates={}", name, texture.filters ? "linear" : "point",
                       edge_words.at(static_cast<std::size_t>(texture.edges[0])),
                       texture.normalised ? "normalised" : "texels");
}

[[noreturn]] void refuse_texture(const Reading& reading, const Parameter& parameter, std::string_view why,
                                 std::string fix) {
    reading.code.fail(parameter.declarator.name, fmt::format("The texture '{}' {}.", parameter.name, why),
                      std::move(fix), SceneError::Kind::unsupported);
}

/// As stated, or else as the host sets it up, or else as CUDA's default.
Texture sampling_of(const Reading& reading, const Parameter& parameter) {
    const auto stated = reading.directives.textures.find(parameter.name);
    if (stated != reading.directives.textures.end()) return stated->second.texture;
    Texture texture = hosts_sampling(reading.code.tokens()).value_or(Texture());
    // Without normalised coordinates, CUDA clamps in place of these two.
    for (Texture::Edge& edge : texture.edges)
        if (!texture.normalised && edge != Texture::Edge::border) edge = Texture::Edge::clamp;
    return texture;
}

}  // namespace

void read_texture_directive(const Directive& directive, StatedDirectives& directives) {
    const std::string name(directive.rest.substr(0, directive.rest.find_first_of(" \t")));
    if (directive.rest.find('=') == std::string_view::npos) return;  // It is documentation.
    if (name.find('=') != std::string::npos) throw Error("Name the texture first, as in @texture input filter=linear.");
    StatedTexture& stated = directives.textures[name];
    stated.comment = directive.comment;
    Texture& texture = stated.texture;
    for (const DirectiveOption& option : directive.options(name.size())) {
        if (option.key == "filter") {
            texture.filters = choice_of<2>(option, {"point", "linear"}) == 1;
        } else if (option.key == "edge") {
            texture.edges.fill(static_cast<Texture::Edge>(choice_of(option, edge_words)));
        } else if (option.key == "coordinates") {
            texture.normalised = option.value() == "normalized" || choice_of<2>(option, {"texels", "normalised"}) == 1;
        } else {
            throw Error(
                fmt::format("@texture has no setting '{}=': it takes filter=, edge= and coordinates=.", option.key));
        }
    }
    const bool repeats = texture.edges[0] == Texture::Edge::wrap || texture.edges[0] == Texture::Edge::mirror;
    if (repeats && !texture.normalised) throw Error("CUDA wraps and mirrors only with coordinates=normalised.");
}

void read_texture(const Reading& reading, const Call& call, Parameter& parameter) {
    const Declarator& declarator = parameter.declarator;
    if (declarator.pointers != 0 || declarator.reference || !declarator.type.mentions("cudaTextureObject_t")) return;
    const std::vector<Fetch> fetches = fetches_from(reading, call, parameter.name);
    const auto differs = [&](const Fetch& fetch) {
        return fetch.function != fetches[0].function || fetch.texel.spelling() != fetches[0].texel.spelling();
    };
    // It is then left with no type, which is refused only if its kernel is launched.
    if (fetches.empty() || std::ranges::any_of(fetches, differs)) return;
    const Type texel = reading.values.types().of(fetches[0].texel);
    if (!texel.is_plain()) return;

    parameter.type = texel;
    parameter.type.pointers = 1;
    parameter.type.is_const = true;
    Texture& texture = parameter.texture.emplace(sampling_of(reading, parameter));
    texture.scalar = texel.fields[0].scalar;
    texture.channels = texel.fields[0].components;
    texture.dimensions = fetches[0].function[3] - '0';
    if (fetches[0].function != "tex1Dfetch") return;
    texture = {.scalar = texture.scalar, .channels = texture.channels, .dimensions = 0};
    texture.edges.fill(Texture::Edge::border);
}

void check_textures_exist(const Reading& reading) {
    for (const auto& [name, stated] : reading.directives.textures) {
        const auto takes_it = [&](const Item* kernel) {
            return kernel->parameters.mentions(name) && kernel->parameters.mentions("cudaTextureObject_t");
        };
        if (std::ranges::none_of(reading.outline.kernels(), takes_it))
            reading.code.fail(stated.comment, fmt::format("No kernel has a texture called {}.", name));
    }
}

void describe_texture(const Reading& reading, std::span<const Parameter* const> receivers, BufferSpec& buffer) {
    const auto is_texture = [](const Parameter* receiver) { return receiver->texture.has_value(); };
    const auto found = std::ranges::find_if(receivers, is_texture);
    if (found == receivers.end()) return;
    const Parameter& parameter = **found;
    if (!std::ranges::all_of(receivers, is_texture))
        refuse_texture(reading, parameter, "is also given to a kernel as a pointer",
                       "Give the two different names, or run the whole program.");
    const Texture& texture = buffer.texture.emplace(*parameter.texture);
    if (texture.filters && !is_real(texture.scalar))
        refuse_texture(reading, parameter, "is fetched as whole numbers, which CUDA cannot filter",
                       "Fetch it as float or float4, or use filter=point.");
    const bool is_stated = reading.directives.textures.contains(parameter.name);
    if (is_stated || texture.dimensions == 0 || !reading.code.tokens().mentions("cudaCreateTextureObject")) return;
    const bool is_read = hosts_sampling(reading.code.tokens()).has_value();
    reading.note(is_read ? Origin::read : Origin::guessed, parameter.declarator.name,
                 fmt::format("'{}' is {} as // {} would say.", parameter.name,
                             is_read ? "set up" : "taken to be sampled", directive_for(parameter.name, texture)),
                 Note::About::contents, buffer.array_name);
}

std::optional<PixelFormat> image_format_of_texture(const Parameter& parameter) {
    const Texture& texture = *parameter.texture;
    if (texture.dimensions % 2 != 0 || texture.channels == 2) return std::nullopt;
    if (texture.scalar == Scalar::u32 && texture.channels == 1) return PixelFormat{Scalar::u8, 4};
    if (texture.scalar != Scalar::u8 && texture.scalar != Scalar::f32) return std::nullopt;
    return PixelFormat{texture.scalar, texture.channels};
}

}  // namespace wf::reader

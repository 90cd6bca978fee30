#include "conformance/suite.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include <map>
#include "core/error.hpp"
#include "core/text.hpp"

namespace wf::conformance {
namespace {

// The shape of the buffers, as kernels/prelude.cuh indexes them.
constexpr std::size_t row_length = 2048;
constexpr std::size_t row_count = 48;
constexpr std::size_t input_words = 16384;

template <typename Real>
std::array<Real, 32> awkward_reals() {
    using Limits = std::numeric_limits<Real>;
    const auto ordinary = std::to_array<double>(
        {0.0,   -0.0, 1,    -1,    0.5,   -0.5, 1.5,      2.5,          -2.5,          0.1,          3,      255,
         255.5, 256,  -129, 65504, 65520, 6e-8, 16777215, 2147483648.0, -2147483904.0, 4294967296.0, 9.3e18, 1e-20});
    std::array<Real, 32> values{
        Limits::infinity(), -Limits::infinity(),  Limits::quiet_NaN(), Limits::max(),
        Limits::min(),      Limits::denorm_min(), -Limits::min() / 3,  1 - Limits::epsilon() / 2};
    std::ranges::transform(ordinary, values.begin() + 8, [](double value) { return static_cast<Real>(value); });
    return values;
}

std::vector<std::uint32_t> input() {
    std::vector<std::uint32_t> words{0,          1,          2,          3,          7,          8,          15,
                                     16,         31,         32,         33,         63,         64,         127,
                                     128,        255,        256,        0x7FFF,     0x8000,     0xFFFF,     0x10000,
                                     0x7FFFFF,   0x800000,   0x1000001,  0x7FFFFFFF, 0x80000000, 0x80000001, 0xAAAAAAAA,
                                     0xFFFF8000, 0xFFFFFF80, 0xFFFFFFFE, 0xFFFFFFFF};
    for (const float value : awkward_reals<float>()) words.push_back(std::bit_cast<std::uint32_t>(value));
    for (const double value : awkward_reals<double>()) {
        for (const std::uint32_t half : std::bit_cast<std::array<std::uint32_t, 2>>(value)) words.push_back(half);
    }
    std::mt19937 random(2048);
    while (words.size() < input_words) words.push_back(static_cast<std::uint32_t>(random()));
    return words;
}

/// Returns whether it is an option of a texture.
bool apply_texture_option(Texture& texture, std::string_view key, std::string_view value) {
    constexpr std::array<std::string_view, 4> edges{"wrap", "clamp", "mirror", "border"};
    if (key == "size") {
        texture.size = parse_dim3(value);
        texture.dimensions = static_cast<int>(split(value, "x").size());
    } else if (key == "channels") {
        texture.channels = to_number<int>(value).value();
    } else if (key == "filter") {
        texture.filters = value == "linear";
    } else if (key == "edge") {
        texture.edges.fill(static_cast<Texture::Edge>(std::ranges::find(edges, value) - edges.begin()));
        texture.border = {0.25F, 0.5F, 0.75F, 1};
    } else if (key == "normalised") {
        texture.normalised = true;
    } else if (key == "fractions") {
        texture.fractions = true;
    } else if (key == "surface") {
        texture.is_surface = true;
    } else if (key == "plain") {
        texture.dimensions = 0;
        texture.border = {};
    } else {
        return false;
    }
    return true;
}

/// Its texels are random; as floats, from -500 to 500.
std::unique_ptr<Buffer> random_texture(Executor& executor, Texture texture) {
    texture.pitch = texture.row_bytes();
    std::vector<std::uint32_t> words(texture.bytes());
    std::mt19937 random(7);
    for (std::uint32_t& word : words) {
        word = static_cast<std::uint32_t>(random());
        if (texture.scalar == Scalar::f32)
            word = std::bit_cast<std::uint32_t>(static_cast<float>(word % 999'983) / 1000 - 500);
    }
    auto buffer = executor.allocate_as("texture", texture.bytes(), {.texture = texture});
    buffer->write(std::as_bytes(std::span(words)).first(texture.bytes()));
    return buffer;
}

void apply_option(Case& test, std::string_view key, std::string_view value) {
    if (test.texture && apply_texture_option(*test.texture, key, value)) return;
    if (key == "texel") {
        const std::map<std::string_view, Scalar> scalars{
            {"u8", Scalar::u8}, {"u16", Scalar::u16}, {"i16", Scalar::i16}, {"u32", Scalar::u32}, {"f32", Scalar::f32}};
        test.texture = Texture{.scalar = scalars.at(value)};
    } else if (key == "grid") {
        test.shape.grid = parse_dim3(value);
    } else if (key == "block") {
        test.shape.block = parse_dim3(value);
    } else if (key == "shared") {
        test.shape.shared_bytes = to_number<std::uint32_t>(value).value();
    } else if (key == "floor") {
        test.floor = to_number<double>(value).value();
    } else if (key == "float" || key == "double") {
        test.values = key == "float" ? Case::Values::floats : Case::Values::doubles;
        test.relative = to_number<double>(value).value();
    } else if (!key.empty()) {
        throw Error(test.name + " has the unknown option " + std::string(key));
    }
}

}  // namespace

bool Case::agrees(std::uint64_t a, std::uint64_t b) const {
    if (a == b || values == Values::exact) return a == b;
    const auto real = [this](std::uint64_t bits) -> double {
        return values == Values::floats ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                        : std::bit_cast<double>(bits);
    };
    return std::isfinite(real(b)) && std::abs(real(a) - real(b)) <= std::max(floor, relative * std::abs(real(b)));
}

std::vector<Case> cases_of(std::string_view source) {
    std::vector<Case> cases;
    for (const std::string_view line : split(source, "\n")) {
        if (!line.starts_with("CASE(")) continue;
        Case& test = cases.emplace_back(Case{.name = std::string(split(line.substr(5), ",").front())});
        for (const std::string_view option : split(split(line, "\"").at(1), " ")) {
            apply_option(test, split(option, "=").front(), split(option, "=").back());
        }
    }
    return cases;
}

Results run_case(Executor& executor, Module& module, const Case& test) {
    static const std::vector<std::uint32_t> words = input();
    const auto in = executor.allocate("in", input_words * sizeof(std::uint32_t));
    const auto out = executor.allocate("out", row_count * row_length * sizeof(std::uint64_t));
    in->write(std::as_bytes(std::span(words)));
    const auto texture = test.texture ? random_texture(executor, *test.texture) : executor.allocate("none", 1);
    module.launch(test.name, test.shape, std::array<Argument, 3>{in.get(), out.get(), texture.get()});
    for (const Fault& fault : executor.finish().faults) throw Error(test.name + ": " + to_string(fault));

    Results results(row_count, std::vector<std::uint64_t>(row_length));
    for (std::size_t row = 0; row < row_count; ++row) {
        out->read(std::as_writable_bytes(std::span(results[row])), row * row_length * sizeof(std::uint64_t));
    }
    const std::vector<std::uint64_t> unused(row_length);
    const auto scratch = results.back();
    results.pop_back();
    while (!results.empty() && results.back() == unused) results.pop_back();
    if (scratch != unused) results.push_back(scratch);
    if (test.texture && test.texture->is_surface)
        texture->read(std::as_writable_bytes(std::span(results.emplace_back(row_length))).first(texture->size()));
    return results;
}

std::vector<std::uint64_t> digest(const Case& test, const Results& results) {
    const auto threads = static_cast<std::ptrdiff_t>(test.shape.grid.count() * test.shape.block.count());
    std::vector<std::uint64_t> kept;
    for (const auto& row : results) {
        if (test.values != Case::Values::exact) {
            kept.insert(kept.end(), row.begin(), row.begin() + threads);
            continue;
        }
        std::uint64_t hash = 0;
        for (const std::uint64_t value : row) hash = (std::rotl(hash, 23) ^ value) * 0x9E3779B97F4A7C15U + 1;
        kept.push_back(hash >> 32U);
    }
    return kept;
}

}  // namespace wf::conformance

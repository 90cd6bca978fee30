#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>

#include "compile/program.hpp"
#include "reader/cuda/type_probe.hpp"
#include "reader/read_scene.hpp"

namespace wf::reader {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// `const 8*: .a int @0, .b short x2 @4`: the size, the stars and the fields.
std::string described(const Type& type) {
    std::string text =
        fmt::format("{}{}{}:", type.is_const ? "const " : "", type.bytes, std::string(type.pointers, '*'));
    for (const Member& field : type.fields) {
        text += fmt::format("{}{}{} {}{} @{}", &field == type.fields.data() ? "" : ",", field.path.empty() ? "" : " ",
                            field.path, to_string(field.scalar),
                            field.components > 1 ? fmt::format(" x{}", field.components) : "", field.offset);
    }
    return text + (type.holds_pointer ? " and a pointer" : "") + (type.bit_field.empty() ? "" : " " + type.bit_field);
}

/// The types of the parameters of the source's last kernel.
std::vector<std::string> parameter_types(const std::string& text, const Constants& aliases = {},
                                         const Constants& constants = {}) {
    const Code code({.text = text}, text);
    const Outline outline(code.tokens());
    Types types(code, outline);
    types.aliases.insert(aliases.begin(), aliases.end());
    types.constants = constants;
    std::vector<std::string> all;
    for (const Declarator& parameter : outline.kernels().back()->parameter_list())
        all.push_back(described(types.of(parameter)));
    return all;
}

std::string type_after(const std::string& declarations, const std::string& type) {
    return parameter_types(fmt::format("{}\n__global__ void k({} value) {{}}", declarations, type)).at(0);
}

TEST(Types, NumbersAndVectorsAreAsCudaHasThem) {
    EXPECT_THAT(
        parameter_types("#include <cuda_fp16.h>\n#include <cuComplex.h>\n#include <cstdint>\n"
                        "__global__ void k(long unsigned a, double4 b, half2 c, size_t d, uint16_t e, "
                        "std::int64_t f, dim3 g, const uchar3* __restrict__ h, __half** i, cuComplex j, "
                        "bool l, void* m, cudaError_t n) {}"),
        ElementsAre("8: unsigned long long @0", "32: double x4 @0", "4: half x2 @0", "8: unsigned long long @0",
                    "2: unsigned short @0", "8: long long @0", "12: unsigned x3 @0", "const 3*: unsigned char x3 @0",
                    "2**: half @0", "8: float x2 @0", "1: bool @0", "0*:", "4: int @0"));
}

TEST(Types, AlignmentAndPackingMoveTheMembers) {
    EXPECT_EQ(type_after("struct S { char a; alignas(16) float b; };", "S"), "32: .a char @0, .b float @16");
    EXPECT_EQ(type_after("struct __align__(16) S { float a; };", "S"), "16: .a float @0");
    EXPECT_EQ(type_after("struct alignas(double2) S { float a; };", "S"), "16: .a float @0");
    EXPECT_EQ(type_after("struct __attribute__((packed)) S { char a; int b; };", "S"), "5: .a char @0, .b int @1");
    EXPECT_THAT(parameter_types("#pragma pack(push, 2)\nstruct S { char a; int b; };\n#pragma pack(pop)\n"
                                "struct T { char a; int b; };\n__global__ void k(S s, T t) {}"),
                ElementsAre("6: .a char @0, .b int @2", "8: .a char @0, .b int @4"));
}

TEST(Types, AStructHasItsBasesMembers) {
    EXPECT_EQ(type_after("struct Empty {}; namespace n { struct B { double a; }; }\n"
                         "struct S final : Empty, public n::B { int b; };",
                         "S"),
              "16: .a double @0, .b int @8");
    // With a constructor, the base's padding is used.
    EXPECT_EQ(type_after("struct B { __device__ B() : a(1), b{2} {} int a; char b; }; struct S : B { char c; };", "S"),
              "8: .a int @0, .b char @4, .c char @5");
    EXPECT_EQ(type_after("struct S { __device__ virtual int f() { return a; } int a; };", "S"),
              "16: .a int @8 and a pointer");
    EXPECT_EQ(type_after("struct S { float (*blend)(float); union { int a; float b; }; };", "S"),
              "16: .a int @8, .b float @8 and a pointer");
}

TEST(Types, AnEnumIsAsLargeAsItSays) {
    EXPECT_EQ(type_after("enum class E : unsigned char { a, b = 200 };", "E"), "1: unsigned char @0");
    EXPECT_EQ(type_after("enum E : std::int16_t { a = -1, b };", "E"), "2: short @0");
    EXPECT_EQ(type_after("enum E { a, b };", "enum E"), "4: int @0");
}

TEST(Types, AliasesAreFollowedToTheirEnd) {
    EXPECT_EQ(type_after("typedef float2 A; using B = A; typedef const B* C; using D = C;", "D"),
              "const 8*: float x2 @0");
    EXPECT_EQ(type_after("typedef struct { short v[2]; } A; typedef A* const B;", "B"),
              "4*: .v[0] short @0, .v[1] short @2");
    EXPECT_EQ(type_after("namespace a { struct S { int i; }; } namespace b { struct S { char c; }; }\n"
                         "using namespace b;",
                         "S"),
              "1: .c char @0");
    EXPECT_THAT(parameter_types("struct S { int i; }; namespace a { struct S { char c; };\n"
                                "__global__ void k(S own, ::S outer) {} }"),
                ElementsAre("1: .c char @0", "4: .i int @0"));
}

TEST(Types, TemplatesAreInstantiated) {
    const std::string vector =
        "template <typename T, int N = 2> struct Vec { T v[N]; };\n"
        "template <> struct Vec<bool, 2> { char bits; };\n"
        "__device__ constexpr int twice(int n) { return 2 * n; } const int count = 1;\n";
    EXPECT_THAT(parameter_types(vector + "__global__ void k(Vec<short, twice(count)> a, Vec<bool> b) {}"),
                ElementsAre("4: .v[0] short @0, .v[1] short @2", "1: .bits char @0"));
    EXPECT_THAT(parameter_types(vector + "__global__ void k(Vec<int, count> a) {}", {}, {{"count", "2"}}),
                ElementsAre("8: .v[0] int @0, .v[1] int @4"));
    EXPECT_THAT(parameter_types(vector + "template <class T, int N> __global__ void k(const T* a, Vec<T, N * 2> b) {}",
                                {{"T", "unsigned char"}, {"N", "2-1"}}),
                ElementsAre("const 1*: unsigned char @0", "2: .v[0] unsigned char @0, .v[1] unsigned char @1"));
}

TEST(Types, OneThatDoesNotCompileSpoilsNoOther) {
    EXPECT_THAT(parameter_types("template <class T> struct Box { T v; }; struct Broken { int a b; };\n"
                                "struct Host { std::string name; }; struct Fine { short z; };\n"
                                "__global__ void k(Box<char> a, Box<void> b, Broken c, Fine d, Nowhere* e, Host f, "
                                "Box<Fine> g) {}"),
                ElementsAre("1: .v char @0", "0:", "0:", "2: .z short @0", "0*:", "0:", "2: .v.z short @0"));
    EXPECT_THAT(
        [] { compile::build({.text = "struct S { flaot a; };\n__global__ void k(float* out, S s) { *out = s.a; }"}); },
        ThrowsMessage<SceneError>(HasSubstr("1:12: error: identifier \"flaot\" is undefined")));
}

TEST(Types, ABitFieldIsRefusedByName) {
    const std::string flags = "struct Flags { float gain; unsigned dark : 1; };\n";
    EXPECT_EQ(type_after(flags, "Flags"), "8: dark");
    EXPECT_THAT([&] { read_scene({.text = flags + "__global__ void k(float* out, Flags f) { *out = f.dark; }"}); },
                ThrowsMessage<SceneError>(HasSubstr("'f' holds the bit-field 'dark'")));
    EXPECT_THAT(
        [&] {
            read_scene({.text = flags + "__constant__ Flags f; __global__ void k(float* out) { *out = f.dark; }\n"
                                        "int main() { Flags h; cudaMemcpyToSymbol(f, &h, sizeof h); }"});
        },
        ThrowsMessage<SceneError>(HasSubstr("'f' holds the bit-field 'dark'")));
}

TEST(Types, ATextureIsNotTakenForANumber) {
    EXPECT_EQ(type_after("struct S { cudaSurfaceObject_t target; };", "S"), "0:");
    EXPECT_THAT(
        [] {
            compile::build({.text = "__global__ void k(float* out, cudaTextureObject_t photo) {\n"
                                    "*out = photo; }"});
        },
        ThrowsMessage<SceneError>(HasSubstr("'photo' is a texture, and nothing says what its texels are")));
}

TEST(Types, AByteSizedEnumIsPassedAsTheHostPassesIt) {
    const auto program = compile::build({.text = R"(
        enum class Mode : unsigned char { plain, blue };
        __global__ void paint(uchar4* out, Mode mode) { out[threadIdx.x].z = mode == Mode::blue; }
        int main() { uchar4* d; cudaMalloc(&d, 32 * 4); paint<<<1, 32>>>(d, Mode::blue); })"});
    ASSERT_EQ(program->scene.controls.size(), 1);
    EXPECT_EQ(program->scene.controls[0].type, Scalar::u8);
    EXPECT_THAT(program->scene.controls[0].initial, ElementsAre(1));
    EXPECT_EQ(program->scene.launches.at(0).arguments.at(1).bytes, 1);
}

TEST(Types, AScenesTypesTakeOneCompileAndAnEditOfItsBodiesNone) {
    const auto compiles_for = [](std::string_view member, std::string_view number) {
        const std::size_t before = type_compiles();
        read_scene({.text = fmt::format(R"(
            struct Counted {{ {0} a; __device__ float get() const {{ return a * {1}; }} }};
            struct HostOnly {{ {0} b[3]; void print() {{ printf("{1}"); }} }};
            __constant__ Counted table[2];
            __constant__ float gain = {1};
            __global__ void paint(uchar4* out, Counted c, int n) {{ out->x = c.get() * gain + table[n].a + {1}; }}
            int main() {{ uchar4* d; cudaMalloc(&d, 64 * sizeof(HostOnly)); paint<<<8, 8>>>(d, {{}}, 1); }})",
                                        member, number)});
        return type_compiles() - before;
    };
    EXPECT_EQ(compiles_for("short", "1"), 1);
    EXPECT_EQ(compiles_for("short", "2.5"), 0);
    EXPECT_EQ(compiles_for("double", "2.5"), 1);

    const std::size_t before = type_compiles();
    read_scene(scene::formula_source("amp * sin(k x) + other"));
    EXPECT_EQ(type_compiles(), before);
}

TEST(Types, ThreadsMayAskAtOnce) {
    std::vector<std::future<std::string>> answers;
    answers.reserve(6);
    for (int index = 0; index < 6; ++index) {
        answers.push_back(std::async(std::launch::async, type_after,
                                     fmt::format("struct alignas({}) Shared {{ char a; }};", 2 << index % 3),
                                     "Shared"));
    }
    for (int index = 0; index < 6; ++index)
        EXPECT_EQ(answers[index].get(), fmt::format("{}: .a char @0", 2 << index % 3));
}

}  // namespace
}  // namespace wf::reader

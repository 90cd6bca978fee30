// Compilers write tidy PTX. These programs overwrite a few registers all the time and jump anywhere, which is what
// could fool the optimiser, the sharing of rows or the scheduler. The reference runs one thread at a time.

#include <fmt/format.h>

#include <bit>
#include <functional>
#include <random>

#include "sim/observer.hpp"
#include "sim/trial.hpp"

namespace wf::sim {
namespace {

struct ThreadState {
    std::array<std::uint32_t, 6> r{};
    std::array<std::uint64_t, 2> w{};
    std::array<std::uint32_t, 4> stack{};
    int fuel = 12;
    std::size_t next = 0;
};

struct Statement {
    std::string ptx;
    std::function<void(ThreadState&)> run;
};

Statement random_statement(std::mt19937& random, std::size_t length) {
    const std::size_t d = random() % 6;
    const std::size_t a = random() % 6;
    const std::size_t b = random() % 6;
    const std::size_t x = random() % 2;
    const std::size_t y = random() % 2;
    const auto n = static_cast<std::uint32_t>(random() % 64);
    const std::size_t target = random() % length;
    const auto with = [&](std::string_view text, std::function<void(ThreadState&)> run) {
        return Statement{fmt::format(fmt::runtime(text), d, a, b, x, y, n, target), std::move(run)};
    };
    switch (random() % 13) {
    case 0: return with("mov.b32 %r{0}, {5}", [=](ThreadState& s) { s.r[d] = n; });
    case 1: return with("mad.lo.u32 %r{0}, %r{1}, %r{2}, {5}", [=](ThreadState& s) { s.r[d] = s.r[a] * s.r[b] + n; });
    case 2:
        return with("mov.b64 {{%r{0}, _}}, %w{3}",
                    [=](ThreadState& s) { s.r[d] = static_cast<std::uint32_t>(s.w[x]); });
    case 3:
        return with("mov.b64 %w{3}, {{%r{1}, %r{2}}}",
                    [=](ThreadState& s) { s.w[x] = std::uint64_t{s.r[b]} << 32 | s.r[a]; });
    case 4: return with("shl.b64 %w{3}, %w{4}, {5}", [=](ThreadState& s) { s.w[x] = s.w[y] << n; });
    case 5: return with("shr.u64 %w{3}, %w{4}, {5}", [=](ThreadState& s) { s.w[x] = s.w[y] >> n; });
    case 6:
        return with(
            "{{ .reg .b64 %t; mul.wide.u32 %t, %r{1}, %r{2}; add.u32 %r{0}, %r{0}, 1; add.u64 %w{3}, %w{4}, %t; }}",
            [=](ThreadState& s) {
                s.w[x] = s.w[y] + std::uint64_t{s.r[a]} * s.r[b];
                ++s.r[d];
            });
    case 7:
        return with("and.b32 %i, %r{1}, 12; add.u32 %i, %i, stack; st.local.u32 [%i], %r{2}",
                    [=](ThreadState& s) { s.stack[s.r[a] / 4 % 4] = s.r[b]; });
    case 8:
        return with("and.b32 %i, %r{1}, 12; add.u32 %i, %i, stack; ld.local.u32 %r{0}, [%i]",
                    [=](ThreadState& s) { s.r[d] = s.stack[s.r[a] / 4 % 4]; });
    case 9:
        return with("setp.lt.u32 %p, %r{1}, %r{2}; @!%p popc.b32 %r{0}, %r{1}", [=](ThreadState& s) {
            if (s.r[a] >= s.r[b]) s.r[d] = std::popcount(s.r[a]);
        });
    case 10: return with("mov.b32 %r{0}, %r{1}", [=](ThreadState& s) { s.r[d] = s.r[a]; });
    default:
        return with(
            "sub.s32 %fuel, %fuel, 1; setp.gt.s32 %p, %fuel, 0; setp.lt.and.u32 %p, %r{1}, %r{2}, %p; @%p bra L{6}",
            [=](ThreadState& s) {
                if (--s.fuel > 0 && s.r[a] < s.r[b]) s.next = target;
            });
    }
}

std::string kernel_of(const std::vector<Statement>& statements) {
    std::string body;
    for (std::size_t i = 0; i < statements.size(); ++i) body += fmt::format("L{}: {};\n", i, statements[i].ptx);
    for (int i = 1; i < 6; ++i) body += fmt::format("mad.lo.u32 %r0, %r0, 31, %r{};\n", i);
    return R"(.version 8.0 .target sm_75 .address_size 64
    .entry k(.param .u64 out) {
        .reg .b32 %r<6>, %i, %id, %fuel; .reg .b64 %w<2>; .reg .pred %p; .local .align 4 .b8 stack[16];
        mad.lo.u32 %id, %ctaid.x, %ntid.x, %tid.x; mov.b32 %fuel, 12; mov.b64 %w0, 0; mov.b64 %w1, 0;
        mov.b32 %r0, %id; mul.lo.u32 %r1, %id, 2654435761; and.b32 %r2, %id, 32;
        mov.b32 %r3, 20; mov.b32 %r4, 0; mov.b32 %r5, 0;
    )" + body +
           R"(
        xor.b64 %w0, %w0, %w1; mov.b64 {%r1, %r2}, %w0; mad.lo.u32 %r0, %r2, 31, %r0; add.u32 %r0, %r0, %r1;
        ld.param.u64 %w0, [out]; mad.wide.u32 %w0, %id, 4, %w0; st.global.u32 [%w0], %r0;
    })";
}

std::uint32_t run_alone(const std::vector<Statement>& statements, std::uint32_t id) {
    ThreadState s{.r = {id, id * 2654435761U, id & 32, 20, 0, 0}};
    while (s.next < statements.size()) statements[s.next++].run(s);
    std::uint32_t hash = 0;
    for (const std::uint32_t value : s.r) hash = hash * 31 + value;
    const std::uint64_t wide = s.w[0] ^ s.w[1];
    return static_cast<std::uint32_t>(hash + (wide >> 32) * 31 + wide);
}

TEST(RandomFlow, GivesWhatEachThreadWouldAlone) {
    struct LineWatcher final : Observer {
        Interest begin_launch(const LaunchInfo&) override { return {.lines = true, .branches = true}; }
    } watcher;
    for (unsigned seed = 0; seed < 400; ++seed) {
        std::mt19937 random(seed);
        std::vector<Statement> statements(4 + seed % 30);
        for (Statement& statement : statements) statement = random_statement(random, statements.size());
        const std::string ptx = kernel_of(statements);
        const Options options{
            .threads = 1, .observer = seed % 4 == 0 ? &watcher : nullptr, .runs_before_generating = seed % 3};
        ASSERT_EQ(run_ptx(ptx, {.shape = {{2}, {100}}, .options = options}).out,
                  tabulate(200, [&](int id) { return run_alone(statements, id); }))
            << ptx;
    }
}

}  // namespace
}  // namespace wf::sim

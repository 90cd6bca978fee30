#include "lab/occupancy.hpp"

#include <cuda.h>
#include <cuda_occupancy.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "gpu/assemble.hpp"

namespace wf::lab {
namespace {

constexpr std::size_t kilobyte = 1024;

/// The number before `unit`, as in `Used 16 registers`; 0 if the log does not mention it.
int amount_of(std::string_view log, std::string_view unit) {
    const std::size_t end = log.find(unit);
    if (end == std::string_view::npos) return 0;
    const std::size_t begin = log.find_last_not_of("0123456789", end - 1) + 1;
    return to_number<int>(log.substr(begin, end - begin)).value_or(0);
}

std::string capability_text(const Card& card) { return fmt::format("{:.1f}", card.architecture / 10.0); }

std::string squeezed(std::string_view name) {
    std::string letters = lowercase(name);
    std::erase(letters, ' ');
    return letters;
}

/// A series such as `RTX 30` also goes by its members' names. `RTX 4000` and the like belong to none.
bool goes_by(const Card& card, std::string_view name) {
    const std::string asked = squeezed(name);
    return asked == squeezed(card.name) || std::ranges::any_of(split(card.name, ", "), [&](std::string_view listed) {
               const std::string series = squeezed(listed);
               return asked == series || (listed.find("TX ") != std::string_view::npos && asked.starts_with(series) &&
                                          asked.size() >= series.size() + 2 && asked[series.size()] != '0');
           });
}

}  // namespace

const std::vector<Card>& known_cards() {
    static const std::vector<Card> cards{
        {"RTX 40", 89, 1536, 100 * kilobyte, kilobyte}, {"RTX 50", 120, 1536, 100 * kilobyte, kilobyte},
        {"RTX 30", 86, 1536, 100 * kilobyte, kilobyte}, {"RTX 20, GTX 16, T4", 75, 1024, 64 * kilobyte, 0},
        {"A100", 80, 2048, 164 * kilobyte, kilobyte},   {"H100, H200", 90, 2048, 228 * kilobyte, kilobyte},
    };
    return cards;
}

const Card& known_card(std::string_view name) {
    // Despite its number, this laptop card has the chip of an RTX 3050.
    if (squeezed(name).starts_with("rtx2050")) name = "RTX 30";
    std::vector<std::string> names;
    for (const Card& card : known_cards()) {
        if (goes_by(card, name) || name == capability_text(card)) return card;
        names.push_back(fmt::format("{} ({})", card.name, capability_text(card)));
    }
    throw Error(fmt::format("There is no card `{}`. The cards are: {}.", name, fmt::join(names, "; ")));
}

Card card_of(const gpu::Device& device) {
    const auto bytes = [&](CUdevice_attribute which) { return static_cast<std::size_t>(device.attribute(which)); };
    return {.name = device.info().name,
            .architecture = device.info().architecture,
            .threads = device.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
            .shared_bytes = bytes(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
            .reserved_shared_bytes = bytes(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK),
            .registers = device.attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR)};
}

Resources resources_of(std::string_view ptx, std::string_view kernel, int architecture) {
    const std::string log = gpu::assemble(ptx, architecture).log;
    // The linker's figures, which count the functions that the kernel calls.
    const std::size_t begin = log.find(fmt::format("Function properties for '{}'", kernel));
    if (begin == std::string::npos) throw Error(fmt::format("The assembler says nothing of the kernel `{}`.", kernel));
    const std::string_view figures = split(std::string_view(log).substr(begin), "\n").at(1);
    // For compute capability 9.0, it adds the driver's own share to a kernel that has shared memory.
    const int shared = amount_of(figures, " bytes smem") - (architecture == 90 ? static_cast<int>(kilobyte) : 0);
    return {.registers = amount_of(figures, " registers"),
            .shared_bytes = static_cast<std::size_t>(std::max(shared, 0)),
            .local_bytes = static_cast<std::size_t>(amount_of(figures, " stack"))};
}

const std::string& main_entry(const compile::Program& program, const scene::Plan& plan) {
    return program.entries.at(&plan.main_launch() - plan.launches.data());
}

std::string Occupancy::limited_by() const {
    std::vector<std::string_view> tightest;
    for (const Room& room : rooms) {
        if (room.blocks == blocks) tightest.push_back(room.resource);
    }
    return fmt::format("{}", fmt::join(tightest, " and "));
}

Occupancy occupancy(const Card& card, const Resources& resources, const LaunchShape& shape) {
    cudaOccDeviceProp device;
    device.computeMajor = card.architecture / 10;
    device.computeMinor = card.architecture % 10;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = card.threads;
    device.regsPerBlock = device.regsPerMultiprocessor = card.registers;
    device.warpSize = warp_size;
    device.sharedMemPerBlock = 48 * kilobyte;
    device.sharedMemPerMultiprocessor = card.shared_bytes;
    device.sharedMemPerBlockOptin = card.shared_bytes - card.reserved_shared_bytes;
    device.reservedSharedMemPerBlock = card.reserved_shared_bytes;
    device.numSms = 1;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = device.maxThreadsPerBlock;
    kernel.numRegs = resources.registers;
    kernel.sharedSizeBytes = resources.shared_bytes;
    kernel.numBlockBarriers = 1;

    const cudaOccDeviceState state;
    cudaOccResult result{};
    const auto threads = static_cast<int>(shape.block.count());
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, shape.shared_bytes) !=
        CUDA_OCC_SUCCESS) {
        throw Error(fmt::format("This CUDA cannot calculate the occupancy of the {}.", card.name));
    }
    Occupancy found{.blocks = result.activeBlocksPerMultiprocessor,
                    .warps = result.activeBlocksPerMultiprocessor * divide_up(threads, warp_size),
                    .max_warps = card.threads / warp_size,
                    .rooms = {{"warp slots", result.blockLimitWarps},
                              {"block slots", result.blockLimitBlocks},
                              {"registers", result.blockLimitRegs}}};
    if (resources.shared_bytes + shape.shared_bytes > 0)
        found.rooms.push_back({"shared memory", result.blockLimitSharedMem});
    return found;
}

}  // namespace wf::lab

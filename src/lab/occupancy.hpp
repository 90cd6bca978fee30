#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "compile/program.hpp"
#include "gpu/device.hpp"
#include "scene/plan.hpp"

namespace wf::lab {

/// What one multiprocessor of a card has room for.
struct Card {
    std::string name;
    int architecture = 0;
    int threads = 0;
    std::size_t shared_bytes = 0;
    std::size_t reserved_shared_bytes = 0;  ///< For each block, by the driver.
    int registers = 65536;

    bool operator==(const Card&) const = default;
};

/// For calculating without a GPU.
const std::vector<Card>& known_cards();
/// Finds one by its name, as `T4` or `RTX 3060`, or by its compute capability, as `8.6`. Throws an Error that lists
/// them.
const Card& known_card(std::string_view name);
Card card_of(const gpu::Device& device);

/// What a kernel needs, as the assembler reports it without guards.
struct Resources {
    int registers = 0;             ///< For each thread.
    std::size_t shared_bytes = 0;  ///< Static, for each block.
    std::size_t local_bytes = 0;   ///< For each thread: arrays and spilled registers.
};

/// `kernel` is a PTX name. It needs no GPU.
Resources resources_of(std::string_view ptx, std::string_view kernel, int architecture);
/// The PTX name of the plan's main launch.
const std::string& main_entry(const compile::Program& program, const scene::Plan& plan);

struct Occupancy {
    /// How many blocks one resource has room for.
    struct Room {
        std::string_view resource;
        int blocks = 0;
    };

    int blocks = 0;  ///< On one multiprocessor at once.
    int warps = 0;
    int max_warps = 0;
    std::vector<Room> rooms;

    double fraction() const { return static_cast<double>(warps) / max_warps; }
    /// Those with the least room, as `registers and shared memory`.
    std::string limited_by() const;
};

Occupancy occupancy(const Card& card, const Resources& resources, const LaunchShape& shape);

}  // namespace wf::lab

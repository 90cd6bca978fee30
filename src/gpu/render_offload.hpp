#pragma once

#include <filesystem>

// A hybrid laptop draws windows with its Intel or AMD card, whose GL buffers CUDA cannot write into. NVIDIA's driver
// draws a program's window instead if two environment variables ask it to. NVIDIA calls this PRIME render offload.
namespace wf::gpu {

/// Sets those variables if the computer is such a hybrid, and the user has set none that chooses a card or a GL driver.
/// Returns whether it did. Call it before the first GL context is made.
bool request_render_offload(const std::filesystem::path& pci_devices = "/sys/bus/pci/devices");
/// Undoes a request that was made.
void withdraw_render_offload();

}  // namespace wf::gpu

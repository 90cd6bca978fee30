#include "gpu/device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "gpu/driver.hpp"

namespace wf::gpu {
namespace {

std::optional<CUdevice> card_of_gl_context(const Driver& driver) {
    constexpr int every_device = 1;  // CU_GL_DEVICE_LIST_ALL
    unsigned count = 0;
    CUdevice card = 0;
    if (driver.gl_devices(&count, &card, 1, every_device) != CUDA_SUCCESS || count == 0) return std::nullopt;
    return card;
}

constexpr int oldest_for_cuda_12 = 50;

int oldest_architecture(int toolkit) { return toolkit >= 13000 ? 75 : oldest_for_cuda_12; }

}  // namespace

std::string cuda_version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

void check_driver(int cuda_version, int toolkit) {
    // We hand the driver machine code, which any driver of the same major version runs.
    if (cuda_version / 1000 >= toolkit / 1000) return;
    const char* const remedy = cuda_version >= 12000
                                   ? "Update it to version 580 or later, or rebuild with ./run, which picks CUDA 12.9."
                                   : "Update it to version 580 or later.";
    throw Unavailable(fmt::format("The NVIDIA driver runs CUDA up to {}, and this build needs CUDA {}.",
                                  cuda_version_text(cuda_version), toolkit / 1000),
                      remedy);
}

void check_card(const DeviceInfo& card, int toolkit) {
    const int oldest = oldest_architecture(toolkit);
    if (card.architecture >= oldest) return;
    throw Unavailable(
        fmt::format("The {} has compute capability {:.1f}, and CUDA {} needs {:.1f}.", card.name,
                    card.architecture / 10.0, toolkit / 1000, oldest / 10.0),
        card.architecture >= oldest_for_cuda_12 ? "Rebuild with ./run, which picks CUDA 12.9." : "Use the simulator.");
}

std::size_t first_usable_card(std::span<const int> architectures, int toolkit) {
    const auto found =
        std::ranges::find_if(architectures, [&](int card) { return card >= oldest_architecture(toolkit); });
    return found == architectures.end() ? 0 : static_cast<std::size_t>(found - architectures.begin());
}

std::shared_ptr<Device> Device::open(Choice choice) { return std::make_shared<Device>(choice); }

Device::Device(Choice choice) : driver_(std::make_unique<Driver>()) {
    const Driver& cuda = *driver_;
    const auto require = [&](CUresult result) {
        if (result == CUDA_SUCCESS) return;
        throw Unavailable(fmt::format("The card could not be opened: {}.", cuda.describe(result)),
                          "Close other programs that use it, and start Warpfield again.");
    };
    int count = 0;
    require(cuda.cuDeviceGetCount(&count));
    std::vector<CUdevice> cards(std::max(count, 1));
    for (int ordinal = 0; CUdevice& card : cards) require(cuda.cuDeviceGet(&card, ordinal++));
    if (const auto drawing = choice == Choice::of_gl_context ? card_of_gl_context(cuda) : std::nullopt)
        cards.insert(cards.begin(), *drawing);
    std::vector<int> architectures;
    for (const CUdevice card : cards) {
        handle_ = card;
        architectures.push_back(10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    }
    const std::size_t chosen = first_usable_card(architectures, CUDA_VERSION);
    handle_ = cards[chosen];

    std::array<char, 256> name{};
    require(cuda.cuDeviceGetName(name.data(), name.size(), handle_));
    info_ = {.name = name.data(),
             .architecture = architectures[chosen],
             .cuda_version = cuda.cuda_version,
             .multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)};
    require(cuda.cuDeviceTotalMem(&info_.memory_bytes, handle_));
    check_card(info_, CUDA_VERSION);
    require(cuda.cuDevicePrimaryCtxRetain(&context_, handle_));
}

Device::~Device() { driver_->cuDevicePrimaryCtxRelease(handle_); }

bool Device::owns_gl_context() const { return card_of_gl_context(enter()) == handle_; }

int Device::attribute(int which) const {
    int value = 0;
    driver_->check(driver_->cuDeviceGetAttribute(&value, static_cast<CUdevice_attribute>(which), handle_),
                   "describe the card");
    return value;
}

const Driver& Device::enter() const noexcept {
    // If this fails, so does the call that follows, which reports it.
    driver_->cuCtxSetCurrent(context_);
    return *driver_;
}

}  // namespace wf::gpu

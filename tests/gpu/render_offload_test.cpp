#include "gpu/render_offload.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <optional>

#include "support/scratch.hpp"

namespace wf::gpu {
namespace {

/// A made-up /sys/bus/pci/devices, and an environment in which the user has chosen nothing.
class RenderOffload : public ::testing::Test {
  public:
    RenderOffload() {
        for (const char* name :
             {"__NV_PRIME_RENDER_OFFLOAD", "__GLX_VENDOR_LIBRARY_NAME", "__NV_PRIME_RENDER_OFFLOAD_PROVIDER",
              "__EGL_VENDOR_LIBRARY_FILENAMES", "DRI_PRIME", "LIBGL_ALWAYS_SOFTWARE"}) {
            before_[name] = variable(name);
            unsetenv(name);
        }
    }

    ~RenderOffload() override {
        for (const auto& [name, value] : before_)
            value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }

    static std::optional<std::string> variable(const char* name) {
        const char* value = std::getenv(name);
        return value ? std::optional<std::string>(value) : std::nullopt;
    }

    void plug(const std::string& slot, const std::string& kind, const std::string& vendor,
              const std::string& driver) const {
        devices.write(slot + "/class", kind + "\n");
        devices.write(slot + "/vendor", vendor + "\n");
        std::filesystem::create_symlink("../../drivers/" + driver, devices / slot / "driver");
    }

    void plug_laptop(const std::string& nvidia_driver) const {
        plug("00:02.0", "0x030000", "0x8086", "i915");
        plug("01:00.0", "0x030200", "0x10de", nvidia_driver);
    }

    bool request() const { return request_render_offload(devices.path()); }

    test::Scratch devices;

  private:
    std::map<std::string, std::optional<std::string>> before_;
};

TEST_F(RenderOffload, IsRequestedOnAHybridLaptopAndCanBeWithdrawn) {
    plug_laptop("nvidia");
    EXPECT_TRUE(request());
    EXPECT_EQ(variable("__NV_PRIME_RENDER_OFFLOAD"), "1");
    EXPECT_EQ(variable("__GLX_VENDOR_LIBRARY_NAME"), "nvidia");
    withdraw_render_offload();
    EXPECT_FALSE(variable("__NV_PRIME_RENDER_OFFLOAD") || variable("__GLX_VENDOR_LIBRARY_NAME"));
}

TEST_F(RenderOffload, TheUsersOwnChoiceStands) {
    plug_laptop("nvidia");
    setenv("__NV_PRIME_RENDER_OFFLOAD", "0", 1);
    EXPECT_FALSE(request());
    EXPECT_EQ(variable("__NV_PRIME_RENDER_OFFLOAD"), "0");
    unsetenv("__NV_PRIME_RENDER_OFFLOAD");
    setenv("DRI_PRIME", "1", 1);
    EXPECT_FALSE(request());
    EXPECT_FALSE(variable("__GLX_VENDOR_LIBRARY_NAME"));
}

TEST_F(RenderOffload, IsNotRequestedWithoutNvidiasDriver) {
    EXPECT_FALSE(request_render_offload(devices / "absent"));
    plug_laptop("nouveau");
    EXPECT_FALSE(request());
}

TEST_F(RenderOffload, IsNotRequestedWhereNvidiaDrawsTheDesktop) {
    plug_laptop("nvidia");
    devices.write("01:00.0/boot_vga", "1\n");
    EXPECT_FALSE(request());
}

TEST_F(RenderOffload, IsNotRequestedOnAServer) {
    plug("00:00.0", "0x060000", "0x8086", "pcieport");
    plug("02:00.0", "0x030000", "0x1a03", "ast");
    plug("17:00.0", "0x030200", "0x10de", "nvidia");
    EXPECT_FALSE(request());
}

}  // namespace
}  // namespace wf::gpu

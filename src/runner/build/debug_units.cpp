#include "runner/build/debug_units.hpp"

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"

namespace wf::runner {
namespace {

constexpr std::string_view section_name = ".warpfield";
constexpr std::size_t largest_object = std::size_t{1} << 30;
/// Each unit is its three fields, with this after each. The linker puts the units one after another.
constexpr std::string_view field_end{"\0", 1};

/// With `-rdc`, an object calls a function with a name of its own, which nvcc's device linker would write.
std::string registration_function(const std::filesystem::path& object) {
    const std::string bytes = read_file(object, largest_object);
    const std::size_t start = bytes.find("__cudaRegisterLinkedBinary_");
    return start == std::string::npos ? "" : bytes.substr(start, bytes.find('\0', start) - start);
}

}  // namespace

void finish_object(const Workspace& workspace, const std::filesystem::path& object, const DebugUnit& unit,
                   const std::filesystem::path& scratch_file, const std::stop_token& stop) {
    write_file(scratch_file,
               fmt::format("{1}{0}{2}{0}{3}{0}", field_end, unit.relocatable, with_replaced(unit.log, field_end, ""),
                           with_replaced(unit.ptx, field_end, "")));
    std::vector<std::string> line{workspace.tools().objcopy, "--add-section",
                                  fmt::format("{}={}", section_name, scratch_file.string())};
    if (const std::string function = unit.relocatable ? registration_function(object) : ""; !function.empty())
        line.push_back(fmt::format("--redefine-sym={}=__warpfieldRegisterLinkedBinary", function));
    line.push_back(std::filesystem::absolute(object));
    if (const Captured result = workspace.capture(line, stop); result.status != 0)
        throw Error(fmt::format("Cannot finish {}: {}", object.string(), trim(result.text)));
}

std::vector<DebugUnit> debug_units_of(const Workspace& workspace, const std::filesystem::path& object,
                                      const std::stop_token& stop) {
    const std::filesystem::path dump = workspace.folder() / "tmp" / "section";
    std::filesystem::remove_all(dump);
    workspace.capture({workspace.tools().objcopy, "--dump-section", fmt::format("{}={}", section_name, dump.string()),
                       "--only-section", std::string(section_name), object, dump.string() + ".rest"},
                      stop);
    if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(dump))) return {};
    const std::string bytes = read_file(dump, largest_object);
    const std::vector<std::string_view> fields = split(bytes, field_end);
    std::vector<DebugUnit> units;
    for (std::size_t at = 0; at + 3 < fields.size(); at += 3)
        units.push_back({fields[at] == "true", std::string(fields[at + 1]), std::string(fields[at + 2])});
    return units;
}

}  // namespace wf::runner

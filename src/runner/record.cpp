#include "runner/record.hpp"

#include <fmt/format.h>

#include <set>

#include "core/files.hpp"
#include "core/text.hpp"

namespace wf::runner {
namespace {

/// addr2line prints each address, and then a line for the function there and for each that it is inlined in.
std::map<std::uint64_t, SourcePlace> users_lines(std::string_view printed, const Toolchain& tools) {
    std::map<std::uint64_t, SourcePlace> places;
    std::uint64_t address = 0;
    for (std::string_view line : split(printed, "\n")) {
        if (line.starts_with("0x")) std::from_chars(line.data() + 2, line.data() + line.size(), address, 16);
        line = line.substr(0, line.rfind(" (discriminator"));
        const std::size_t colon = line.rfind(':');
        if (colon == std::string_view::npos) continue;
        const std::filesystem::path file = std::filesystem::path(line.substr(0, colon)).lexically_normal();
        const int number = to_number<int>(line.substr(colon + 1)).value_or(0);
        if (number > 0 && tools.is_users(file)) places.try_emplace(address, file, number);
    }
    return places;
}

}  // namespace

Record::Record(const Workspace& workspace, const recording::Request& request) : workspace_(workspace) {
    for (int number = 1; folder_.empty() || !std::filesystem::create_directory(folder_); ++number)
        folder_ = workspace.folder() / fmt::format("record-{}", number);
    std::ofstream(folder_ / recording::request_file) << recording::to_line(request);
    for (const char* name : {recording::events_file, recording::bytes_file}) std::ofstream(folder_ / name).flush();
    lines_.open(folder_ / recording::events_file, std::ios::binary);
    bytes_.open(folder_ / recording::bytes_file, std::ios::binary);
    if (!lines_ || !bytes_) throw Error(fmt::format("Cannot write in {}.", folder_.string()));
}

void Record::read(const std::filesystem::path& executable, const std::stop_token& stop) {
    // A last line with no end was being written when the program was ended.
    for (std::string line; std::getline(lines_, line) && !lines_.eof();) {
        if (stop.stop_requested()) throw Cancelled();
        events_.push_back(recording::parse_event(line));
    }
    find_lines(executable, stop);
}

void Record::find_lines(const std::filesystem::path& executable, const std::stop_token& stop) {
    std::set<std::string> with_device_code{""};
    for (const recording::Code& code : all<recording::Code>()) with_device_code.insert(code.object);
    std::map<std::string, std::set<std::uint64_t>> offsets;
    for (const recording::Site& site : all<recording::Site>())
        for (const recording::Frame& frame : site.frames)
            if (with_device_code.contains(frame.object)) offsets[frame.object].insert(frame.offset);

    std::map<std::string, std::map<std::uint64_t, SourcePlace>> lines;
    for (const auto& [object, wanted] : offsets) {
        std::vector<std::string> command{workspace_.tools().addr2line, "--addresses", "--inlines",
                                         "--exe=" + (object.empty() ? executable.string() : object)};
        for (const std::uint64_t offset : wanted) command.push_back(fmt::format("{:#x}", offset));
        lines[object] = users_lines(workspace_.capture(command, stop).text, workspace_.tools());
    }
    for (const recording::Site& site : all<recording::Site>()) {
        for (const recording::Frame& frame : site.frames) {
            const std::map<std::uint64_t, SourcePlace>& known = lines[frame.object];
            if (const auto found = known.find(frame.offset); found != known.end())
                places_.try_emplace(site.id, found->second);
        }
    }
}

SourcePlace Record::place_of(recording::SiteId site) const {
    const auto found = places_.find(site);
    return found == places_.end() ? SourcePlace() : found->second;
}

std::vector<std::byte> Record::bytes_of(recording::Blob blob) const {
    const std::scoped_lock lock(mutex_);
    bytes_.clear();
    const auto size = static_cast<std::uint64_t>(bytes_.seekg(0, std::ios::end).tellg());
    if (blob.offset > size || blob.size > size - blob.offset)
        throw Error(fmt::format("The program's recording is cut short. Is the disk of {} full?", folder_.string()));
    std::vector<std::byte> bytes(blob.size);
    bytes_.seekg(static_cast<std::streamoff>(blob.offset))
        .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    return bytes;
}

}  // namespace wf::runner

#include "launch/replay.hpp"

#include <array>
#include <cstdint>

namespace wf {

Replay::Replay(Executor& executor, const LaunchSequence& sequence, Code code, Numbers numbers)
    : executor_(executor),
      sequence_(sequence),
      debug_(code == Code::debug ? &sequence.debug_code() : nullptr),
      module_(executor.load(debug_ != nullptr ? debug_->ptx : sequence.ptx)) {
    for (const auto& [symbol, bytes] : sequence.variables) module_->write_variable(own_name(symbol), bytes);
    for (const InitialArray& array : sequence.arrays) {
        const bool skipped = array.numbers_behind && numbers == Numbers::skip;
        buffers_.push_back(skipped ? nullptr
                                   : executor.allocate_as(array.name, array.bytes() + array.padding, array.placement));
        if (!skipped && !array.contents.empty()) buffers_.back()->write(array.contents);
    }
}

std::string Replay::own_name(const std::string& symbol) const {
    if (debug_ == nullptr) return symbol;
    const auto found = debug_->symbols.find(symbol);
    return found == debug_->symbols.end() ? symbol : found->second;
}

RunReport Replay::run(const std::stop_token& stop) {
    for (std::size_t index = 0; index < sequence_.launches.size(); ++index) launch(index, stop);
    return executor_.finish();
}

void Replay::launch(std::size_t index, const std::stop_token& stop) {
    static constexpr std::array<std::byte, sizeof(std::uint64_t)> null{};
    const KernelLaunch& launch = sequence_.launches[index];
    std::vector<Argument> arguments;
    for (const LaunchArgument& argument : launch.arguments) {
        if (!argument.array || !argument.value.empty())
            arguments.emplace_back(std::span<const std::byte>(argument.value));
        else if (Buffer* buffer = buffers_[*argument.array].get())
            arguments.emplace_back(buffer);
        else
            arguments.emplace_back(std::span<const std::byte>(null));
    }
    module_->launch(own_name(launch.symbol), launch.shape, arguments, stop);
}

std::vector<std::byte> Replay::read(std::size_t array) const {
    std::vector<std::byte> bytes(buffers_[array]->size());
    buffers_[array]->read(bytes);
    return bytes;
}

}  // namespace wf

#include "sim/loaded_code.hpp"

#include "ptx/limits.hpp"
#include "sim/decode/decode.hpp"

namespace wf::sim {

LoadedCode::LoadedCode(std::string_view text) : module(ptx::parse(text)) { ptx::check_constant_memory(module); }

const DecodedKernel& LoadedCode::kernel(const ptx::Function& entry, const std::vector<std::uint64_t>& addresses,
                                        const VectorKernels& kernels) {
    const std::scoped_lock lock(decoding_);
    std::shared_ptr<const DecodedKernel>& decoded = kernels_[&entry][addresses];
    if (!decoded) decoded = decode(module, entry, addresses, kernels);
    return *decoded;
}

std::shared_ptr<LoadedCode> CodeCache::load(std::string_view text) {
    std::unique_lock lock(adding_);
    if (const auto found = loaded_.find(text); found != loaded_.end()) return found->second;
    lock.unlock();
    auto code = std::make_shared<LoadedCode>(text);
    lock.lock();
    return loaded_.emplace(text, std::move(code)).first->second;
}

}  // namespace wf::sim

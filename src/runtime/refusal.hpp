#pragma once

#include <string>
#include <utility>

#include "recording/events.hpp"
#include "runtime/cuda.hpp"

namespace wf::runtime {

/// Ends a call of the API with one of CUDA's codes. The message goes on from "cudaFree fails with CODE: ".
struct Refusal {
    cudaError_t code;
    recording::Mistake why;
};

[[noreturn]] inline void refuse(cudaError_t code, std::string reason, std::string fix = {}) {
    throw Refusal{code, {.message = std::move(reason), .fix = std::move(fix)}};
}

/// `what` is something that a card can do.
[[noreturn]] inline void refuse_unsupported(const std::string& what) {
    throw Refusal{cudaErrorNotSupported,
                  {.kind = recording::Mistake::Kind::unsupported,
                   .message = "The simulator does not support " + what + ".",
                   .fix = "This need not be a mistake, but only a GPU can run it."}};
}

/// What a pointer argument points to.
template <typename Value>
Value& required(Value* pointer) {
    if (pointer == nullptr)
        refuse(cudaErrorInvalidValue, "one of its pointers is null.", "Pass the address of a variable, with &.");
    return *pointer;
}

}  // namespace wf::runtime

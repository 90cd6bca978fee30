#pragma once

#include <string>
#include <string_view>

namespace wf::gpu {

struct Cubin {
    std::string image;
    std::string log;  ///< What ptxas says of each kernel's registers and memory.
};

/// Turns PTX into machine code for a compute capability, as 90 for 9.0. It needs no driver. Throws SceneError.
/// Unless `max_registers` is 0, what does not fit in that many goes to local memory.
Cubin assemble(std::string_view ptx, int architecture, int max_registers = 0);

/// False for a card that is newer than our CUDA.
bool can_assemble_for(int architecture);

}  // namespace wf::gpu

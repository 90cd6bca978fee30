#pragma once

#include <algorithm>
#include <string_view>

#include "ptx/module.hpp"

namespace wf::ptx {

/// What the `.file` table calls the kernel that is written for a formula or a field.
inline constexpr std::string_view generated_file = "field_kernel.cuh";

/// That kernel; null if the module has none. It only says where to try an optimisation, never that one is safe: the
/// user's field is inlined into it, and any text can claim the name.
inline const Function* generated_kernel(const Module& module) {
    const auto found = std::ranges::find_if(module.functions, [&](const Function& function) {
        const auto file = module.files.find(function.position.file);
        return function.is_entry && file != module.files.end() && file->second.ends_with(generated_file);
    });
    return found == module.functions.end() ? nullptr : &*found;
}

}  // namespace wf::ptx

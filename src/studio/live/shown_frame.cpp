#include "studio/live/shown_frame.hpp"

namespace wf::studio {

Failure Failure::of(const std::exception& error) {
    Failure failure;
    if (const auto* missing = dynamic_cast<const compile::MissingConstants*>(&error)) {
        failure.missing = missing->constants();
    }
    if (const auto* refusal = dynamic_cast<const SceneError*>(&error)) failure.diagnostics = refusal->diagnostics();
    if (failure.diagnostics.empty()) failure.diagnostics.push_back({.message = error.what()});
    return failure;
}

}  // namespace wf::studio

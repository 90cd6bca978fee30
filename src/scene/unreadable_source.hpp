#pragma once

#include <utility>

#include "core/error.hpp"

namespace wf::scene {

/// A source's bytes were refused, as for their encoding or their number. Nothing is known to be wrong with its code.
class UnreadableSource : public SceneError {
  public:
    explicit UnreadableSource(Diagnostic diagnostic) : SceneError(Kind::compile, {std::move(diagnostic)}) {}
};

}  // namespace wf::scene

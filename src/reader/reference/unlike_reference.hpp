#pragma once

#include "core/error.hpp"

namespace wf::reader {

/// A source cannot be bound as `Settings::reference` is. It may still be read by itself.
class UnlikeReference : public SceneError {
  public:
    UnlikeReference(std::string message, std::string fix)
        : SceneError(Kind::unsupported, {{.message = std::move(message), .fix = std::move(fix)}}) {}
};

}  // namespace wf::reader

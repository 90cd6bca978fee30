#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "reader/cuda/code.hpp"
#include "reader/cuda/outline.hpp"
#include "scene/scene.hpp"

namespace wf::compile {

/// Tells why the compiler does not know a name, where that lies in what it was not given.
class UndefinedNames {
  public:
    struct Reason {
        std::string text;
        bool unsupported = false;  ///< The code may well be right, and compile with nvcc.
    };

    explicit UndefinedNames(const scene::Scene& scene);

    /// `name` may have its namespace, as `std::vector` does, or be a namespace with its `::`.
    std::optional<Reason> reason_for(std::string_view name) const;
    /// A sentence on the included headers that are not there and are not standard. Empty if there are none.
    std::string absent_headers() const;

  private:
    std::optional<Reason> reason_in_file(std::string_view name) const;

    const scene::Scene& scene_;
    reader::Code code_;
    reader::Outline outline_;
};

}  // namespace wf::compile

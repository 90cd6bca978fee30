#include "studio/export/annotator.hpp"

namespace wf::studio {

std::unique_ptr<Annotator> make_annotator(std::shared_ptr<const compile::Program> /*program*/) {
    throw Error("Overlays cannot be exported yet.");
}

}  // namespace wf::studio

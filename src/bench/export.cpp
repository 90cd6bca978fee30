#include "bench/sections.hpp"

namespace wf::bench {

std::vector<Section> export_sections(const Options& /*options*/) { return {{.skipped = "It is not written yet."}}; }

}  // namespace wf::bench

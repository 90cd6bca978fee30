#pragma once

#include <string>

namespace wf {

/// The text of one of nlohmann's JSON values, on one line unless `indent` is given. A file's name or a compiler's
/// message need not be UTF-8, so such bytes are replaced rather than refused.
template <typename Json>
std::string json_text(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace wf

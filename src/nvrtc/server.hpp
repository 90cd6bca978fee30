#pragma once

namespace wf::nvrtc {

/// The life of a compiler process: it answers the requests on its standard input, which is a socket, until the other
/// end goes. It runs before `main`, so it may use no variable that has a constructor.
[[noreturn]] void serve_compiles();

}  // namespace wf::nvrtc

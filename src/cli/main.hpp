#pragma once

namespace wf::cli {

/// Runs one command line and returns the exit status.
int main(int argc, char** argv);

}  // namespace wf::cli

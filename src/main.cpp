#include "cli/main.hpp"

int main(int argc, char** argv) { return wf::cli::main(argc, argv); }

#include "cli/interrupts.hpp"

#include <pthread.h>

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <optional>

namespace wf::cli {

Interrupts::Interrupts() {
    std::signal(SIGXFSZ, SIG_IGN);  // A write past the user's limit then fails like one to a full disk.
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        // Under nohup, a hang-up stays ignored.
        struct sigaction before{};
        sigaction(number, nullptr, &before);
        if (number != SIGHUP || before.sa_handler != SIG_IGN) sigaddset(&signals, number);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    listener_ = std::jthread([this, signals](const std::stop_token& end) {
        std::optional<std::time_t> first;
        const timespec patience{0, 20'000'000};
        while (!end.stop_requested()) {
            if (sigtimedwait(&signals, nullptr, &patience) < 0) continue;
            if (first && std::time(nullptr) > *first + 1) std::_Exit(1);
            first = first.value_or(std::time(nullptr));
            source_.request_stop();
        }
    });
}

}  // namespace wf::cli

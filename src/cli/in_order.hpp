#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <future>
#include <span>
#include <thread>

namespace wf::cli {

/// Works on several of the named items at a time, and hands each result to `take` in the items' order. While one is
/// awaited for long, stderr names it: on a terminal in a line that is redrawn, and in a log every half minute.
template <typename Item, typename Work, typename Take>
void work_in_order(std::span<const Item> items, unsigned at_once, const Work& work, const Take& take) {
    using std::chrono::seconds;
    const bool terminal = ::isatty(STDERR_FILENO) != 0;
    const seconds pause(terminal ? 1 : 30);
    std::deque<std::future<decltype(work(items[0]))>> under_way;
    for (std::size_t next = 0, done = 0; done < items.size(); ++done) {
        for (; next < items.size() && under_way.size() < std::max(at_once, 1U); ++next)
            under_way.push_back(std::async(std::launch::async, [&work, &item = items[next]] { return work(item); }));
        seconds waited(0);
        while (under_way.front().wait_for(pause) == std::future_status::timeout) {
            waited += pause;
            const std::string place = items.size() > 1 ? fmt::format(" ({} of {})", done + 1, items.size()) : "";
            fmt::print(stderr, "{}Checking {}{}: {} s{}", terminal ? "\r" : "", items[done].name, place, waited.count(),
                       terminal ? "\033[K" : "\n");
        }
        if (terminal && waited.count() > 0) fmt::print(stderr, "\r\033[K");
        take(items[done], under_way.front().get());
        under_way.pop_front();
    }
}

/// A check keeps two cores busy, and one that had to share them could miss its time limit.
inline unsigned checks_at_once() { return std::min(std::thread::hardware_concurrency() / 2, 8U); }

}  // namespace wf::cli

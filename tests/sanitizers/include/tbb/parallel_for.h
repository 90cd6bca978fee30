#pragma once

// Stands in for oneTBB's header under TSan. The packaged library is not instrumented, so TSan cannot see how it hands
// work from thread to thread, and to silence its frames would silence every race in our loop bodies too.

#include <algorithm>
#include <future>
#include <vector>

namespace tbb {

/// Always on several threads, whatever the machine has.
template <typename Body, typename... Partitioner>
void parallel_for(int first, int last, const Body& body, const Partitioner&... /*unused*/) {
    const int threads = std::min(last - first, 4);
    std::vector<std::future<void>> shares;
    for (int thread = 0; thread < threads; ++thread) {
        shares.push_back(std::async(std::launch::async, [&, thread] {
            for (int index = first + thread; index < last; index += threads) body(index);
        }));
    }
    for (std::future<void>& share : shares) share.get();
}

}  // namespace tbb

// The few functions of the C library that this one stands in for. Each goes on to the real one.

#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "runtime/runtime.hpp"

using namespace wf::runtime;

namespace {

template <typename Function>
Function* real_function(const char* name) {
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

/// The system fails a call that is given locked pages, where the program's own touch would be judged and let through.
void touch_pages(const void* first, std::size_t bytes, bool writes) {
    constexpr std::size_t page = 4096;
    if (!HostGuard::has_locked_pages() || !Allocations::is_ours(address_of(first))) return;
    for (std::size_t at = 0; at < bytes; at += page - (address_of(first) + at) % page) {
        volatile char& byte = static_cast<char*>(const_cast<void*>(first))[at];
        const char value = byte;
        if (writes) byte = value;
    }
}

/// A class is graded on the same random inputs as the reference, even if each seeds with the time.
unsigned seed_for(unsigned wanted) { return Runtime::get().recorder.request().grade ? 1 : wanted; }

}  // namespace

WF_EXPORT std::size_t fwrite(const void* bytes, std::size_t size, std::size_t count, FILE* file) {
    static const auto real = real_function<std::size_t(const void*, std::size_t, std::size_t, FILE*)>("fwrite");
    touch_pages(bytes, size * count, false);
    return real(bytes, size, count, file);
}

WF_EXPORT std::size_t fread(void* bytes, std::size_t size, std::size_t count, FILE* file) {
    static const auto real = real_function<std::size_t(void*, std::size_t, std::size_t, FILE*)>("fread");
    touch_pages(bytes, size * count, true);
    return real(bytes, size, count, file);
}

WF_EXPORT ssize_t write(int file, const void* bytes, std::size_t count) {
    static const auto real = real_function<ssize_t(int, const void*, std::size_t)>("write");
    touch_pages(bytes, count, false);
    return real(file, bytes, count);
}

WF_EXPORT ssize_t read(int file, void* bytes, std::size_t count) {
    static const auto real = real_function<ssize_t(int, void*, std::size_t)>("read");
    touch_pages(bytes, count, true);
    return real(file, bytes, count);
}

WF_EXPORT ssize_t writev(int file, const iovec* parts, int count) {
    static const auto real = real_function<ssize_t(int, const iovec*, int)>("writev");
    for (int i = 0; i < count; ++i) touch_pages(parts[i].iov_base, parts[i].iov_len, false);
    return real(file, parts, count);
}

WF_EXPORT void srand(unsigned seed) noexcept { real_function<void(unsigned)>("srand")(seed_for(seed)); }
WF_EXPORT void srandom(unsigned seed) noexcept { real_function<void(unsigned)>("srandom")(seed_for(seed)); }
WF_EXPORT void srand48(long seed) noexcept {
    real_function<void(long)>("srand48")(Runtime::get().recorder.request().grade ? 1 : seed);
}

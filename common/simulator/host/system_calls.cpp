// The operating system does not fault on a protected page: it fails the call with EFAULT. So the
// C library's functions that pass it a buffer are wrapped, to judge the access and open the pages.
#include <dlfcn.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include <cstdio>

#include "simulator/host/calls.hpp"
#include "simulator/host/orders.hpp"
#include "simulator/link/notices.hpp"

namespace warpschool::host {
namespace {

constexpr bool kFilled = true;
constexpr bool kSent = false;

void hand_to_system(const void* buffer, std::size_t bytes, bool is_filled) {
    const auto address = reinterpret_cast<std::uint64_t>(buffer);
    if (bytes == 0 || !may_be_protected(address, bytes) || activity() != Activity::Outside) return;
    notify(link::PageTouched{address, bytes, is_filled});
}

void hand_parts_to_system(const iovec* parts, int count, bool are_filled) {
    for (int i = 0; parts != nullptr && i < count; ++i) {
        hand_to_system(parts[i].iov_base, parts[i].iov_len, are_filled);
    }
}

}  // namespace

// The wrappers get the library's names only in the object file, as its headers define some inline.
#define WARPSCHOOL_WRAP(Result, name, parameters, arguments, judge)                               \
    [[gnu::visibility("default")]] Result wrap_##name parameters __asm__(#name);                  \
    Result wrap_##name parameters {                                                               \
        static const auto next = reinterpret_cast<Result(*) parameters>(dlsym(RTLD_NEXT, #name)); \
        judge;                                                                                    \
        return next arguments;                                                                    \
    }
#define WARPSCHOOL_WRAP_PLAIN(name, use)                                                           \
    WARPSCHOOL_WRAP(ssize_t, name, (int file, void* data, std::size_t bytes), (file, data, bytes), \
                    hand_to_system(data, bytes, use))
#define WARPSCHOOL_WRAP_WITH(name, Extra, use)                                             \
    WARPSCHOOL_WRAP(ssize_t, name, (int file, void* data, std::size_t bytes, Extra extra), \
                    (file, data, bytes, extra), hand_to_system(data, bytes, use))
#define WARPSCHOOL_WRAP_PARTS(name, use)                                      \
    WARPSCHOOL_WRAP(ssize_t, name, (int file, const iovec* parts, int count), \
                    (file, parts, count), hand_parts_to_system(parts, count, use))
#define WARPSCHOOL_WRAP_STDIO(name, use)                                           \
    WARPSCHOOL_WRAP(std::size_t, name,                                             \
                    (void* data, std::size_t size, std::size_t count, FILE* file), \
                    (data, size, count, file), hand_to_system(data, size* count, use))

WARPSCHOOL_WRAP_PLAIN(read, kFilled)
WARPSCHOOL_WRAP_PLAIN(write, kSent)
WARPSCHOOL_WRAP_WITH(pread, off_t, kFilled)
WARPSCHOOL_WRAP_WITH(pread64, off64_t, kFilled)
WARPSCHOOL_WRAP_WITH(pwrite, off_t, kSent)
WARPSCHOOL_WRAP_WITH(pwrite64, off64_t, kSent)
WARPSCHOOL_WRAP_WITH(recv, int, kFilled)
WARPSCHOOL_WRAP_WITH(send, int, kSent)
WARPSCHOOL_WRAP_PARTS(readv, kFilled)
WARPSCHOOL_WRAP_PARTS(writev, kSent)
WARPSCHOOL_WRAP_STDIO(fread, kFilled)
WARPSCHOOL_WRAP_STDIO(fwrite, kSent)

}  // namespace warpschool::host

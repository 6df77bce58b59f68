#include "sandbox/confine/arena.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "support/error.hpp"

namespace warpschool::sandbox {
namespace {

/// A memfd is a file, and so the limit on a file's size holds for it.
off_t largest_arena() {
    constexpr rlim_t kTebibyte = rlim_t{1} << 40U;
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_FSIZE, &limit);
    const auto bytes = static_cast<off_t>(std::min(kTebibyte, limit.rlim_max));
    return bytes - bytes % sysconf(_SC_PAGESIZE);
}

}  // namespace

support::Descriptor make_arena() {
    support::Descriptor arena(memfd_create("warpschool-arena", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!arena || ftruncate(arena.get(), largest_arena()) != 0 ||
        fcntl(arena.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
        support::throw_errno("cannot make the memory of the simulator's device");
    }
    return arena;
}

std::uint64_t bytes_in_arena(const support::Descriptor& arena) {
    constexpr std::uint64_t kBlockBytes = 512;
    struct stat status {};
    if (!arena || fstat(arena.get(), &status) != 0) return 0;
    return static_cast<std::uint64_t>(status.st_blocks) * kBlockBytes;
}

}  // namespace warpschool::sandbox

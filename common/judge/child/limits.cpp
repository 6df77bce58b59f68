#include "judge/child/limits.hpp"

#include <sys/resource.h>

#include <algorithm>

namespace warpschool::judge::child {
namespace {

void lower_limit(int resource, rlim_t soft, rlim_t hard) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit = {std::min(soft, limit.rlim_max), std::min(hard, limit.rlim_max)};
    setrlimit(resource, &limit);
}

}  // namespace

void limit_processor_time(std::uint32_t seconds) {
    lower_limit(RLIMIT_CPU, seconds, rlim_t{seconds} + 1);
}

void limit_files(std::uint64_t bytes) {
    lower_limit(RLIMIT_FSIZE, bytes, bytes);
    lower_limit(RLIMIT_CORE, 0, 0);
}

}  // namespace warpschool::judge::child

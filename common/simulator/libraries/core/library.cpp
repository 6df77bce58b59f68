#include "simulator/libraries/core/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <optional>

#include "simulator/libraries/core/stubs.hpp"

namespace warpschool::libraries {
namespace {

std::optional<int> changed_status;  // The runtime's lock guards it.

[[noreturn]] void fail(int status, FindingKind kind, const std::string& what,
                       const std::string& advice) {
    port().fail(status, kind, what, advice);
    std::abort();  // GCC does not trust a virtual function not to return.
}

}  // namespace

const runtime::LibraryPort& port() {
    static const runtime::LibraryPort* const only =
        warpschool_sim_library_port(reinterpret_cast<const void*>(&port));
    return *only;
}

StatusText find_text(std::span<const StatusText> texts, int status, const char* otherwise) {
    const auto found = std::ranges::find(texts, status, &StatusText::status);
    return found != texts.end() ? *found : StatusText{status, otherwise, otherwise};
}

void refuse_routine(const char* name) {
    std::string written = name;
    if (const std::size_t at = written.find("_v2"); at != std::string::npos) written.erase(at, 3);
    if (dlsym(RTLD_DEFAULT, (std::string(name) + "_v2").c_str()) != nullptr)
        written += " from the legacy header cublas.h";
    port().refuse_export(written.c_str());
    std::abort();  // GCC does not trust a virtual function not to return.
}

void reject(int status, const std::string& what, const std::string& advice) {
    fail(status, FindingKind::Api, what, advice);
}

void reject(const std::string& what, const std::string& advice) {
    reject(changed_status.value_or(kStatuses.invalid_value), what, advice);
}

ChangedStatus::ChangedStatus(int status) { changed_status = status; }

ChangedStatus::~ChangedStatus() { changed_status.reset(); }

void require_pointer(const char* name, const void* pointer) {
    if (pointer != nullptr) return;
    fail(kStatuses.invalid_value, FindingKind::BadPointer,
         fmt::format("is given a null pointer for `{}`", name),
         "Check that the pointer was set, and that its allocation succeeded.");
}

void require_size(const char* name, std::int64_t size) {
    if (size < 0) reject(fmt::format("is given {} = {}, which cannot be negative", name, size));
}

void require_positive(const char* name, std::int64_t number) {
    if (number < 1) reject(fmt::format("is given {} = {}, which must be at least 1", name, number));
}

void require_stride(const char* name, std::int64_t stride) {
    if (stride != 0) return;
    reject(fmt::format("is given {} = 0", name),
           "It is the distance from one element to the next: 1 for an ordinary array.");
}

void require_leading(const char* name, std::int64_t leading, std::int64_t rows) {
    const std::int64_t least = std::max<std::int64_t>(rows, 1);
    if (leading >= least) return;
    reject(fmt::format("is given {} = {}, which must be at least {}", name, leading, least),
           "The library is column-major. A leading dimension is the distance from one column to "
           "the next, so it is at least the number of rows as they are stored, before any "
           "transposition, and never 0. Row-major data looks like its own transpose.");
}

void require_among(const char* name, int value, std::initializer_list<int> allowed) {
    if (std::find(allowed.begin(), allowed.end(), value) != allowed.end()) return;
    reject(fmt::format("is given {} for `{}`, which is none of its choices", value, name));
}

int narrow(std::int64_t size) {
    if (size > std::numeric_limits<int>::max()) port().refuse("a library size of 2^31 or more");
    return static_cast<int>(std::max<std::int64_t>(size, std::numeric_limits<int>::min()));
}

void require_on_host(const char* name, const void* pointer) {
    require_pointer(name, pointer);
    if (port().is_on_host(pointer)) return;
    fail(kStatuses.invalid_value, FindingKind::BadPointer,
         fmt::format("is given device memory for `{}`, which the host has to reach", name),
         "NVIDIA's library may crash here. Pass the address of a host variable. Scalars "
         "such as `alpha` may be on the device only in the device pointer mode.");
}

}  // namespace warpschool::libraries

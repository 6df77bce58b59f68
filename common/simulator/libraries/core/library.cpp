#include "simulator/libraries/core/library.hpp"

#include <dlfcn.h>
#include <algorithm>
#include <cstdlib>
#include <limits>
#include <optional>

#include "simulator/libraries/core/stubs.hpp"

namespace warpschool::libraries {
namespace {

std::optional<int> changed_status;  // The runtime's lock guards it.

[[noreturn]] void fail(int status, FindingKind kind, const trace::Phrase& message,
                       const trace::Phrase& advice) {
    port().fail(status, kind, message, advice);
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
    const bool is_legacy = dlsym(RTLD_DEFAULT, (std::string(name) + "_v2").c_str()) != nullptr;
    port().refuse_export(written.c_str(), is_legacy);
    std::abort();  // GCC does not trust a virtual function not to return.
}

void reject(int status, const trace::Phrase& message, const trace::Phrase& advice) {
    fail(status, FindingKind::Api, message, advice);
}

void reject(const trace::Phrase& message, const trace::Phrase& advice) {
    reject(changed_status.value_or(kStatuses.invalid_value), message, advice);
}

ChangedStatus::ChangedStatus(int status) { changed_status = status; }

ChangedStatus::~ChangedStatus() { changed_status.reset(); }

void require_pointer(const char* name, const void* pointer) {
    if (pointer != nullptr) return;
    fail(kStatuses.invalid_value, FindingKind::BadPointer,
         phrase("library.null", call_name(), phrase("library.thing", name)),
         phrase("pointer.unset-advice"));
}

void require_size(const char* name, std::int64_t size) {
    if (size < 0) reject(phrase("library.negative", call_name(), name, size));
}

void require_positive(const char* name, std::int64_t number) {
    if (number < 1)
        reject(phrase("library.not-positive", call_name(), phrase("library.thing", name), number));
}

void require_stride(const char* name, std::int64_t stride) {
    if (stride != 0) return;
    reject(phrase("library.zero-stride", call_name(), name), phrase("library.zero-stride.advice"));
}

void require_leading(const char* name, std::int64_t leading, std::int64_t rows) {
    const std::int64_t least = std::max<std::int64_t>(rows, 1);
    if (leading >= least) return;
    reject(phrase("library.leading", call_name(), name, leading, least),
           phrase("library.leading.advice"));
}

void require_among(const char* name, int value, std::initializer_list<int> allowed) {
    if (std::find(allowed.begin(), allowed.end(), value) != allowed.end()) return;
    reject(phrase("library.no-choice", call_name(), value, phrase("library.thing", name)));
}

int narrow(std::int64_t size) {
    if (size > std::numeric_limits<int>::max()) port().refuse(phrase("feature.huge-size"));
    return static_cast<int>(std::max<std::int64_t>(size, std::numeric_limits<int>::min()));
}

void require_on_host(const char* name, const void* pointer) {
    require_pointer(name, pointer);
    if (port().is_on_host(pointer)) return;
    fail(kStatuses.invalid_value, FindingKind::BadPointer,
         phrase("library.device-memory", call_name(), phrase("library.thing", name)),
         phrase("library.device-memory.advice"));
}

}  // namespace warpschool::libraries

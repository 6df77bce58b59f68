// Handles and statuses.
#include <array>

#include "simulator/libraries/cusolver/cusolver.hpp"

namespace warpschool::libraries {
namespace {

constexpr std::array kStatusTexts{WARPSCHOOL_STATUS(CUSOLVER_STATUS_NOT_INITIALIZED, ""),
                                  WARPSCHOOL_STATUS(CUSOLVER_STATUS_INVALID_VALUE, ""),
                                  WARPSCHOOL_STATUS(CUSOLVER_STATUS_EXECUTION_FAILED, ""),
                                  WARPSCHOOL_STATUS(CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED, ""),
                                  WARPSCHOOL_STATUS(CUSOLVER_STATUS_INTERNAL_ERROR, "")};

}  // namespace

const runtime::Statuses kStatuses{CUSOLVER_STATUS_INVALID_VALUE, CUSOLVER_STATUS_EXECUTION_FAILED,
                                  [](int status) { return find_text(kStatusTexts, status).name; }};

namespace cusolver {

void expect_room(std::int64_t lwork, std::int64_t needed) {
    if (lwork >= needed) return;
    port().report(FindingKind::Api, phrase("cusolver.workspace", call_name(), lwork, needed),
                  phrase("cusolver.workspace.advice"));
}

void Arguments::size(int position, const char* name, int size) const {
    check(position, [&] { require_size(name, size); });
}

void Arguments::at_most(int position, const char* name, int size, const char* limit_name,
                        int limit) const {
    check(position, [&] {
        require_size(name, size);
        if (size <= limit) return;
        reject(phrase("library.too-large", call_name(), name, size, limit_name, limit));
    });
}

void Arguments::leading(int position, const char* name, int leading, int rows) const {
    check(position, [&] { require_leading(name, leading, rows); });
}

void Arguments::among(int position, const char* name, int value,
                      std::initializer_list<int> allowed) const {
    check(position, [&] { require_among(name, value, allowed); });
}

void Arguments::check(int position, const std::function<void()>& requirement) const {
    try {
        requirement();
    } catch (...) {
        const auto blame = [info = info_, position](RoutineMemory& memory) {
            *write(memory, "info", info, vector(1)) = -position;
        };
        if (info_ != nullptr) port().submit(stream_, blame, false);
        throw;
    }
}

namespace {

/// It picks among algorithms, of which we have one.
struct Parameters {
    static constexpr const char* kWhat = "cusolver-parameters";
    static constexpr const char* kDestroyer = "cusolverDnDestroyParams";
    static constexpr int kBadStatus = CUSOLVER_STATUS_NOT_INITIALIZED;
};

}  // namespace
}  // namespace cusolver
}  // namespace warpschool::libraries

using namespace warpschool::libraries;
using namespace warpschool::libraries::cusolver;

WARPSCHOOL_ROUTINE(cusolverDnCreate, create_object<Context, cusolverDnHandle_t>);
WARPSCHOOL_ROUTINE(cusolverDnDestroy, Objects<Context>::destroy<cusolverDnHandle_t>);
WARPSCHOOL_ROUTINE(cusolverDnSetStream, set_stream<Context, cusolverDnHandle_t>);
WARPSCHOOL_ROUTINE(cusolverDnGetStream, get_stream<Context, cusolverDnHandle_t>);
WARPSCHOOL_ROUTINE(cusolverDnCreateParams, create_object<Parameters, cusolverDnParams_t>);
WARPSCHOOL_ROUTINE(cusolverDnDestroyParams, Objects<Parameters>::destroy<cusolverDnParams_t>);
WARPSCHOOL_ROUTINE(cusolverGetVersion, get_version<CUSOLVER_VERSION>);
WARPSCHOOL_ROUTINE(cusolverGetProperty,
                   get_property<CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH>);

// Statuses, and the queries and the end of a communicator.
#include "simulator/libraries/nccl/communicator.hpp"

#include <array>

namespace warpschool::libraries {
namespace {

constexpr std::array kResultTexts{
    WARPSCHOOL_STATUS(ncclSuccess, "no error"),
    WARPSCHOOL_STATUS(ncclUnhandledCudaError,
                      "unhandled cuda error (run with NCCL_DEBUG=INFO for details)"),
    WARPSCHOOL_STATUS(ncclSystemError,
                      "unhandled system error (run with NCCL_DEBUG=INFO for details)"),
    WARPSCHOOL_STATUS(ncclInternalError,
                      "internal error - please report this issue to the NCCL developers"),
    WARPSCHOOL_STATUS(ncclInvalidArgument,
                      "invalid argument (run with NCCL_DEBUG=WARN for details)"),
    WARPSCHOOL_STATUS(ncclInvalidUsage, "invalid usage (run with NCCL_DEBUG=WARN for details)"),
    WARPSCHOOL_STATUS(ncclRemoteError, "remote process exited or there was a network error"),
    WARPSCHOOL_STATUS(ncclInProgress, "NCCL operation in progress")};

StatusText text_of(int status) { return find_text(kResultTexts, status, "unknown result code"); }

}  // namespace

const runtime::Statuses kStatuses{ncclInvalidArgument, ncclUnhandledCudaError,
                                  [](int status) { return text_of(status).name; }};

namespace nccl {
namespace {

void get_size(ncclComm_t handle, int* count) {
    give("count", count, communicator_of(handle).clique->size);
}

void get_device(ncclComm_t handle, int* device) {
    give("device", device, communicator_of(handle).device);
}

void get_rank(ncclComm_t handle, int* rank) { give("rank", rank, communicator_of(handle).rank); }

// Such errors come from a network, and one process uses none.
void get_async_error(ncclComm_t handle, ncclResult_t* error) {
    communicator_of(handle);
    give("asyncError", error, ncclSuccess);
}

void finalise(ncclComm_t handle) {
    if (handle == nullptr) return;
    Communicator& own = communicator_of(handle);
    if (std::exchange(own.is_finalised, true)) reject(phrase("nccl.finalised", call_name()));
    port().wait_for(own.device, own.work);
}

void destroy_communicator(ncclComm_t handle) {
    if (handle == nullptr) return;
    const Communicator own = communicator_of(handle);
    Objects<Communicator>::destroy(handle);
    port().wait_for(own.device, own.work);
}

void abort_communicator(ncclComm_t handle) {
    if (handle == nullptr) return;
    const Communicator& own = communicator_of(handle);
    own.clique->members[own.rank].is_aborted = true;
    Objects<Communicator>::destroy(handle);
    port().wake();
}

}  // namespace
}  // namespace nccl
}  // namespace warpschool::libraries

using namespace warpschool::libraries;

WARPSCHOOL_ROUTINE(ncclGetVersion, get_version<NCCL_VERSION_CODE>);
WARPSCHOOL_ROUTINE(ncclCommCount, nccl::get_size);
WARPSCHOOL_ROUTINE(ncclCommCuDevice, nccl::get_device);
WARPSCHOOL_ROUTINE(ncclCommUserRank, nccl::get_rank);
WARPSCHOOL_ROUTINE(ncclCommGetAsyncError, nccl::get_async_error);
WARPSCHOOL_ROUTINE(ncclCommFinalize, nccl::finalise);
WARPSCHOOL_ROUTINE(ncclCommDestroy, nccl::destroy_communicator);
WARPSCHOOL_ROUTINE(ncclCommAbort, nccl::abort_communicator);

WARPSCHOOL_PLAIN_EXPORT const char* ncclGetErrorString(ncclResult_t result) {
    return text_of(result).meaning;
}

// The details are in the call's finding.
WARPSCHOOL_PLAIN_EXPORT const char* ncclGetLastError(ncclComm_t) {
    const int status = last_failure;
    return status != 0 ? text_of(status).meaning : "";
}

// NCCL with one rank, which is all that one card allows.
#include <nccl.h>

#include "probe.hpp"

constexpr size_t n = 5;
ncclComm_t comm;

template <class T>
void collectives() {
    auto& x = arena<T>();
    const ncclDataType_t type = by_precision<T>(ncclFloat, ncclDouble);
    for (const ncclRedOp_t op : {ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg}) {
        check<T>("all-reduce " + std::to_string(op),
                 [&] { return ncclAllReduce(x.a, x.b, n, type, op, comm, nullptr); });
    }
    CHECK(ncclAllReduce(x.a, x.a, n, type, ncclSum, comm, nullptr));
    CHECK(ncclReduce(x.a, x.b, n, type, ncclSum, 0, comm, nullptr));
    CHECK(ncclBroadcast(x.a, x.b, n, type, 0, comm, nullptr));
    CHECK(ncclBcast(x.a, n, type, 0, comm, nullptr));
    CHECK(ncclAllGather(x.a, x.b, n, type, comm, nullptr));
    CHECK(ncclReduceScatter(x.a, x.b, n, type, ncclMax, comm, nullptr));
    check<T>("to itself", [&] {
        note(ncclGroupStart());
        note(ncclRecv(x.b, n, type, 0, comm, nullptr));
        note(ncclSend(x.a, n, type, 0, comm, nullptr));
        return ncclGroupEnd();
    });
    for (const auto where : {ncclScalarHostImmediate, ncclScalarDevice}) {
        check<T>("scaled " + std::to_string(where), [&] {
            ncclRedOp_t op;
            T scale = 3;
            note(ncclRedOpCreatePreMulSum(&op, where == ncclScalarDevice ? x.c : &scale, type,
                                          where, comm));
            note(ncclAllReduce(x.a, x.b, n, type, op, comm, nullptr));
            note(ncclAllReduce(x.a, x.b, n, ncclInt, op, comm, nullptr));
            note(ncclRedOpDestroy(op, comm));
            return ncclRedOpDestroy(op, comm);
        });
    }
}

using T = float;

void queries() {
    auto& x = arena<T>();
    for (int status = 0; status < 8; ++status) {
        check<T>("text of " + std::to_string(status), [&] {
            note_text(ncclGetErrorString(static_cast<ncclResult_t>(status)));
            return 0;
        });
    }
    ncclResult_t state = ncclInProgress;
    CHECK(note_text(ncclGetErrorString(static_cast<ncclResult_t>(15))), 0);
    CHECK(ncclCommCount(comm, &x.index));
    CHECK(ncclCommCuDevice(comm, &x.index));
    CHECK(ncclCommUserRank(comm, &x.index));
    CHECK(ncclCommGetAsyncError(comm, &state) + state);
    CHECK(ncclGetVersion(&x.index) + (std::exchange(x.index, -77) != NCCL_VERSION_CODE));
    CHECK(ncclGetVersion(nullptr));
    CHECK(ncclCommCount(comm, nullptr));
    CHECK(ncclCommCount(nullptr, &x.index));
    CHECK(ncclGetUniqueId(nullptr));
}

void communicators() {
    ncclComm_t others[2] = {};
    ncclUniqueId id;
    const int devices[] = {0, 0, 99};
    const auto join = [&](int ranks, int rank) {
        ncclGetUniqueId(&id);
        return ncclCommInitRank(others, ranks, id, rank);
    };
    CHECK(ncclCommInitAll(others, 2, devices));
    CHECK(ncclCommInitAll(others, 1, devices + 2));
    CHECK(ncclCommInitAll(others, 2, nullptr));
    CHECK(ncclCommInitAll(others, -1, nullptr));
    CHECK(ncclCommInitAll(others, 0, nullptr));
    CHECK(ncclCommInitAll(nullptr, 1, nullptr));
    CHECK(join(0, 0));
    CHECK(join(1, 1));
    CHECK(join(1, -1));
    CHECK(note(join(1, 0)), ncclCommAbort(others[0]));
    check<T>("configured", [&] {
        ncclConfig_t config = {};
        ncclGetUniqueId(&id);
        note(ncclCommInitRankConfig(others, 1, id, 0, &config));
        config = NCCL_CONFIG_INITIALIZER;
        ncclGetUniqueId(&id);
        note(ncclCommInitRankConfig(others, 1, id, 0, &config));
        return ncclCommDestroy(others[0]);
    });
    CHECK(ncclCommDestroy(nullptr));
    CHECK(ncclCommAbort(nullptr));
    CHECK(ncclCommFinalize(nullptr));
}

void wrong_arguments() {
    auto& x = arena<T>();
    CHECK(ncclAllReduce(nullptr, nullptr, 0, ncclFloat, ncclSum, comm, nullptr));
    CHECK(ncclAllReduce(x.a, x.b, n, ncclNumTypes, ncclSum, comm, nullptr));
    CHECK(ncclAllReduce(x.a, x.b, n, ncclFloat, static_cast<ncclRedOp_t>(77), comm, nullptr));
    CHECK(ncclAllReduce(x.a, x.b, n, ncclFloat, ncclSum, nullptr, nullptr));
    CHECK(ncclReduce(x.a, x.b, n, ncclFloat, ncclSum, 1, comm, nullptr));
    CHECK(ncclBroadcast(x.a, x.b, n, ncclFloat, -1, comm, nullptr));
    CHECK(ncclSend(x.a, n, ncclFloat, 1, comm, nullptr));
    CHECK(ncclRedOpDestroy(ncclSum, comm));
    check<T>(
        "a failure in a group",
        [&] {
            ncclGroupStart();
            ncclGroupStart();
            note(ncclAllGather(x.a, x.b, n, ncclFloat, comm, nullptr));
            note(ncclBroadcast(x.a, x.c, n, ncclFloat, 1, comm, nullptr));
            note(ncclGroupEnd());
            return ncclGroupEnd();
        },
        false);
    CHECK(ncclAllGather(x.a, x.c, n, ncclFloat, comm, nullptr));
    CHECK(ncclSend(x.a, n, ncclFloat, 0, comm, nullptr));
}

int main(int count, char** arguments) {
    begin(count, arguments);
    ncclCommInitAll(&comm, 1, nullptr);
    collectives<float>();
    collectives<double>();
    queries();
    communicators();
    wrong_arguments();
    ncclCommDestroy(comm);
}

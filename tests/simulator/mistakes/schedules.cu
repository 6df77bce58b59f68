// Kernels whose result depends on the order of their blocks. Each prints what it found.
#include <algorithm>
#include <string>

#include "../programs/program.cuh"

constexpr unsigned kTotal = 1u << 30, kPrefix = 2u << 30, kSum = kTotal - 1;

enum class Flaw { None, StopsAtATotal, DoesNotWait, AddsPastAPrefix, LooksBack32 };

// A scan of ones by decoupled look-back. A block is one warp, and its tile is one element.
__global__ void scan(Flaw flaw, unsigned* tickets, volatile unsigned* statuses, unsigned* out) {
    const int lane = threadIdx.x;
    int tile = blockIdx.x;
    if (tickets != nullptr) tile = __shfl_sync(~0u, lane == 0 ? atomicAdd(tickets, 1) : 0, 0);
    if (lane == 0) statuses[tile] = kTotal | 1;
    unsigned sum = 1;
    for (int other = tile - 1 - lane;; other -= 32) {
        unsigned status = kPrefix;
        if (other >= 0) status = statuses[other];
        while (status == 0 && flaw != Flaw::DoesNotWait) status = statuses[other];
        const unsigned prefixes =
            __ballot_sync(~0u, status >= kPrefix || flaw == Flaw::StopsAtATotal);
        const bool counts =
            prefixes == 0 || lane < __ffs(prefixes) || flaw == Flaw::AddsPastAPrefix;
        sum += __reduce_add_sync(~0u, counts ? status & kSum : 0);
        if (prefixes != 0 || flaw == Flaw::LooksBack32) break;
    }
    if (lane != 0) return;
    statuses[tile] = kPrefix | (sum & kSum);
    out[tile] = sum;
}

__global__ void take_tickets(unsigned* counter, unsigned* out) {
    out[blockIdx.x] = atomicAdd(counter, 1);
}

enum class Slip { None, WritesAfterUnlocking, DoesNotAcquire };

// The first thread of each warp takes the lock, and one of them may slip.
template <Slip kSlip>
__global__ void share_a_lock(int* lock, int* shared, int* seen, int culprit) {
    if (threadIdx.x % 32 != 0) return;
    const int holder = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    const bool slips = holder == culprit;
    while (atomicCAS(lock, 0, 1) != 0) continue;
    if (kSlip != Slip::DoesNotAcquire || !slips) __threadfence();
    seen[holder] = *shared;
    if (kSlip != Slip::WritesAfterUnlocking) *shared = holder + 1;
    __threadfence();
    atomicExch(lock, 0);
    if (kSlip == Slip::WritesAfterUnlocking && slips) *shared = holder + 1;
}

void hold_lock(const std::string& slip, int blocks, int warps, int culprit) {
    DeviceArray<int> lock(1, 0), shared(1, 0), seen(blocks * warps);
    const auto kernel = slip == "writes"     ? share_a_lock<Slip::WritesAfterUnlocking>
                        : slip == "unfenced" ? share_a_lock<Slip::DoesNotAcquire>
                                             : share_a_lock<Slip::None>;
    kernel<<<blocks, warps * 32>>>(lock, shared, seen, culprit);
    const std::vector<int> values = seen.read();
    std::printf("%d", static_cast<int>(std::count(values.begin(), values.end(), 0)));
}

bool scans_rightly(Flaw flaw, int tiles, bool by_ticket) {
    DeviceArray<unsigned> tickets(1, 0), statuses(tiles, 0), out(tiles);
    scan<<<tiles, 32>>>(flaw, by_ticket ? tickets.get() : nullptr, statuses, out);
    unsigned next = 0;
    return out.read() == generate(tiles, [&] { return ++next; });
}

int main(int, char** arguments) {
    if (std::string(arguments[1]) == "lock") {
        hold_lock(arguments[2], std::atoi(arguments[3]), std::atoi(arguments[4]),
                  std::atoi(arguments[5]));
        return 0;
    }
    if (std::string(arguments[1]) == "tickets") {
        const int blocks = std::atoi(arguments[2]);
        DeviceArray<unsigned> counter(1, 0), out(blocks);
        take_tickets<<<blocks, 1>>>(counter, out);
        for (const unsigned ticket : out.read()) std::printf("%u ", ticket);
        return 0;
    }
    for (const bool by_ticket : {false, true}) {
        std::printf("%d", scans_rightly(Flaw::None, 300, by_ticket));
        for (const Flaw flaw : {Flaw::StopsAtATotal, Flaw::DoesNotWait, Flaw::AddsPastAPrefix})
            std::printf("%d", scans_rightly(flaw, 8, by_ticket));
        std::printf("%d ", scans_rightly(Flaw::LooksBack32, 64, by_ticket));
    }
}

// Answers to vector-add that go wrong under one of any three schedules in a row. VARIANT is
// "listens" or "deaf", then "wrong", "faulty" or "sound", then the remainder of the unlucky seed.
#include <sstream>
#include <string>

#include "variants.cuh"

__global__ void add_by_ticket(const float* a, const float* b, float* c, int n, unsigned* tickets) {
    __shared__ unsigned tile;
    if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
    __syncthreads();
    const int i = tile * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const float* a, const float* b, float* c, int n) {
    std::string kernel, flaw;
    int unlucky = 0;
    std::istringstream(std::getenv("VARIANT")) >> kernel >> flaw >> unlucky;
    if (n == 0) return;
    const bool slips = std::atoi(std::getenv("WARPSCHOOL_SEED")) % 3 == unlucky;
    if (kernel == "listens") {
        Buffer x(a, n), y(b, n), sum(n);
        const unsigned zero = 0;
        warpschool::DeviceBuffer<unsigned> tickets(&zero, 1);
        const int end = slips && flaw == "faulty" ? n + 1 : n;
        add_by_ticket<<<blocks_for(n), 256>>>(x.data(), y.data(), sum.data(), end, tickets.data());
        sum.copy_to(c);
    } else {
        add_on_device(a, b, c, n);
    }
    if (slips && flaw == "wrong") c[0] += 1;
}

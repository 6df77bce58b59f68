// Reserved addresses for the cases that map memory themselves.
#pragma once

#include <cuda.h>

#include <string>

#include "cases.cuh"

constexpr std::size_t kPageBytes = 2 << 20;
constexpr std::size_t kPageInts = kPageBytes / sizeof(int);

inline CUmemAllocationProp pinned_on(int device) {
    return {CU_MEM_ALLOCATION_TYPE_PINNED, {}, {CU_MEM_LOCATION_TYPE_DEVICE, device}};
}

// A plan has a word for each page: "rw" for full access by device 0, "no" for none, "--" for a
// hole.
class Pages {
public:
    // @param device The one whose memory is mapped.
    explicit Pages(const std::string& plan, int device = 0)
        : bytes_((plan.size() + 1) / 3 * kPageBytes), properties_(pinned_on(device)) {
        MUST(cudaSetDevice(0));
        MUST(cuMemAddressReserve(&start_, bytes_, 0, 0, 0));
        map(plan);
    }
    Pages(const Pages&) = delete;
    ~Pages() {
        unmap();
        MUST(cuMemAddressFree(start_, bytes_));
    }

    int* ints() const { return reinterpret_cast<int*>(start_); }
    void unmap() { MUST(cuMemUnmap(start_, bytes_)); }

    void map(const std::string& plan) {
        const CUmemAccessDesc access{pinned_on(0).location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
        for (std::size_t page = 0; page * 3 < plan.size(); ++page) {
            if (plan[page * 3] == '-') continue;
            const CUdeviceptr place = start_ + page * kPageBytes;
            CUmemGenericAllocationHandle handle = 0;
            MUST(cuMemCreate(&handle, kPageBytes, &properties_, 0));
            MUST(cuMemMap(place, kPageBytes, 0, handle, 0));
            MUST(cuMemRelease(handle));
            if (plan[page * 3] == 'r') MUST(cuMemSetAccess(place, kPageBytes, &access, 1));
        }
    }

private:
    std::size_t bytes_;
    CUmemAllocationProp properties_;
    CUdeviceptr start_ = 0;
};

/// @file
/// The settings of cudaDeviceSetLimit and its kin.
#pragma once

#include <driver_types.h>

#include <array>
#include <cstddef>

#include "simulator/profiles/profile.hpp"
#include "simulator/runtime/failure.hpp"
#include "simulator/runtime/persisting_cache.hpp"

namespace warpschool::runtime {

/// Only the sizes of the heap and the stack bear on a kernel. The rest are remembered.
class Limits {
public:
    explicit Limits(const profiles::Profile& card) : card_(&card) {
        values_[cudaLimitPersistingL2CacheSize] = first_persisting_bytes(card);
        values_[cudaLimitPrintfFifoSize] = card.multiprocessors * std::size_t{65536};
    }

    /// @name An unknown limit fails the call in progress.
    /// @{
    std::size_t get(cudaLimit limit) const { return values_[index_of(limit)]; }
    void set(cudaLimit limit, std::size_t value) {
        if (limit == cudaLimitPersistingL2CacheSize)
            value = granted_persisting_bytes(*card_, value);
        require(limit != cudaLimitMaxL2FetchGranularity || value <= 128);
        values_[index_of(limit)] = value;
    }
    /// @}

    cudaFuncCache cache_preference = cudaFuncCachePreferNone;

private:
    std::size_t index_of(cudaLimit limit) const {
        require(static_cast<unsigned>(limit) < values_.size());
        return limit;
    }

    const profiles::Profile* card_;
    /// In the order of cudaLimit: stack, printf buffer, heap, two for nested launches, two for L2.
    std::array<std::size_t, 7> values_{1024, 0, 8U << 20U, 2, 2048, 64, 0};
};

}  // namespace warpschool::runtime

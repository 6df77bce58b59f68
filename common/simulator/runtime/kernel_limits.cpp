#include "simulator/runtime/kernel_limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simulator/machine/launch_config.hpp"
#include "simulator/runtime/call.hpp"
#include "simulator/runtime/failure.hpp"

namespace warpschool::runtime {
namespace {

using machine::volume_of;

/// The CUDA programming guide gives the same for every card.
constexpr std::uint32_t kMostLocalBytes = 512 * 1024;

machine::Dim3 sizes_of(dim3 shape) { return {shape.x, shape.y, shape.z}; }

std::string shape_text(const machine::Dim3& sizes) {
    return fmt::format("({}, {}, {})", sizes[0], sizes[1], sizes[2]);
}

/// Before CUDA 13 the runtime had a status of its own for a bad grid or block.
cudaError_t bad_shape_code() {
    return CUDA_VERSION < 13000 && this_call().api() == Api::Runtime ? cudaErrorInvalidConfiguration
                                                                     : cudaErrorInvalidValue;
}

}  // namespace

void KernelLimits::check(const LaunchRequest& request) const {
    check_shape(request);
    check_bounds(request);
    check_resources(request);
}

void KernelLimits::check_shape(const LaunchRequest& request) const {
    const machine::Dim3 grid = sizes_of(request.grid);
    const machine::Dim3 block = sizes_of(request.block);
    if (std::count(grid.begin(), grid.end(), 0) + std::count(block.begin(), block.end(), 0) != 0) {
        refuse(bad_shape_code(),
               fmt::format("a grid of {} with blocks of {} has no threads", shape_text(grid),
                           shape_text(block)),
               "Every size must be at least 1. Round the number of blocks up, as in "
               "(n + block - 1) / block, and skip the launch when there is nothing to do.");
    }
    if (std::max(volume_of(block), std::uint64_t{block[0]}) >
        static_cast<std::uint64_t>(card_.threads_per_block)) {
        refuse(bad_shape_code(),
               fmt::format("a block of {} has {} threads, and the most is {}", shape_text(block),
                           volume_of(block), card_.threads_per_block),
               "Use more blocks of fewer threads, such as 256. The grid comes first between <<< "
               "and >>>, and the block second.");
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const bool is_block = block[axis] > static_cast<unsigned>(card_.max_block[axis]);
        if (!is_block && grid[axis] <= static_cast<unsigned>(card_.max_grid[axis])) continue;
        refuse(bad_shape_code(),
               fmt::format("its {} is {} along {}, and the most is {}", is_block ? "block" : "grid",
                           is_block ? block[axis] : grid[axis], "xyz"[axis],
                           is_block ? card_.max_block[axis] : card_.max_grid[axis]),
               "Put the long side along x, or let each thread loop over several elements. A "
               "negative size turns into a huge one.");
    }
}

void KernelLimits::check_bounds(const LaunchRequest& request) const {
    const ptx::Function& entry = *kernel_.code->entry().function;
    const machine::Dim3 block = sizes_of(request.block);
    if (entry.max_threads && volume_of(block) > volume_of(*entry.max_threads)) {
        refuse(cudaErrorInvalidValue,
               fmt::format("its block has {} threads, and its __launch_bounds__ allow {}",
                           volume_of(block), volume_of(*entry.max_threads)),
               "Launch smaller blocks, or raise the bound.");
    }
    if (entry.required_threads && block != *entry.required_threads) {
        refuse(cudaErrorInvalidValue,
               fmt::format("its block is {}, and it was compiled for {}", shape_text(block),
                           shape_text(*entry.required_threads)),
               "Launch it with the block that it requires.");
    }
}

void KernelLimits::check_resources(const LaunchRequest& request) const {
    const auto threads = static_cast<int>(volume_of(sizes_of(request.block)));
    if (request.shared_bytes > static_cast<std::size_t>(max_dynamic_shared_bytes())) {
        refuse(cudaErrorInvalidValue,
               fmt::format("it asks for {} bytes of dynamic shared memory, and may have {}",
                           request.shared_bytes, max_dynamic_shared_bytes()),
               fmt::format("A block gets {} bytes in all, or up to {} on this card after "
                           "cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize. "
                           "The size is for one block, not for the grid.",
                           card_.shared_bytes_per_block, card_.shared_bytes_per_block_optin));
    }
    if (threads > max_threads()) {
        refuse(cudaErrorLaunchOutOfResources,
               fmt::format("at {} registers a thread, a block can have {} threads, not {}",
                           kernel_.resources.registers, max_threads(), threads),
               "Launch smaller blocks, or give the kernel __launch_bounds__ so that the compiler "
               "uses fewer registers.");
    }
    if (kernel_.resources.stack_bytes > kMostLocalBytes) {
        refuse(cudaErrorInvalidValue,
               fmt::format("each thread needs {} bytes of local memory, and the most is {}",
                           kernel_.resources.stack_bytes, kMostLocalBytes),
               "Every thread has its own copy of an array that a kernel declares. Get a large one "
               "from cudaMalloc.");
    }
    if (!request.cooperative) return;
    const std::uint64_t blocks = volume_of(sizes_of(request.grid));
    const int resident = occupancy(threads, request.shared_bytes).blocks * card_.multiprocessors;
    if (blocks > static_cast<std::uint64_t>(resident)) {
        refuse(cudaErrorCooperativeLaunchTooLarge,
               fmt::format("its {} blocks must all run at once, and the card holds {}", blocks,
                           resident),
               "Size a cooperative grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, times "
               "the number of multiprocessors.");
    }
}

void KernelLimits::refuse(cudaError_t code, const std::string& why, std::string advice) const {
    fail(code, trace::FindingKind::Launch,
         fmt::format("kernel `{}` did not run: {}", function_.name, why),
         std::move(advice) + " A launch fails in silence: follow it with cudaGetLastError.");
}

profiles::Occupancy KernelLimits::occupancy(int threads, std::size_t dynamic_shared_bytes) const {
    if (dynamic_shared_bytes > static_cast<std::size_t>(max_dynamic_shared_bytes())) return {};
    return profiles::occupancy(card_, {threads, static_cast<int>(kernel_.resources.registers),
                                       static_shared_bytes() + dynamic_shared_bytes});
}

std::size_t KernelLimits::spare_shared_bytes(int blocks, int threads) const {
    require(blocks > 0 && occupancy(threads, 0).blocks >= blocks);
    const int unit = card_.shared_allocation_unit;
    const int share = card_.shared_bytes_per_multiprocessor / blocks / unit * unit;
    // CUDA leaves the driver's own share of each block out of this sum, so we do too.
    return std::min(share - static_shared_bytes(), max_dynamic_shared_bytes());
}

int KernelLimits::attribute(CUfunction_attribute attribute) const {
    switch (attribute) {
        case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return max_threads();
        case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return static_shared_bytes();
        case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return constant_bytes();
        case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
            return static_cast<int>(kernel_.resources.stack_bytes);
        case CU_FUNC_ATTRIBUTE_NUM_REGS: return static_cast<int>(kernel_.resources.registers);
        case CU_FUNC_ATTRIBUTE_PTX_VERSION: return kernel_.code->entry().module->target;
        case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return card_.major * 10 + card_.minor;
        case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return max_dynamic_shared_bytes();
        case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return kernel_.shared_carveout;
        default: require(attribute >= 0 && attribute < CU_FUNC_ATTRIBUTE_MAX); return 0;
    }
}

void KernelLimits::set_attribute(CUfunction_attribute attribute, int value) const {
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
        require(value >= 0 && value <= card_.shared_bytes_per_block_optin - static_shared_bytes());
        kernel_.max_dynamic_shared_bytes = value;
    } else if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) {
        require(value >= -1 && value <= 100);
        kernel_.shared_carveout = value;
    } else {
        require(attribute > CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET &&
                attribute < CU_FUNC_ATTRIBUTE_MAX);
        throw Refusal("thread block clusters");
    }
}

int KernelLimits::static_shared_bytes() const {
    // ptxas drops arrays that nothing uses, so its figure is the true one where there is one.
    return static_cast<int>(kernel_.resources.registers != 0 ? kernel_.resources.shared_bytes
                                                             : kernel_.code->static_shared_bytes());
}

int KernelLimits::max_dynamic_shared_bytes() const {
    return kernel_.max_dynamic_shared_bytes.value_or(
        std::max(0, card_.shared_bytes_per_block - static_shared_bytes()));
}

int KernelLimits::max_threads() const {
    const ptx::Function& entry = *kernel_.code->entry().function;
    std::uint64_t most =
        profiles::max_block_threads(card_, static_cast<int>(kernel_.resources.registers));
    if (entry.max_threads) most = std::min(most, volume_of(*entry.max_threads));
    if (entry.required_threads) most = std::min(most, volume_of(*entry.required_threads));
    return static_cast<int>(most);
}

int KernelLimits::constant_bytes() const {
    std::uint64_t bytes = 0;
    for (const machine::Allocation* variable : module_.variables) {
        if (variable->info.kind == trace::MemoryKind::Constant) bytes += variable->info.bytes;
    }
    return static_cast<int>(bytes);
}

}  // namespace warpschool::runtime

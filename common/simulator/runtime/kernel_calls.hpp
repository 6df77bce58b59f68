/// @file
/// The CUDA functions that a kernel can call.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "simulator/machine/builtins/device_runtime.hpp"
#include "simulator/runtime/child_work.hpp"
#include "simulator/runtime/launcher.hpp"

namespace warpschool::runtime {

/// The device runtime as one grid sees it. It checks each call, and keeps the work for later.
class KernelCalls : public machine::DeviceRuntime {
public:
    /// @param grid Must be the present member of the household's lineage while it runs.
    /// @param depth How many ancestors it has.
    KernelCalls(Launcher& launcher, Household& household, const KernelLaunch& grid,
                std::uint32_t depth)
        : launcher_(launcher), household_(household), grid_(grid), depth_(depth) {}

    std::optional<std::uint64_t> serve(std::string_view function,
                                       const machine::BuiltinCall& call) override;
    machine::Observer& observer() override { return household_.races; }
    std::unique_ptr<DeviceRuntime> understudy() const override;

    /// All that the grid has enqueued, in that order.
    std::vector<ChildWork> take_work() { return std::move(work_); }

private:
    struct ThreadState {
        cudaError_t last_error = cudaSuccess;
        unsigned open_buffers = 0;  ///< A bit for each that awaits its launch.
        bool has_launched = false;
    };

    /// The start of a launch's buffer.
    struct LaunchHeader {
        std::uint64_t kernel = 0;
        machine::Dim3 grid{};
        machine::Dim3 block{};
        std::uint32_t shared_bytes = 0;
    };

    /// A call that cannot be served.
    struct Lacking {};

    struct Row;
    static const Row* find_row(std::string_view function);

    template <class T = std::uint64_t>
    T argument(std::size_t index) const {
        T value{};
        call_->copy_argument(index, &value, sizeof value);
        return value;
    }
    /// Stores a result where an argument points.
    template <class T>
    std::uint64_t answer(std::size_t index, const T& value) const {
        if (!call_->store(argument(index), &value, sizeof value)) refuse_pointer();
        return cudaSuccess;
    }
    std::uint64_t thread_key() const;
    ThreadState& thread() { return threads_[thread_key()]; }
    trace::Phrase caller_name() const;
    [[noreturn]] void refuse(cudaError_t code, trace::FindingKind kind, const trace::Phrase& why,
                             trace::Phrase advice) const;
    [[noreturn]] void refuse_pointer() const;

    /// @name In kernel_calls.cpp
    /// @{
    std::uint64_t allocate();
    std::uint64_t address_of_text(const char* text);
    std::uint64_t get_attribute();
    std::uint64_t get_limit();
    std::uint64_t get_occupancy();
    Function& kernel_at(std::uint64_t address) const;
    /// @}

    /// @name In kernel_calls_work.cpp
    /// @{
    std::uint64_t open_buffer(const LaunchHeader& header, std::uint64_t bytes);
    std::uint64_t launch(std::optional<LaunchHeader> header, std::uint64_t buffer,
                         std::uint64_t stream);
    void forbid_private_pointers(const KernelLaunch& child);
    Slot take_slot(const KernelLaunch& child, bool is_tail);
    std::uint64_t copy(Side to, Side from, Extent extent, int kind, std::uint64_t stream);
    std::uint64_t copy_box();
    std::uint64_t fill(Side to, Extent extent, int value, std::uint64_t stream);
    void locate(Side& side, const Extent& extent) const;
    void enqueue(ChildWork work, std::uint64_t stream);
    std::uint64_t stream_of(std::uint64_t handle);
    std::uint64_t ordinary_stream_of(std::uint64_t handle);
    device::Step& event_of(std::uint64_t handle);
    [[noreturn]] void refuse_handle(std::string_view kind) const;
    std::uint64_t create_stream();
    std::uint64_t create_event();
    std::uint64_t destroy_stream();
    std::uint64_t destroy_event();
    std::uint64_t record_event();
    std::uint64_t wait_for_event();
    /// @}

    Launcher& launcher_;
    Household& household_;
    const KernelLaunch& grid_;
    std::uint32_t depth_;
    std::unique_ptr<Household> own_household_;  ///< An understudy's.
    const machine::BuiltinCall* call_ = nullptr;
    std::string_view function_;
    std::unordered_map<std::uint64_t, ThreadState> threads_;
    std::set<std::uint64_t> streams_;
    std::map<std::uint64_t, device::Step> events_;  ///< With what each has recorded.
    std::map<const char*, std::uint64_t> mirrored_texts_;
    std::vector<ChildWork> work_;
};

}  // namespace warpschool::runtime

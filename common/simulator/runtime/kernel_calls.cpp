// The half of KernelCalls that finds a function, and answers questions.
#include "simulator/runtime/kernel_calls.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/observers/names.hpp"
#include "simulator/runtime/device_properties.hpp"
#include "simulator/runtime/error_names.hpp"

namespace warpschool::runtime {

struct KernelCalls::Row {
    std::string_view function;
    std::size_t arguments = 0;
    std::uint64_t (*serve)(KernelCalls&) = nullptr;
};

const KernelCalls::Row* KernelCalls::find_row(std::string_view function) {
    using Calls = KernelCalls;
    using machine::Dim3;
    using Result = std::uint64_t;
    static constexpr Row kRows[] = {
        {"GetParameterBufferV2", 4,
         [](Calls& c) {
             return c.open_buffer(
                 {c.argument(0), c.argument<Dim3>(1), c.argument<Dim3>(2), c.argument<unsigned>(3)},
                 0);
         }},
        {"LaunchDeviceV2", 2, [](Calls& c) { return c.launch({}, c.argument(0), c.argument(1)); }},
        {"GetParameterBuffer", 2, [](Calls& c) { return c.open_buffer({}, c.argument(1)); }},
        {"LaunchDevice", 6,
         [](Calls& c) {
             return c.launch(LaunchHeader{c.argument(0), c.argument<Dim3>(2), c.argument<Dim3>(3),
                                          c.argument<unsigned>(4)},
                             c.argument(1), c.argument(5));
         }},
        {"GetLastError", 0,
         [](Calls& c) -> Result { return std::exchange(c.thread().last_error, cudaSuccess); }},
        {"PeekAtLastError", 0, [](Calls& c) -> Result { return c.thread().last_error; }},
        {"GetErrorString", 1,
         [](Calls& c) { return c.address_of_text(error_text(c.argument<int>(0))); }},
        {"GetErrorName", 1,
         [](Calls& c) { return c.address_of_text(error_name(c.argument<int>(0), Api::Runtime)); }},
        {"StreamCreateWithFlags", 2, [](Calls& c) { return c.create_stream(); }},
        {"StreamDestroy", 1, [](Calls& c) { return c.destroy_stream(); }},
        {"StreamWaitEvent", 3, [](Calls& c) { return c.wait_for_event(); }},
        {"EventCreateWithFlags", 2, [](Calls& c) { return c.create_event(); }},
        {"EventRecord", 2, [](Calls& c) { return c.record_event(); }},
        {"EventRecordWithFlags", 3, [](Calls& c) { return c.record_event(); }},
        {"EventDestroy", 1, [](Calls& c) { return c.destroy_event(); }},
        {"Malloc", 2, [](Calls& c) { return c.allocate(); }},
        {"Free", 1,
         [](Calls& c) -> Result {
             require(c.call_->release(c.argument(0)));
             return cudaSuccess;
         }},
        {"MemcpyAsync", 5,
         [](Calls& c) {
             return c.copy({c.argument(0)}, {c.argument(1)}, {c.argument(2)}, c.argument<int>(3),
                           c.argument(4));
         }},
        {"Memcpy2DAsync", 8,
         [](Calls& c) {
             return c.copy({c.argument(0), c.argument(1)}, {c.argument(2), c.argument(3)},
                           {c.argument(4), c.argument(5)}, c.argument<int>(6), c.argument(7));
         }},
        {"Memcpy3DAsync", 2, [](Calls& c) { return c.copy_box(); }},
        {"MemsetAsync", 4,
         [](Calls& c) {
             return c.fill({c.argument(0)}, {c.argument(2)}, c.argument<int>(1), c.argument(3));
         }},
        {"Memset2DAsync", 6,
         [](Calls& c) {
             return c.fill({c.argument(0), c.argument(1)}, {c.argument(3), c.argument(4)},
                           c.argument<int>(2), c.argument(5));
         }},
        {"Memset3DAsync", 4,
         [](Calls& c) {
             const auto to = c.argument<cudaPitchedPtr>(0);
             const auto box = c.argument<cudaExtent>(2);
             return c.fill({reinterpret_cast<std::uint64_t>(to.ptr), to.pitch, to.pitch * to.ysize},
                           {box.width, box.height, box.depth}, c.argument<int>(1), c.argument(3));
         }},
        {"GetDevice", 1, [](Calls& c) { return c.answer(0, c.grid_.config.device); }},
        {"GetDeviceCount", 1,
         [](Calls& c) { return c.answer(0, static_cast<int>(c.launcher_.devices().count())); }},
        {"RuntimeGetVersion", 1, [](Calls& c) { return c.answer(0, CUDA_VERSION); }},
        {"DeviceGetAttribute", 3, [](Calls& c) { return c.get_attribute(); }},
        {"DeviceGetLimit", 2, [](Calls& c) { return c.get_limit(); }},
        {"DeviceGetCacheConfig", 1,
         [](Calls& c) {
             return c.answer(0,
                             c.launcher_.devices()[c.grid_.config.device].limits.cache_preference);
         }},
        {"DeviceGetSharedMemConfig", 1,
         [](Calls& c) { return c.answer(0, /*cudaSharedMemBankSizeFourByte*/ 1); }},
        {"FuncGetAttributes", 2,
         [](Calls& c) {
             return c.answer(
                 0, c.launcher_.limits_of(c.kernel_at(c.argument(1)), c.grid_.config.device)
                        .attributes());
         }},
        {"OccupancyMaxActiveBlocksPerMultiprocessor", 4,
         [](Calls& c) { return c.get_occupancy(); }},
        {"OccupancyMaxActiveBlocksPerMultiprocessorWithFlags", 5,
         [](Calls& c) { return c.get_occupancy(); }},
    };
    const Row* row =
        std::ranges::find(kRows, function.substr(0, function.find('_')), &Row::function);
    return row == std::end(kRows) ? nullptr : row;
}

std::optional<std::uint64_t> KernelCalls::serve(std::string_view function,
                                                const machine::BuiltinCall& call) {
    const Row* row = find_row(function);
    if (row == nullptr || row->arguments != call.arguments()) return std::nullopt;
    call_ = &call;
    function_ = function;
    try {
        return row->serve(*this);
    } catch (Failure& failure) {
        if (failure.mistake) household_.report(std::move(*failure.mistake));
        return thread().last_error = failure.code;
    } catch (const Lacking&) {
        return std::nullopt;
    }
}

std::unique_ptr<machine::DeviceRuntime> KernelCalls::understudy() const {
    auto household = std::make_unique<Household>();
    household->pending = household_.pending;
    household->races.enter({}, {});
    auto calls = std::make_unique<KernelCalls>(launcher_, *household, grid_, depth_);
    calls->own_household_ = std::move(household);
    return calls;
}

std::uint64_t KernelCalls::thread_key() const {
    constexpr std::uint64_t kMostThreads = 1024;
    return call_->block().number * kMostThreads + call_->thread();
}

trace::Phrase KernelCalls::caller_name() const {
    return phrase("nested.thread",
                  observers::thread_name({call_->block().number, call_->thread(), grid_.config.grid,
                                          grid_.config.block}),
                  grid_.function->name);
}

void KernelCalls::refuse(cudaError_t code, trace::FindingKind kind, const trace::Phrase& why,
                         trace::Phrase advice) const {
    const std::string_view function = function_.substr(0, function_.find('_'));
    throw Failure{
        code,
        trace::Finding{kind,
                       trace::Severity::Error,
                       function.starts_with("Launch")
                           ? phrase("nested.launch-failed", error_name(code, Api::Runtime), why)
                           : phrase("nested.call-failed", "cuda" + std::string(function),
                                    error_name(code, Api::Runtime), why),
                       {noted(call_->line(), phrase("nested.called", caller_name()))},
                       std::move(advice)}};
}

void KernelCalls::refuse_pointer() const {
    refuse(cudaErrorInvalidValue, trace::FindingKind::BadPointer, phrase("nested.bad-pointer"),
           phrase("nested.bad-pointer.advice"));
}

std::uint64_t KernelCalls::allocate() {
    require(argument(1) != 0);
    const std::uint64_t address = call_->allocate(argument(1));
    require(address != 0, cudaErrorMemoryAllocation);
    return answer(0, address);
}

std::uint64_t KernelCalls::address_of_text(const char* text) {
    if (text == nullptr) text = "unrecognized error code";
    const std::uint32_t device = grid_.config.device;
    std::uint64_t& address = (own_household_ ? mirrored_texts_ : launcher_.texts_on(device))[text];
    if (address == 0) {
        const std::size_t bytes = std::strlen(text) + 1;
        machine::Allocation& copy =
            call_->memory().allocate(trace::MemoryKind::Constant, bytes, {}, text, device);
        copy.storage.write(0, text, bytes);
        address = copy.info.address;
    }
    return address;
}

std::uint64_t KernelCalls::get_attribute() {
    const auto device = argument<std::uint32_t>(2);
    if (device >= launcher_.devices().count()) {
        refuse(cudaErrorInvalidDevice, trace::FindingKind::Api,
               phrase("nested.no-device", argument<int>(2)), phrase("nested.no-device.advice"));
    }
    return answer(0, attribute_of(launcher_.card(), argument<int>(1), device));
}

std::uint64_t KernelCalls::get_limit() {
    // On a GPU too, this one failure does not become the thread's last error.
    if (argument<unsigned>(1) > cudaLimitPersistingL2CacheSize) return cudaErrorInvalidValue;
    return answer(0, launcher_.devices()[grid_.config.device].limits.get(argument<cudaLimit>(1)));
}

std::uint64_t KernelCalls::get_occupancy() {
    const KernelLimits limits = launcher_.limits_of(kernel_at(argument(1)), grid_.config.device);
    require(argument<int>(2) > 0);
    return answer(0, limits.occupancy(argument<int>(2), argument(3)).blocks);
}

Function& KernelCalls::kernel_at(std::uint64_t address) const {
    Module& module = *grid_.function->module;
    const auto& kernels = module.loaded.at(grid_.config.device).program->launchable_kernels();
    const auto kernel = kernels.find(address);
    if (kernel == kernels.end()) {
        refuse(cudaErrorInvalidDeviceFunction, trace::FindingKind::Launch,
               phrase("nested.no-kernel"), phrase("nested.no-kernel.advice"));
    }
    const std::string& symbol = kernel->second.function->name;
    return module.functions.try_emplace(symbol, Function{&module, symbol}).first->second;
}

}  // namespace warpschool::runtime

/// @file
/// The descriptors of data that is spread over several devices.
#pragma once

#include <functional>

#include "simulator/libraries/cufft/spread.hpp"

namespace warpschool::libraries::cufft {

/// A descriptor as it is now. The program owns it, and may have pointed it at other memory.
struct SpreadData {
    cudaLibXtDesc* address;
    int format;
    cudaXtDesc parts;

    bool is_empty() const { return parts.size[0] == 0; }
    char* part(int index) const { return static_cast<char*>(parts.data[index]); }
    void set_format(int changed) const { give("descriptor", &address->subFormat, changed); }
};

/// A plan for several devices, for the length of one call.
class SpreadCall {
public:
    /// @param status What the call fails with if the plan is for one device.
    SpreadCall(cufftHandle handle, int status);

    const Spread& spread() const { return spread_; }

    /// @param status What the call fails with if the pointer is null.
    SpreadData data(const char* name, void* descriptor, int status) const;

    /// Calls `visit` with the index of each part, while its device is the current one.
    void on_each_device(const std::function<void(int)>& visit) const;

    /// Waits for the work that the plan's stream, if it has one, may hold.
    void wait_for_stream() const;

private:
    Spread spread_;
    Plan plan_;
};

/// Fails the call over the format of a descriptor.
[[noreturn]] void reject_format(int status, const char* name, int format);

}  // namespace warpschool::libraries::cufft

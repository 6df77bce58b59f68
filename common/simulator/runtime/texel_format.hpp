/// @file
/// The formats that arrays and textures can have.
#pragma once

#include <cuda.h>
#include <driver_types.h>

namespace warpschool::runtime {

/// How many channels a format has. Fails the call in progress unless the hardware can read it.
unsigned count_channels(const cudaChannelFormatDesc& format);

/// The driver's format as the runtime names it. A wrong one fails the call in progress.
cudaChannelFormatDesc channels_of(CUarray_format format, unsigned count);

/// The driver's name for each channel of a valid format.
CUarray_format driver_format_of(const cudaChannelFormatDesc& format);

}  // namespace warpschool::runtime

#include "simulator/host/ticket_files.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace warpschool::host {

cudaError_t give_as_file(const link::Ticket& ticket, void* descriptor) {
    const int file = memfd_create("warpschool-handle", MFD_CLOEXEC);
    if (file < 0) return cudaErrorOperatingSystem;
    if (pwrite(file, &ticket, sizeof ticket, 0) != sizeof ticket) {
        close(file);
        return cudaErrorOperatingSystem;
    }
    *static_cast<int*>(descriptor) = file;
    return cudaSuccess;
}

link::Ticket ticket_in_file(const void* descriptor) {
    const auto file = static_cast<int>(reinterpret_cast<std::intptr_t>(descriptor));
    link::Ticket ticket;
    return pread(file, &ticket, sizeof ticket, 0) == sizeof ticket ? ticket : link::Ticket{};
}

}  // namespace warpschool::host

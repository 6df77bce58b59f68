#include "simulator/api/driver/image_file.hpp"

#include "simulator/link/read_file.hpp"
#include "simulator/ptx/carried_ptx.hpp"

namespace warpschool::runtime {
namespace {

/// False if a file begins as a fatbin or a cubin, but is shorter than its header says.
bool is_whole_image(const std::string& file) {
    const ptx::Bytes bytes = std::as_bytes(std::span(file));
    // A wrapper holds addresses, which mean nothing in a file.
    if (is_wrapper(file.substr(0, 4))) return false;
    if (file.starts_with("\177ELF") && file.size() < ptx::kCubinHeaderBytes) return false;
    try {
        if (ptx::is_cubin(file)) ptx::ptx_in(file, 0);
        return !ptx::is_fatbin(bytes) || ptx::fatbin_size(bytes) <= bytes.size();
    } catch (const ptx::Error&) {
        return false;
    }
}

}  // namespace

ImageFile::ImageFile(const char* path)
    : has_path_(path != nullptr), bytes_(has_path_ ? link::read_file(path) : std::nullopt) {}

ImageFile::View ImageFile::view() const {
    if (!bytes_) return {has_path_, nullptr, 0, false};
    return {true, bytes_->c_str(), bytes_->size(), is_whole_image(*bytes_)};
}

const char* ImageFile::View::checked() const {
    require(has_path);
    require(bytes != nullptr, cudaErrorFileNotFound);
    require(is_whole, cudaErrorInvalidKernelImage);
    return bytes;
}

}  // namespace warpschool::runtime

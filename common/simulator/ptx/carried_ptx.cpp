#include "simulator/ptx/carried_ptx.hpp"

#include <ar.h>
#include <elf.h>

#include "simulator/ptx/binary.hpp"

namespace warpschool::ptx {
namespace {

constexpr std::string_view kCarrierTag = "PTX";
constexpr std::size_t kCarrierOffsetPlace = EI_PAD + kCarrierTag.size();
constexpr unsigned char kNewCubinAbi = 8;  // It moved the architecture up by a byte.
constexpr std::string_view kFatbinStart{"\x50\xED\x55\xBA\x01\x00\x10\x00", 8};

Bytes bytes_in(std::string_view text) { return std::as_bytes(std::span(text)); }

template <class T>
std::string_view text_of_bytes(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

Elf64_Ehdr cubin_header(std::string_view cubin) {
    return read_at<Elf64_Ehdr>(bytes_in(cubin), 0, "the ELF header");
}

std::vector<std::string> carried_texts(std::string_view cubin) {
    const std::optional<std::uint32_t> offset = carried_ptx_offset(cubin);
    if (!offset) return {};
    const auto length = read_at<std::uint64_t>(bytes_in(cubin), *offset, "the cubin's PTX");
    slice(bytes_in(cubin), *offset + sizeof length, length, "the cubin's PTX");
    std::vector<std::string> texts;
    for (std::string_view rest = cubin.substr(*offset + sizeof length, length); !rest.empty();) {
        const std::size_t size = texts.emplace_back(rest.substr(0, rest.find('\0'))).size();
        rest.remove_prefix(std::min(size + 1, rest.size()));
    }
    return texts;
}

std::vector<std::string> texts_of_fatbins(std::string_view input, int capability) {
    std::vector<std::string> texts;
    for (std::size_t start = 0; (start = input.find(kFatbinStart)) != std::string_view::npos;) {
        input.remove_prefix(start);
        const std::vector<FatbinEntry> entries = fatbin_entries(bytes_in(input));
        if (const FatbinEntry* entry = newest_for(entries, FatbinEntry::Kind::Ptx, capability))
            texts.push_back(contents_of(*entry));
        input.remove_prefix(fatbin_size(bytes_in(input)));
    }
    return texts;
}

}  // namespace

bool is_cubin(std::string_view start) {
    return start.starts_with(ELFMAG) && start.size() >= kCubinHeaderBytes &&
           cubin_header(start).e_machine == EM_CUDA;
}

int cubin_architecture(std::string_view header) {
    const Elf64_Ehdr fields = cubin_header(header);
    const int shift = fields.e_ident[EI_ABIVERSION] >= kNewCubinAbi ? 8 : 0;
    return static_cast<int>(fields.e_flags >> shift & 0xFFU);
}

std::string empty_cubin(int architecture) {
    Elf64_Ehdr header{};
    std::memcpy(header.e_ident, ELFMAG, SELFMAG);
    header.e_ident[EI_CLASS] = ELFCLASS64;
    header.e_ident[EI_DATA] = ELFDATA2LSB;
    header.e_ident[EI_VERSION] = header.e_version = EV_CURRENT;
    header.e_type = ET_EXEC;
    header.e_machine = EM_CUDA;
    header.e_flags = architecture;
    header.e_ehsize = sizeof header;
    return std::string(text_of_bytes(header));
}

std::string carrying(std::string cubin, const std::vector<std::string>& texts) {
    if (texts.empty() || !is_cubin(cubin)) return cubin;
    const auto offset = static_cast<std::uint32_t>(cubin.size());
    cubin.replace(EI_PAD, kCarrierTag.size(), kCarrierTag);
    cubin.replace(kCarrierOffsetPlace, sizeof offset, text_of_bytes(offset));
    std::string joined;
    for (const std::string& text : texts) joined.append(text).push_back('\0');
    return cubin.append(text_of_bytes(std::uint64_t{joined.size()})).append(joined);
}

std::optional<std::uint32_t> carried_ptx_offset(std::string_view header) {
    if (!is_cubin(header) || header.substr(EI_PAD, kCarrierTag.size()) != kCarrierTag)
        return std::nullopt;
    return read_at<std::uint32_t>(bytes_in(header), kCarrierOffsetPlace, "the ELF header");
}

std::vector<std::string> ptx_in(std::string_view input, int capability) {
    if (is_cubin(input)) return carried_texts(input);
    // The simulator has the device's runtime built in.
    if (input.starts_with(ARMAG) && input.find("cuda_device_runtime.o") != std::string_view::npos)
        return {};
    if (input.starts_with(ELFMAG) || input.starts_with(ARMAG) || is_fatbin(bytes_in(input)))
        return texts_of_fatbins(input, capability);
    return {std::string(input.substr(0, input.find('\0')))};
}

}  // namespace warpschool::ptx

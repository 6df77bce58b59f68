#include "simulator/ptx/fatbin.hpp"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "simulator/ptx/binary.hpp"

namespace warpschool::ptx {
namespace {

constexpr std::uint32_t kFatbinMagic = 0xBA55ED50;
constexpr std::uint16_t kPtxEntry = 1;
constexpr std::uint16_t kElfEntry = 2;
constexpr std::uint64_t kLz4Flag = 0x2000;
constexpr std::uint64_t kZstdFlag = 0x8000;
constexpr std::uint64_t kLargestFatbin = std::uint64_t{1} << 32;
constexpr std::uint64_t kLargestEntry = std::uint64_t{1} << 29;
constexpr std::uint64_t kBestLz4Ratio = 255;

struct FatbinHeader {
    std::uint32_t magic;
    std::uint16_t version;
    std::uint16_t header_bytes;
    std::uint64_t entries_bytes;
};
static_assert(sizeof(FatbinHeader) == kFatbinHeaderBytes);

struct EntryHeader {
    std::uint16_t kind;
    std::uint16_t version;
    std::uint32_t header_bytes;
    std::uint64_t padded_bytes;
    std::uint32_t compressed_bytes;
    std::uint32_t options_offset;
    std::uint32_t code_version;
    std::uint32_t architecture;
    std::uint32_t name_offset;
    std::uint32_t name_bytes;
    std::uint64_t flags;
    std::uint64_t reserved;
    std::uint64_t unpacked_bytes;
};
static_assert(sizeof(EntryHeader) == 64);

FatbinHeader checked_header(Bytes image) {
    const auto header = read_at<FatbinHeader>(image, 0, "the fatbin's header");
    if (header.magic != kFatbinMagic) throw Error("not a fatbin: the magic number is wrong");
    if (header.version != 1) {
        throw Error("the fatbin has version " + std::to_string(header.version) + ", not 1");
    }
    if (header.header_bytes < sizeof header || header.entries_bytes > kLargestFatbin) {
        throw Error("the fatbin's header gives an impossible size");
    }
    return header;
}

FatbinEntry describe_entry(const EntryHeader& header, Bytes payload) {
    FatbinEntry entry;
    entry.kind = header.kind == kPtxEntry ? FatbinEntry::Kind::Ptx : FatbinEntry::Kind::Elf;
    entry.architecture = static_cast<int>(header.architecture);
    entry.stored = payload;
    if ((header.flags & (kLz4Flag | kZstdFlag)) != 0) {
        entry.compression = (header.flags & kZstdFlag) != 0 ? FatbinEntry::Compression::Zstd
                                                            : FatbinEntry::Compression::Lz4;
        entry.stored = slice(payload, 0, header.compressed_bytes, "a compressed fatbin entry");
        entry.unpacked_bytes = header.unpacked_bytes;
    }
    return entry;
}

std::string unpack_lz4(Bytes stored, std::size_t size) {
    if (size > stored.size() * kBestLz4Ratio) {
        throw Error("an LZ4 fatbin entry claims more bytes than it can hold");
    }
    std::string result(size, '\0');
    const int made =
        LZ4_decompress_safe(reinterpret_cast<const char*>(stored.data()), result.data(),
                            static_cast<int>(stored.size()), static_cast<int>(size));
    if (made != static_cast<int>(size)) throw Error("an LZ4 fatbin entry is damaged");
    return result;
}

/// The result grows with what really comes out, so a false size costs no memory.
std::string unpack_zstd(Bytes stored, std::size_t size) {
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                       ZSTD_freeDCtx);
    if (!context) throw std::bad_alloc();
    std::string result;
    std::string chunk(ZSTD_DStreamOutSize(), '\0');
    ZSTD_inBuffer input{stored.data(), stored.size(), 0};
    for (std::size_t awaited = 1; awaited != 0 && result.size() <= size;) {
        ZSTD_outBuffer output{chunk.data(), chunk.size(), 0};
        awaited = ZSTD_decompressStream(context.get(), &output, &input);
        if (ZSTD_isError(awaited) != 0) {
            throw Error(std::string("a zstd fatbin entry is damaged: ") +
                        ZSTD_getErrorName(awaited));
        }
        if (awaited != 0 && output.pos == 0 && input.pos == input.size) {
            throw Error("a zstd fatbin entry is cut short");
        }
        result.append(chunk.data(), output.pos);
    }
    if (result.size() != size) throw Error("a zstd fatbin entry is not of the size that it claims");
    return result;
}

std::string unpack_entry(const FatbinEntry& entry) {
    if (std::max<std::uint64_t>(entry.unpacked_bytes, entry.stored.size()) > kLargestEntry) {
        throw Error("a fatbin entry is larger than 512 MiB");
    }
    switch (entry.compression) {
        case FatbinEntry::Compression::Lz4: return unpack_lz4(entry.stored, entry.unpacked_bytes);
        case FatbinEntry::Compression::Zstd: return unpack_zstd(entry.stored, entry.unpacked_bytes);
        case FatbinEntry::Compression::None: break;
    }
    return {reinterpret_cast<const char*>(entry.stored.data()), entry.stored.size()};
}

}  // namespace

bool is_fatbin(Bytes start) {
    return start.size() >= sizeof kFatbinMagic &&
           read_at<std::uint32_t>(start, 0, "the magic number") == kFatbinMagic;
}

std::size_t fatbin_size(Bytes header) {
    const FatbinHeader fields = checked_header(header);
    return fields.header_bytes + fields.entries_bytes;
}

std::vector<FatbinEntry> fatbin_entries(Bytes image) {
    const FatbinHeader fatbin = checked_header(image);
    Bytes rest = slice(image, fatbin.header_bytes, fatbin.entries_bytes, "the fatbin");
    std::vector<FatbinEntry> entries;
    while (!rest.empty()) {
        const auto header = read_at<EntryHeader>(rest, 0, "a fatbin entry's header");
        if (header.header_bytes < sizeof header) {
            throw Error("a fatbin entry's header gives an impossible size");
        }
        const Bytes payload =
            slice(rest, header.header_bytes, header.padded_bytes, "a fatbin entry");
        if (header.kind == kPtxEntry || header.kind == kElfEntry) {
            entries.push_back(describe_entry(header, payload));
        }
        rest = rest.subspan(header.header_bytes + payload.size());
    }
    return entries;
}

const FatbinEntry* newest_for(const std::vector<FatbinEntry>& entries, FatbinEntry::Kind kind,
                              int capability) {
    const FatbinEntry* newest = nullptr;
    for (const FatbinEntry& entry : entries) {
        if (entry.kind != kind || entry.architecture > capability) continue;
        if (newest == nullptr || entry.architecture > newest->architecture) newest = &entry;
    }
    return newest;
}

std::string contents_of(const FatbinEntry& entry) {
    std::string contents = unpack_entry(entry);
    if (entry.kind == FatbinEntry::Kind::Ptx) {
        contents.resize(std::min(contents.size(), contents.find('\0')));
    }
    return contents;
}

}  // namespace warpschool::ptx

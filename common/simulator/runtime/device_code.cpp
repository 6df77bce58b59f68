#include "simulator/runtime/device_code.hpp"

#include <fatbinary_section.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "simulator/link/messages.hpp"
#include "simulator/runtime/failure.hpp"
#include "simulator/runtime/host_memory.hpp"

namespace warpschool::runtime {
namespace {

using Entries = std::vector<ptx::FatbinEntry>;
using EntryKind = ptx::FatbinEntry::Kind;

int capability_of(const profiles::Profile& card) { return card.major * 10 + card.minor; }

constexpr std::size_t kMostLinkedParts = 65536;

/// Text may be shorter than a word.
std::string first_word(const void* image) { return take_text(static_cast<const char*>(image), 4); }

/// A copy of one of the program's fatbins.
struct Fatbin {
    Fatbin(const void* start, const std::optional<std::string>& known) {
        const auto take_known = [&](std::uint64_t size) {
            bytes = take_bytes(start, size);
            if (known && memmem(known->data(), known->size(), bytes.data(), size) == nullptr)
                throw link::Nonsense{};
        };
        take_known(ptx::kFatbinHeaderBytes);
        take_known(ptx::fatbin_size(std::as_bytes(std::span(bytes))));
        entries = ptx::fatbin_entries(std::as_bytes(std::span(bytes)));
    }

    std::string bytes;
    Entries entries;  ///< They point into `bytes`.
};

const ptx::FatbinEntry* newest_for(const Entries& entries, EntryKind kind, int capability) {
    const ptx::FatbinEntry* newest = nullptr;
    for (const ptx::FatbinEntry& entry : entries) {
        if (entry.kind != kind || entry.architecture > capability) continue;
        if (newest == nullptr || entry.architecture > newest->architecture) newest = &entry;
    }
    return newest;
}

[[noreturn]] void fail_as_too_new(int architecture, const profiles::Profile& card) {
    fail(cudaErrorNoKernelImageForDevice, trace::FindingKind::Launch,
         phrase("module.too-new", architecture, card.title),
         phrase("module.too-new.advice", card.architecture));
}

void add_ptx(DeviceCode& code, const Entries& entries, const profiles::Profile& card) {
    if (const auto* entry = newest_for(entries, EntryKind::Ptx, capability_of(card))) {
        code.modules.push_back(ptx::parse(ptx::contents_of(*entry)));
        return;
    }
    if (newest_for(entries, EntryKind::Elf, capability_of(card)) != nullptr) return;
    if (!entries.empty()) fail_as_too_new(entries.front().architecture, card);
}

void add_resources(DeviceCode& code, const Entries& entries, const profiles::Profile& card) {
    const auto* entry = newest_for(entries, EntryKind::Elf, capability_of(card));
    if (entry == nullptr) return;
    const std::string elf = ptx::contents_of(*entry);
    for (const auto& kernel : ptx::kernel_resources(std::as_bytes(std::span(elf)))) {
        code.resources[kernel.name] = kernel;
    }
}

}  // namespace

bool is_wrapper(const std::string& word) {
    constexpr std::uint32_t kMagic = FATBINC_MAGIC;
    return word == std::string_view(reinterpret_cast<const char*>(&kMagic), sizeof kMagic);
}

DeviceCode read_fatbin(const void* image, const profiles::Profile& card,
                       const std::optional<std::string>& known) {
    const void* const* parts = nullptr;
    if (is_wrapper(first_word(image))) {
        const auto wrapper = take(static_cast<const __fatBinC_Wrapper_t*>(image));
        image = wrapper.data;
        if (wrapper.version == FATBINC_LINK_VERSION) {
            parts = static_cast<const void* const*>(wrapper.filename_or_fatbins);
        }
    }
    // A device link leaves only machine code. The PTX is in the parts that went into it.
    DeviceCode code;
    const Fatbin whole(image, known);
    const Entries& entries = whole.entries;
    if (parts == nullptr) add_ptx(code, entries, card);
    for (std::size_t index = 0; parts != nullptr && index < kMostLinkedParts; ++index) {
        const void* const part = take(parts + index);
        if (part == nullptr) break;
        add_ptx(code, Fatbin(part, known).entries, card);
    }
    if (code.modules.empty()) throw Refusal{phrase("feature.machine-code")};
    add_resources(code, entries, card);
    return code;
}

DeviceCode read_image(const void* image, const profiles::Profile& card) {
    const std::string word = first_word(image);
    if (word == "\177ELF") throw Refusal{phrase("feature.machine-code")};
    if (is_wrapper(word) || (word.size() == 4 && ptx::is_fatbin(std::as_bytes(std::span(word))))) {
        return read_fatbin(image, card);
    }
    DeviceCode code;
    code.modules.push_back(ptx::parse(take_text(static_cast<const char*>(image))));
    const int target = code.modules.front().target;
    if (target > capability_of(card)) {
        throw ptx::Error(fmt::format("the target sm_{} is newer than a {}", target, card.title));
    }
    return code;
}

}  // namespace warpschool::runtime

// nvJitLink: the real one links, and its cubin then carries the PTX of the inputs.
#include "simulator/api/compilers/real_library.hpp"
#include "simulator/api/entry.hpp"
#include "simulator/link/read_file.hpp"
#include "simulator/ptx/carried_ptx.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

constexpr std::string_view kJitLink = "libnvJitLink.";

/// What a program has given to one link.
struct JitLink {
    std::vector<std::string> options;
    std::vector<std::pair<int, std::string>> inputs;  ///< Each with its nvJitLinkInputType.
    std::string cubin;                                ///< Made when it is first asked for.
};
using JitLinks = HandleRecords<JitLink>;

template <class... Arguments>
int call_jit_link(const char* name, Arguments... arguments) {
    return call_real(kJitLink, std::string("__nvJitLink") + name + WARPSCHOOL_JIT_LINK_ENDING,
                     arguments...);
}

std::string fetch_from_jit_link(const char* name, void* handle) {
    return fetch_product(kJitLink, std::string("__nvJitLink") + name, handle,
                         WARPSCHOOL_JIT_LINK_ENDING);
}

bool is_lto_ir(std::string_view input) { return input.starts_with("\xED\x43\x4E\x7F"); }

/// Links the inputs of LTO-IR again, this time to PTX. Empty if there are none, or that fails.
std::string ptx_of_lto_ir(const JitLink& link) {
    const auto is_lto = [](const auto& input) { return is_lto_ir(input.second); };
    if (std::ranges::none_of(link.inputs, is_lto)) return {};
    std::vector<const char*> options{"-ptx"};
    for (const std::string& option : link.options) options.push_back(option.c_str());
    if (std::ranges::count(link.options, "-g") + std::ranges::count(link.options, "-lineinfo") == 0)
        options.push_back("-lineinfo");
    void* handle = nullptr;
    call_jit_link("Create", &handle, static_cast<std::uint32_t>(options.size()), options.data());
    for (const auto& [type, bytes] : link.inputs) {
        if (is_lto_ir(bytes))
            call_jit_link("AddData", handle, type, bytes.data(), bytes.size(), "input");
    }
    call_jit_link("Complete", handle);
    std::string text = fetch_from_jit_link("GetLinkedPtx", handle);
    call_jit_link("Destroy", &handle);
    return text;
}

/// If an input's PTX cannot be had, the cubin lacks it, and is refused when it is loaded.
const std::string& linked_cubin(void* handle) {
    JitLink& link = JitLinks::of(handle);
    if (!link.cubin.empty()) return link.cubin;
    link.cubin = fetch_from_jit_link("GetLinkedCubin", handle);
    try {
        const int architecture = ptx::cubin_architecture(link.cubin);
        std::vector<std::string> texts;
        if (const std::string text = ptx_of_lto_ir(link); !text.empty())
            texts = ptx::ptx_in(text, architecture);
        for (const auto& [type, bytes] : link.inputs) {
            if (!is_lto_ir(bytes))
                std::ranges::move(ptx::ptx_in(bytes, architecture), std::back_inserter(texts));
        }
        link.cubin = ptx::carrying(link.cubin, texts);
    } catch (const ptx::Error&) {  // NOLINT(bugprone-empty-catch): the load will say so.
    }
    return link.cubin;
}

}  // namespace

// The header sends each call to a name that ends in the toolkit's version.
#define WARPSCHOOL_JIT_LINK_EXPORT(name, ...)                   \
    WARPSCHOOL_EXPORT int jit_link_##name(__VA_ARGS__) __asm__( \
        "__nvJitLink" #name WARPSCHOOL_JIT_LINK_ENDING);        \
    int jit_link_##name(__VA_ARGS__)

WARPSCHOOL_JIT_LINK_EXPORT(Create, void** handle, std::uint32_t count, const char* const* options) {
    const int status = call_jit_link("Create", handle, count, options);
    if (status == 0) JitLinks::of(*handle) = {{options, options + count}, {}, {}};
    return status;
}

WARPSCHOOL_JIT_LINK_EXPORT(Destroy, void** handle) {
    if (handle != nullptr) JitLinks::forget(*handle);
    return call_jit_link("Destroy", handle);
}

WARPSCHOOL_JIT_LINK_EXPORT(AddData, void* handle, int type, const char* data, std::size_t size,
                           const char* name) {
    const int status = call_jit_link("AddData", handle, type, data, size, name);
    if (status == 0) JitLinks::of(handle).inputs.emplace_back(type, std::string(data, size));
    return status;
}

WARPSCHOOL_JIT_LINK_EXPORT(AddFile, void* handle, int type, const char* path) {
    const int status = call_jit_link("AddFile", handle, type, path);
    if (status == 0)
        JitLinks::of(handle).inputs.emplace_back(type, link::read_file(path).value_or(""));
    return status;
}

WARPSCHOOL_JIT_LINK_EXPORT(GetLinkedCubinSize, void* handle, std::size_t* size) {
    const int status = call_jit_link("GetLinkedCubinSize", handle, size);
    if (status == 0 && *size != 0) *size = linked_cubin(handle).size();
    return status;
}

WARPSCHOOL_JIT_LINK_EXPORT(GetLinkedCubin, void* handle, char* cubin) {
    const int status = call_jit_link("GetLinkedCubin", handle, cubin);
    if (status == 0) std::ranges::copy(linked_cubin(handle), cubin);
    return status;
}

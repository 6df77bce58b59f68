#include "simulator/host/kept_address.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>

#include <map>
#include <mutex>

namespace warpschool::host {
namespace {

using FreedFlags = std::multimap<std::uint64_t, std::atomic<bool>*>;

// Nothing may be freed while this is held, as freeing takes it too.
std::mutex freed_flags_mutex;
FreedFlags* freed_flags = nullptr;  // Never destroyed.
std::atomic<std::size_t> kept_addresses{0};

bool is_on_own_stack(std::uint64_t address) {
    // For the main thread this reads a file, so each thread asks once.
    thread_local const auto [start, bytes] = [] {
        pthread_attr_t attributes;
        void* lowest = nullptr;
        std::size_t size = 0;
        if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
            pthread_attr_getstack(&attributes, &lowest, &size);
            pthread_attr_destroy(&attributes);
        }
        return std::pair(reinterpret_cast<std::uint64_t>(lowest), size);
    }();
    return address - start < bytes;
}

void note_freed(void* block) {
    const auto start = reinterpret_cast<std::uint64_t>(block);
    const std::uint64_t end = start + malloc_usable_size(block);
    const std::lock_guard lock(freed_flags_mutex);
    for (auto kept = freed_flags->lower_bound(start);
         kept != freed_flags->end() && kept->first < end; ++kept) {
        *kept->second = true;
    }
}

}  // namespace

KeptAddress::KeptAddress(std::uint64_t address) : address_(address) {
    if (is_on_own_stack(address)) stack_owner_ = std::this_thread::get_id();
    const std::lock_guard lock(freed_flags_mutex);
    if (freed_flags == nullptr) freed_flags = new FreedFlags;
    freed_flags->emplace(address, &is_freed_);
    ++kept_addresses;
}

KeptAddress::~KeptAddress() {
    FreedFlags::node_type freed_after_the_lock;
    const std::lock_guard lock(freed_flags_mutex);
    auto own = freed_flags->lower_bound(address_);
    while (own->second != &is_freed_) ++own;
    freed_after_the_lock = freed_flags->extract(own);
    --kept_addresses;
}

bool KeptAddress::is_gone(const void* frame) const {
    const auto stack_end = reinterpret_cast<std::uint64_t>(frame);
    return is_freed_ || (stack_owner_ == std::this_thread::get_id() && address_ < stack_end &&
                         is_on_own_stack(stack_end));
}

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
// A sanitizer's `free` comes before ours, but it has a hook.
extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*,
                                                                  std::size_t),
                                                         void (*)(const volatile void*));

[[gnu::constructor]] static void hook_free() {
    __sanitizer_install_malloc_and_free_hooks([](const volatile void*, std::size_t) {},
                                              [](const volatile void* block) {
                                                  if (block != nullptr && kept_addresses != 0)
                                                      note_freed(const_cast<void*>(block));
                                              });
}
#endif

// Stands in for the C library's `free`, which `delete` calls too.
[[gnu::visibility("default")]] void wrap_free(void* block) __asm__("free");
void wrap_free(void* block) {
    using Free = void (*)(void*);
    static std::atomic<Free> next{nullptr};
    if (next.load(std::memory_order_relaxed) == nullptr) {
        // dlsym may free something itself, which is then lost.
        next = [](void*) {};
        next = reinterpret_cast<Free>(dlsym(RTLD_NEXT, "free"));
    }
    if (block != nullptr && kept_addresses != 0) note_freed(block);
    next.load(std::memory_order_relaxed)(block);
}

}  // namespace warpschool::host

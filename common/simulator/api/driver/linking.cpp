// The driver API: its linker.
#include <map>
#include <mutex>

#include "simulator/api/driver/image_file.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

/// The results of links, which the program may read until it destroys their state.
class LinkedImages {
public:
    static LinkedImages& all() {
        static auto* const images = new LinkedImages;
        return *images;
    }

    char* make_room(CUlinkState state, std::size_t bytes) {
        const std::lock_guard lock(mutex_);
        return images_.emplace(state, std::string(bytes, '\0'))->second.data();
    }

    void drop(CUlinkState state) {
        const std::lock_guard lock(mutex_);
        images_.erase(state);
    }

private:
    std::mutex mutex_;
    std::multimap<CUlinkState, std::string> images_;
};

void add_to_link(Runtime& runtime, CUlinkState state, CUjitInputType type, const void* data,
                 std::size_t size, const char* name) {
    Linker& linker = runtime.loader.links[state];
    require(data != nullptr && size != 0);
    const std::string input = type == CU_JIT_INPUT_PTX
                                  ? take_text(static_cast<const char*>(data), size)
                                  : take_bytes(data, size);
    linker.add(type, input, name != nullptr ? take_text(name) : "");
}

}  // namespace

WARPSCHOOL_EXPORT CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values,
                                        CUlinkState* state) {
    return driver_call<__func__>([=](Runtime& runtime) {
        require(state != nullptr);
        give(state, runtime.loader.links.add({runtime.card, {count, options, values}}));
    });
}

WARPSCHOOL_EXPORT CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* data,
                                         size_t size, const char* name, unsigned, CUjit_option*,
                                         void**) {
    return driver_call<__func__>(
        [=](Runtime& runtime) { add_to_link(runtime, state, type, data, size, name); });
}

WARPSCHOOL_EXPORT CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path,
                                         unsigned, CUjit_option*, void**) {
    const ImageFile file(path);
    return driver_call<__func__>([=, view = file.view()](Runtime& runtime) {
        add_to_link(runtime, state, type, view.checked(), view.size, path);
    });
}

WARPSCHOOL_EXPORT CUresult cuLinkComplete(CUlinkState state, void** image, size_t* size) {
    std::size_t bytes = 0;
    const CUresult status = driver_call<__func__>([=, length = &bytes](Runtime& runtime) {
        Linker& linker = runtime.loader.links[state];
        linker.complete();
        runtime.recorder.offloaded_files.merge(linker.offloaded_files());
        give(length, linker.image().size());
    });
    if (status != CUDA_SUCCESS) return status;
    char* const room = LinkedImages::all().make_room(state, bytes);
    return driver_call<"the result of cuLinkComplete">([=](Runtime& runtime) {
        const std::string& linked = runtime.loader.links[state].image();
        require(linked.size() == bytes);
        write_host(room, linked.data(), bytes);
        give_if_asked(image, room);
        give_if_asked(size, bytes);
    });
}

WARPSCHOOL_EXPORT CUresult cuLinkDestroy(CUlinkState state) {
    LinkedImages::all().drop(state);
    return driver_query<__func__>([=](Runtime& runtime) { runtime.loader.links.remove(state); });
}

#include "simulator/api/entry.hpp"

#include <utility>

#include "simulator/api/exports/forwarding.hpp"
#include "simulator/runtime/server.hpp"

namespace warpschool::runtime {

int refuse_function(const char* name) {
    return runtime_query<"a function that we lack">([=](Runtime&) {
        const std::string symbol = take_text(name, kLongestName);
        throw Refusal{phrase("feature.function", symbol.substr(0, symbol.rfind("_v")))};
    });
}

bool use_own_stream(bool use) { return std::exchange(host::uses_own_stream(), use); }

WARPSCHOOL_EXPORT void warpschool_sim_run_device(char** arguments) { run_device(arguments); }

}  // namespace warpschool::runtime

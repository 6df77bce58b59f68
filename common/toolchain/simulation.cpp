#include "toolchain/simulation.hpp"

#include <algorithm>

#include "simulator/profiles/profile.hpp"
#include "support/error.hpp"

namespace warpschool::toolchain {

int architecture_for(const std::string& profile) {
    if (const profiles::Profile* found = profiles::find_profile(profile))
        return found->architecture;
    throw support::UsageError("there is no profile '" + profile + "'. The profiles are " +
                              profiles::profile_names() + ".");
}

bool has_error(const trace::Trace& trace) {
    return std::any_of(
        trace.findings.begin(), trace.findings.end(),
        [](const trace::Finding& each) { return each.severity == trace::Severity::Error; });
}

}  // namespace warpschool::toolchain

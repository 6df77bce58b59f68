// What the device does with each of link/notices.hpp.
#include "simulator/link/notices.hpp"

#include "simulator/api/entry.hpp"

namespace warpschool::runtime {
namespace {

void take_notice(Runtime& runtime, link::PageTouched touch) {
    this_call().status = runtime.host_accesses.check(touch.address, touch.bytes, touch.writes != 0);
}

void take_notice(Runtime& runtime, link::PageLeft left) { runtime.guard.close_page(left.address); }

void take_notice(Runtime& runtime, link::Crash crash) {
    if (crash.is_access != 0) {
        runtime.host_accesses.report_bad(crash.is_in_call != 0 ? this_thread().last_call : "",
                                         crash.address, crash.writes != 0);
    }
    runtime.failures.conclude(false);
}

void take_notice(Runtime& runtime, link::Exit exit) { runtime.conclude(exit.status); }

void take_notice(Runtime& runtime, link::HelperArrives) { runtime.backlog.help(); }

template <class... Notices>
bool offer_notices() {
    return (offer({Notices::kName, Door::Notice, sizeof(Notices),
                   [](Runtime& runtime, const char* bytes) {
                       take_notice(runtime, from_bytes<Notices>(bytes));
                   }}) &&
            ...);
}

[[maybe_unused]] const bool kNoticesAreOffered =
    offer_notices<link::PageTouched, link::PageLeft, link::Crash, link::Exit,
                  link::HelperArrives>();

}  // namespace
}  // namespace warpschool::runtime

/// @file
/// Catches the host's page faults and crashes.
#pragma once

namespace warpschool::host {

/// Installs the handlers, once. A crash still ends the process as it would have without them.
void install_signal_handlers();

/// False if the program has put a handler of its own in the place of ours.
bool handles_page_faults();

}  // namespace warpschool::host

/// @file
/// Works out who waits for what, when a launch cannot end.
#pragma once

#include <span>

namespace warpschool::machine {

class Block;
class Worker;

enum class HangCause { Deadlock, Budget };

/// Tells the observers of a hang, with a crowd for each line that threads of these blocks are stuck
/// at.
/// @param blocks_wait Other blocks cannot start until one of these ends.
void report_hang(Worker& worker, std::span<const Block* const> blocks, HangCause cause,
                 bool blocks_wait);

}  // namespace warpschool::machine

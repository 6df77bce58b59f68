/// @file
/// A fault that the simulator found, and where it is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/trace/phrase.hpp"

namespace warpschool::trace {

/// A line of the user's source.
struct Location {
    std::string file;  ///< As the compiler recorded it; empty when unknown.
    int line = 0;      ///< From 1; 0 when unknown.
    Phrase note{};     ///< What happened here.

    bool operator==(const Location&) const = default;
};

/// The same line, with that note.
Location noted(Location location, Phrase note);

/// The kinds of fault. Each has a page in the manual.
enum class FindingKind {
    OutOfBounds,
    Misaligned,
    BadPointer,
    UseAfterFree,
    Uninitialised,
    Race,
    Barrier,
    WarpMask,
    Launch,
    Api,
    StreamOrder,
    Leak,
    Hang,
    Unsupported,  ///< The simulator lacks something. Never the user's fault.
};

/// An error fails a run; a warning does not.
enum class Severity { Error, Warning };

/// One side of a race.
struct Party {
    Phrase thread;
    std::uint32_t warp = 0;  ///< In its block.
    bool reads = false;      ///< An atomic both reads and writes.
    bool writes = false;
    int line = 0;
};

/// Two accesses to one byte that nothing orders, for a picture of them.
struct Conflict {
    Phrase memory{};
    std::uint64_t offset = 0;
    std::vector<Party> parties{};  ///< Of a race: its two threads, as they ran here.
    /// Of a missing order between streams: two entries of the stream log, the earlier first. There
    /// is one if the other side is the host.
    std::vector<std::uint32_t> operations{};
    std::uint32_t logged = 0;  ///< How long the stream log was by then. The reader sets it.
};

/// One fault, however often it occurred.
struct Finding {
    FindingKind kind = FindingKind::Api;
    Severity severity = Severity::Error;
    Phrase message;                   ///< What happened, in one sentence.
    std::vector<Location> locations;  ///< The faulty line first, then the lines that explain it.
    Phrase advice{};                  ///< Why it is a fault, and what to try.
    std::uint64_t count = 1;          ///< How often it occurred.
    Conflict conflict{};              ///< Of its first occurrence, if it is a race of either kind.
};

/// The kind's name in reports, such as "out-of-bounds".
std::string_view name_of(FindingKind kind);

/// "error" or "warning".
std::string_view name_of(Severity severity);

/// True for the kinds of which unoptimised code is a fair witness. It runs longer, and its polls
/// and flags cannot be told from data.
inline bool holds_without_optimiser(FindingKind kind) {
    using enum FindingKind;
    return kind == OutOfBounds || kind == Misaligned || kind == BadPointer ||
           kind == UseAfterFree || kind == Uninitialised;
}

/// Equal for the repeats of one fault: the same kind, severity and lines. Where no line is known,
/// the message stands in for them.
std::string identity_of(const Finding& finding);

}  // namespace warpschool::trace

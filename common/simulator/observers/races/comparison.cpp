#include "simulator/observers/races/comparison.hpp"

#include <algorithm>

#include "simulator/observers/races/mirrored_lanes.hpp"

namespace warpschool::observers {
namespace {

std::size_t distance_between(const Note& old, const Note& note) {
    const unsigned byte = std::countr_zero(old.bytes & note.bytes);
    return static_cast<std::size_t>(width_between(old.thread_at(byte), note.thread_at(byte)));
}

// An atomic whose result is used may be a poll or a lock, which a volatile store rightly answers.
bool wipes_out(const machine::MemoryOperation& store, const machine::MemoryOperation& atomic) {
    return store.kind == machine::AccessKind::Store &&
           store.strength == machine::Strength::Volatile &&
           atomic.kind == machine::AccessKind::Atomic && !atomic.result_is_used;
}

}  // namespace

bool is_in_library(const machine::Code& code, const machine::MemoryOperation& operation) {
    const machine::Site& site = code.sites[code.details[operation.instruction].site];
    // Code with no line numbers may be anyone's.
    return site.in_library && site.location.line != 0;
}

void Comparison::add(History& history, Note note) const {
    if (access.operation->kind != machine::AccessKind::Store) {
        add_reader(history, note);
    } else if (has_race(history, note)) {
        add_racing_store(history, note);
    } else {
        add_store(history, note);
    }
}

void Comparison::recheck(const Note& read, const Note& write) const {
    if (log.has_error() || conflict(read, write) != Hazard::Unordered) return;
    const std::uint32_t unordered = gaps_between(read, write).unordered;
    if (unordered != 0) report(read, write, unordered, Hazard::Unordered);
}

Comparison::Gaps Comparison::gaps_between(const Note& old, const Note& note) const {
    const std::uint32_t common = old.bytes & note.bytes;
    const bool is_same_block = old.block == note.block;
    if (is_same_block && (old.at < order.last_barrier() ||
                          (old.thread_base == note.thread_base && old.shift == note.shift)))
        return {};
    if (!is_same_block && flags.empty()) return {common};

    Gaps gaps;
    for (std::uint32_t rest = common; rest != 0;) {
        const unsigned byte = std::countr_zero(rest);
        const std::uint32_t element = rest & old.element_at(byte) & note.element_at(byte);
        const Hazard gap = gap_between(old, old.thread_at(byte), note.thread_at(byte));
        if (gap == Hazard::Unordered) {
            gaps.unordered |= element;
        } else if (gap != Hazard::None) {
            gaps.flawed |= element;
            gaps.flaw = std::max(gaps.flaw, gap);
        }
        rest &= ~element;
    }
    return gaps;
}

inline Hazard Comparison::gap_between(const Note& old, ThreadId earlier, ThreadId later) const {
    using machine::Purpose;
    const machine::MemoryOperation& first = operation_of(old);
    const bool is_read = first.kind == machine::AccessKind::Load;
    Hazard by_barriers = Hazard::Unordered;
    if (earlier.block == later.block &&
        order.orders(earlier.thread, old.at, is_read, later.thread)) {
        if (is_read || first.purpose != Purpose::Fragment ||
            access.operation->purpose == Purpose::Fragment || earlier.thread == later.thread ||
            !order.has_only_assembled(earlier.thread, old.at))
            return Hazard::None;
        by_barriers = Hazard::Fragment;
    }
    if (flags.empty()) return by_barriers;
    const Hazard by_flags = flags.judge(earlier, old.at, later, order);
    // A volatile access passes the cache by. NVIDIA's own examples count on that.
    if (by_flags == Hazard::FlagNotAcquired &&
        access.operation->declared != machine::Strength::Plain)
        return Hazard::None;
    return by_barriers == Hazard::Fragment ? std::min(by_barriers, by_flags) : by_flags;
}

Hazard Comparison::conflict(const Note& old, const Note& note) const {
    using machine::Strength;
    const machine::MemoryOperation& first = operation_of(old);
    const machine::MemoryOperation& second = *access.operation;
    if (first.kind == machine::AccessKind::Load && second.kind == machine::AccessKind::Load)
        return Hazard::None;
    if (first.strength == Strength::Plain || second.strength == Strength::Plain)
        return Hazard::Unordered;
    if (first.strength == Strength::Volatile && second.strength == Strength::Volatile)
        return Hazard::Unordered;
    if (old.block != note.block &&
        (first.scope == machine::Scope::Block || second.scope == machine::Scope::Block))
        return Hazard::NarrowAtomic;
    if (first.purpose == machine::Purpose::Peek || second.purpose == machine::Purpose::Peek)
        return Hazard::Peek;
    return wipes_out(first, second) || wipes_out(second, first) ? Hazard::VolatileStore
                                                                : Hazard::None;
}

bool Comparison::has_race(History& history, const Note& note) const {
    const std::span<Note> notes = history.notes();
    return std::any_of(notes.begin(), notes.end(), [&](const Note& old) {
        if ((old.bytes & note.bytes) == 0 || conflict(old, note) == Hazard::None) return false;
        const Gaps gaps = gaps_between(old, note);
        return (gaps.unordered | gaps.flawed) != 0;
    });
}

// Lane by lane, as each has its own value: storing what another thread has just stored is harmless.
void Comparison::add_racing_store(History& history, const Note& note) const {
    for (std::uint32_t rest = note.bytes; rest != 0;) {
        const unsigned byte = std::countr_zero(rest);
        Note one = note;
        one.bytes = rest & note.element_at(byte);
        rest &= ~one.bytes;
        const std::span<Note> notes = history.notes();
        const bool follows_store = std::any_of(notes.begin(), notes.end(), [&](const Note& old) {
            return (old.bytes & one.bytes) != 0 &&
                   operation_of(old).kind == machine::AccessKind::Store &&
                   (old.is_repeat != 0 || gaps_between(old, one).unordered != 0);
        });
        one.is_repeat = follows_store && access.stores_same_value(note.thread_at(byte).thread %
                                                                  machine::kWarpSize)
                            ? 1
                            : 0;
        for (const Note& old : notes) {
            if ((old.bytes & one.bytes) != 0)
                report_gaps(old, one, conflict(old, one), gaps_between(old, one));
        }
        add_store(history, one);
    }
}

void Comparison::add_store(History& history, const Note& note) const {
    history.update(note, pool, [&](std::span<Note> notes) {
        for (Note& old : notes) old.bytes &= ~note.bytes;
    });
}

void Comparison::add_reader(History& history, const Note& note) const {
    const machine::MemoryOperation& operation = *access.operation;
    const auto is_peer = [&](const Note& old) {
        return operation_of(old).kind == operation.kind &&
               operation_of(old).strength == operation.strength;
    };
    history.update(note, pool, [&](std::span<Note> notes) {
        std::array<std::uint32_t, 3> covered{};  // The bytes that keep a peer, by its distance.
        for (Note& old : notes) {
            if ((old.bytes & note.bytes) == 0) continue;
            const Hazard hazard = conflict(old, note);
            const bool follows_write = operation_of(old).kind != machine::AccessKind::Load;
            if (operation.is_incoherent && follows_write) {
                report(old, note, old.bytes & note.bytes, Hazard::StaleRead);
                continue;
            }
            // Whoever reads a counter or flag has seen every write to it so far, fence or no fence.
            if (is_mild(hazard) && operation.observes() && follows_write) {
                if (hazard != Hazard::None) report_gaps(old, note, hazard, gaps_between(old, note));
                old.bytes &= ~note.bytes;
                continue;
            }
            if (hazard == Hazard::None && !is_peer(old)) continue;
            const Gaps gaps = gaps_between(old, note);
            const std::uint32_t unordered = gaps.unordered;
            report_gaps(old, note, hazard, gaps);
            if (!is_peer(old)) continue;
            std::uint32_t& at_distance = covered[distance_between(old, note)];
            old.bytes &= ~note.bytes | (unordered & ~at_distance);
            at_distance |= unordered;
        }
        const std::array<std::uint32_t, 3> farther{covered[1] | covered[2], covered[2], 0};
        if (((covered[0] & farther[0]) | (covered[1] & farther[1])) == 0) return;
        for (Note& old : notes) {
            if ((old.bytes & note.bytes) != 0 && is_peer(old))
                old.bytes &= ~farther[distance_between(old, note)];
        }
    });
}

inline void Comparison::report_gaps(const Note& old, const Note& note, Hazard conflict,
                                    const Gaps& gaps) const {
    if (conflict == Hazard::None) return;
    if (gaps.unordered != 0) report(old, note, gaps.unordered, conflict);
    if (gaps.flawed != 0 && conflict == Hazard::Unordered)
        report(old, note, gaps.flawed, gaps.flaw);
}

void Comparison::report(const Note& old, const Note& note, std::uint32_t bytes,
                        Hazard hazard) const {
    const unsigned byte = std::countr_zero(bytes);
    const unsigned elements =
        std::max(1U, static_cast<unsigned>(std::popcount(bytes)) >> note.shift);
    Race race{{&operation_of(old), old.thread_at(byte)},
              {access.operation, note.thread_at(byte)},
              access.region,
              sector_address + byte - access.region->address,
              hazard};
    log.note_suspicion();
    if (hazard == Hazard::Unordered) race.hazard = refine(race, old, note);
    if (!is_excused(race)) log.report(race, elements, order);
}

Hazard Comparison::refine(const Race& race, const Note& old, const Note& note) const {
    const machine::MemoryOperation& first = *race.first.operation;
    const machine::MemoryOperation& second = *race.second.operation;
    // A store of another value does harm, even after stores that agreed with each other.
    if (note.is_repeat != 0 || (old.is_repeat != 0 && second.kind == machine::AccessKind::Load))
        return Hazard::SameValue;
    const bool is_copy = first.route == machine::Route::AsyncCopy;
    if (is_copy != (second.route == machine::Route::AsyncCopy)) {
        return (is_copy ? first : second).kind == machine::AccessKind::Load ? Hazard::CopySource
                                                                            : Hazard::CopyTarget;
    }
    if (first.strength == machine::Strength::Signal || second.strength == machine::Strength::Signal)
        return Hazard::Unordered;
    // After a fence each volatile store looks like a flag, but these lanes only lack a barrier.
    if (race.width() == Width::Lanes && first.strength == machine::Strength::Volatile &&
        second.strength == machine::Strength::Volatile)
        return Hazard::Unordered;
    const Hazard cause = flags.explain(race.first.thread, old.at, race.second.thread, order);
    // With no fence at all nothing was released, and the only clue is that a flag was read.
    const bool may_lack_fence =
        race.width() == Width::Blocks && order.has_read_flag() && first.kind != second.kind;
    return cause == Hazard::Unordered && may_lack_fence ? Hazard::Unfenced : cause;
}

bool Comparison::is_excused(const Race& race) const {
    const machine::MemoryOperation& first = *race.first.operation;
    const machine::MemoryOperation& second = *race.second.operation;
    // Thrust's kernels that work in place rely on more than PTX promises.
    if (is_in_library(code, first) && is_in_library(code, second)) return true;
    if (has_mirrored_lanes(code) && comes_of_mirroring(code, race)) return true;
    if (!is_mild(race.hazard)) return false;
    // Libraries bend the rules on purpose, and the user cannot change them.
    const bool first_bends =
        (race.hazard == Hazard::Peek && first.purpose == machine::Purpose::Peek) ||
        (race.hazard == Hazard::VolatileStore && wipes_out(first, second));
    return code.details[(first_bends ? first : second).instruction].is_library_code;
}

}  // namespace warpschool::observers

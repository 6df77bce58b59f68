#include "simulator/trace/finding.hpp"

namespace warpschool::trace {

Location noted(Location location, Phrase note) {
    location.note = std::move(note);
    return location;
}

std::string_view name_of(FindingKind kind) {
    switch (kind) {
        case FindingKind::OutOfBounds: return "out-of-bounds";
        case FindingKind::Misaligned: return "misaligned";
        case FindingKind::BadPointer: return "bad-pointer";
        case FindingKind::UseAfterFree: return "use-after-free";
        case FindingKind::Uninitialised: return "uninitialised";
        case FindingKind::Race: return "race";
        case FindingKind::Barrier: return "barrier";
        case FindingKind::WarpMask: return "warp-mask";
        case FindingKind::Launch: return "launch";
        case FindingKind::Api: return "api";
        case FindingKind::StreamOrder: return "stream-order";
        case FindingKind::Leak: return "leak";
        case FindingKind::Hang: return "hang";
        case FindingKind::Unsupported: return "unsupported";
    }
    return "unknown";
}

std::string_view name_of(Severity severity) {
    return severity == Severity::Error ? "error" : "warning";
}

std::string identity_of(const Finding& finding) {
    std::string identity(name_of(finding.kind));
    identity += name_of(finding.severity);
    bool has_line = false;
    for (const Location& location : finding.locations) {
        identity += '\0' + location.file + '\0' + std::to_string(location.line);
        has_line = has_line || location.line != 0;
    }
    if (has_line) return identity;
    for (const Term& term : finding.message.terms)
        identity += '\0' + term.text + '\0' + std::to_string(term.number);
    return identity;
}

}  // namespace warpschool::trace

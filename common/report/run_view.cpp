#include "report/run_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "report/finding_view.hpp"
#include "report/hotspots.hpp"
#include "report/pictures/findings.hpp"
#include "report/pictures/lanes.hpp"
#include "report/pictures/streams.hpp"
#include "report/text_pictures.hpp"
#include "simulator/trace/lines.hpp"
#include "support/text.hpp"

namespace warpschool::report {
namespace {

using support::count_of;

constexpr std::size_t kMostKernels = 6;
constexpr std::size_t kMostFindings = 20;

/// All the launches of one kernel.
struct KernelSummary {
    const LaunchReport* largest = nullptr;  ///< The launch with the most instructions.
    std::size_t launches = 0;
    bool shapes_differ = false;
    std::set<std::uint32_t> devices;  ///< Empty if the whole run kept to the first.
    trace::Counters counters;
    std::vector<trace::LineCounters> lines;
    std::vector<trace::WarpTimeline> timelines;

    void add(const LaunchReport& report) {
        const trace::Launch& launch = report.launch;
        if (largest != nullptr) {
            shapes_differ |=
                launch.grid != largest->launch.grid || launch.block != largest->launch.block;
        }
        if (largest == nullptr ||
            launch.counters.warp_instructions > largest->launch.counters.warp_instructions) {
            largest = &report;
        }
        ++launches;
        counters += launch.counters;
        trace::add_lines(lines, launch.lines);
        add_timeline(timelines, launch.timeline);
    }
};

/// In the order of their first launches.
std::vector<KernelSummary> group_by_kernel(const std::vector<LaunchReport>& launches) {
    std::vector<KernelSummary> kernels;
    std::map<std::string, std::size_t> positions;
    const bool names_devices = std::ranges::any_of(
        launches, [](const LaunchReport& report) { return report.launch.device != 0; });
    for (const LaunchReport& report : launches) {
        const auto [entry, is_new] = positions.try_emplace(report.launch.kernel, kernels.size());
        if (is_new) kernels.emplace_back();
        kernels[entry->second].add(report);
        if (names_devices) kernels[entry->second].devices.insert(report.launch.device);
    }
    return kernels;
}

/// A name that fits. A library's kernel loses its template arguments first, and then its start.
std::string short_kernel_name(const std::string& demangled, int width) {
    std::string name = harmless(demangled.starts_with("void ") ? demangled.substr(5) : demangled);
    if (width_of(name) <= width) return name;
    name = support::replace_all(name, "(anonymous namespace)::", "");
    const std::size_t end = name.find_first_of("<(");
    if (end != std::string::npos)
        name = name.substr(0, end) + (name[end] == '<' ? "<...>" : "(...)");
    while (width_of(name) > width && name.find("::") != std::string::npos)
        name.erase(0, name.find("::") + 2);
    return clip(name, width);
}

std::string shape_of(const std::array<std::uint32_t, 3>& size) {
    if (size[2] != 1) return fmt::format("{}x{}x{}", size[0], size[1], size[2]);
    return size[1] != 1 ? fmt::format("{}x{}", size[0], size[1]) : std::to_string(size[0]);
}

/// " on devices 0 and 1".
std::string describe_devices(const std::set<std::uint32_t>& devices) {
    std::string text;
    for (const std::uint32_t device : devices) {
        if (text.empty()) {
            text = devices.size() == 1 ? " on device " : " on devices ";
        } else {
            text += device == *devices.rbegin() ? " and " : ", ";
        }
        text += std::to_string(device);
    }
    return text;
}

std::string describe_resources(const LaunchReport& report) {
    const trace::Resources& resources = report.launch.resources;
    std::vector<std::string> parts;
    if (resources.registers > 0) parts.push_back(count_of(resources.registers, "register"));
    parts.push_back(report.spill_store_bytes + report.spill_load_bytes == 0
                        ? "no spills"
                        : fmt::format("spills of {} stored and {} loaded",
                                      count_of(report.spill_store_bytes, "byte"),
                                      support::with_commas(report.spill_load_bytes)));
    if (resources.shared_bytes > 0)
        parts.push_back(count_of(resources.shared_bytes, "byte") + " shared");
    parts.push_back(fmt::format("occupancy {:.0f}%", 100 * resources.occupancy));
    return support::join(parts, ", ");
}

std::string describe_traffic(const trace::Counters& c) {
    std::vector<std::string> parts;
    if (const std::uint64_t requests = c.global_load_requests + c.global_store_requests;
        requests > 0) {
        parts.push_back(
            fmt::format("{} of {}", count_of(requests, "global request"),
                        count_of(c.global_load_sectors + c.global_store_sectors, "sector")));
    }
    if (const std::uint64_t requests = c.shared_load_requests + c.shared_store_requests;
        requests > 0) {
        parts.push_back(
            fmt::format("{} with {}", count_of(requests, "shared request"),
                        count_of(c.shared_load_bank_conflicts + c.shared_store_bank_conflicts,
                                 "bank conflict")));
    }
    if (const std::uint64_t atomics = c.global_atomic_lanes + c.shared_atomic_lanes; atomics > 0) {
        parts.push_back(count_of(atomics, "atomic"));
    }
    return support::join(parts, ", ");
}

/// @param may_draw Cleared by drawing a picture, as a summary has room for only one.
std::string render_kernel(const KernelSummary& kernel, bool& may_draw, const Style& style) {
    const trace::Launch& launch = kernel.largest->launch;
    const std::vector<std::string> facts{
        fmt::format("{}{}, {}grid {}, block {}", count_of(kernel.launches, "launch", "launches"),
                    describe_devices(kernel.devices),
                    kernel.shapes_differ ? "the largest with " : "", shape_of(launch.grid),
                    shape_of(launch.block)),
        describe_resources(*kernel.largest),
        fmt::format("{}, {:.1f} of 32 lanes active",
                    count_of(kernel.counters.warp_instructions, "warp instruction"),
                    kernel.counters.active_lanes_per_instruction()),
        describe_traffic(kernel.counters)};
    std::string text =
        style.paint(Tone::Strong, short_kernel_name(launch.kernel, style.width)) + "\n";
    for (const std::string& fact : facts) text += wrap(fact, style.width, "  ", "    ");

    for (Hotspot& hotspot : find_hotspots(kernel.lines)) {
        const std::string place = name_location(hotspot.location);
        text += wrap(
            (place.empty() ? "" : style.paint(Tone::Warning, place + ":") + " ") + hotspot.message,
            style.width, "  ", "    ");
        text += quote_location(hotspot.location, style);
        if (hotspot.picture && std::exchange(may_draw, false)) {
            hotspot.picture->timeline = timeline_for(hotspot.location, kernel.timelines);
            text += render_picture(*hotspot.picture, kernel.lines, style);
        }
    }
    return text;
}

std::string render_launches(const RunReport& report, bool may_draw, const Style& style) {
    std::vector<KernelSummary> kernels = group_by_kernel(report.launches);
    const std::size_t count = kernels.size();
    if (count > kMostKernels) {
        std::stable_sort(kernels.begin(), kernels.end(), [](const auto& left, const auto& right) {
            return left.counters.warp_instructions > right.counters.warp_instructions;
        });
        kernels.resize(kMostKernels);
    }
    std::string text;
    for (const KernelSummary& kernel : kernels)
        text += render_kernel(kernel, may_draw, style) + "\n";
    if (count > kMostKernels) {
        text += fmt::format("And {}, which --report lists.\n\n",
                            count_of(count - kMostKernels, "smaller kernel"));
    }
    return text;
}

/// A program that uses streams wants its work to overlap.
std::string render_overlap(const RunReport& report, const Style& style) {
    const bool is_drawn =
        report.streams && report.findings.empty() && uses_streams(report.streams->streams);
    return is_drawn ? render_picture(*report.streams, {}, style) + "\n" : "";
}

/// Warnings come first, so that errors are the last thing on the screen.
std::string render_run_findings(const RunReport& report, const Style& style) {
    std::vector<trace::Finding> findings = report.findings;
    const auto is_error = [](const trace::Finding& each) {
        return each.severity == trace::Severity::Error;
    };
    std::stable_partition(findings.begin(), findings.end(), is_error);
    const std::size_t count = findings.size();
    findings.resize(std::min(count, kMostFindings));
    std::rotate(findings.begin(), std::find_if_not(findings.begin(), findings.end(), is_error),
                findings.end());

    std::string text;
    const Picture* picture = report.pictures.empty() ? nullptr : report.pictures.data();
    for (const trace::Finding& finding : findings) {
        text += render_finding(finding, style);
        if (picture != nullptr && explains(*picture, finding))
            text += "\n" + render_picture(*std::exchange(picture, nullptr), {}, style);
        text += "\n";
    }
    if (count > kMostFindings) {
        text += fmt::format("And {}, which --report lists.\n\n",
                            count_of(count - kMostFindings, "more finding"));
    }
    return text;
}

/// ": 1 error, 2 warnings". It claims "no errors" only where no launch or copy can have failed: a
/// warning may be of one that did, and failed calls are judged when the program ends.
std::string tally_findings(const RunReport& report, const Style& style) {
    const auto errors = static_cast<std::size_t>(
        std::ranges::count(report.findings, trace::Severity::Error, &trace::Finding::severity));
    const std::size_t warnings = report.findings.size() - errors;
    const bool only_leaks = std::ranges::all_of(report.findings, [](const trace::Finding& each) {
        return each.kind == trace::FindingKind::Leak;
    });
    std::vector<std::string> parts;
    if (errors > 0) {
        parts.push_back(style.paint(Tone::Bad, count_of(errors, "error")));
    } else if (only_leaks && !report.interrupted) {
        parts.push_back(style.paint(Tone::Good, "no errors"));
    }
    if (warnings > 0) parts.push_back(style.paint(Tone::Warning, count_of(warnings, "warning")));
    return parts.empty() ? "" : ": " + support::join(parts, ", ");
}

}  // namespace

std::string render_kernels(const RunReport& report, const Style& style) {
    return render_launches(report, false, style);
}

std::string render_ending(const RunReport& report, const Style& style) {
    if (!report.compiled) return style.paint(Tone::Bad, "It did not compile.") + "\n";
    std::string text;
    if (!report.failure.empty())
        text = style.paint(Tone::Bad, "The program " + report.failure + ".") + " ";
    if (!report.simulated) {
        return wrap(text + "It ran on the " + harmless(report.device) +
                        ", where nothing is counted or checked.",
                    style.width);
    }
    text += fmt::format(
        "{}{} on the simulator{}{}{}.", count_of(report.launches.size(), "launch", "launches"),
        report.library_calls == 0 ? "" : " and " + count_of(report.library_calls, "library call"),
        report.device.empty() ? "" : " (" + harmless(report.device) + ")",
        report.interrupted ? " so far" : "", tally_findings(report, style));
    if (report.interrupted) text += "\nLeaks and failed calls are judged only when a program ends.";
    if (report.used_event_times)
        text += "\nEvent times here are the host's time to simulate, not GPU speed.";
    return wrap(text, style.width);
}

std::string render_run(const RunReport& report, const Style& style) {
    return render_launches(report, report.findings.empty(), style) + render_overlap(report, style) +
           render_run_findings(report, style) + render_ending(report, style);
}

}  // namespace warpschool::report

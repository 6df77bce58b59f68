#include "simulator/host/source_lines.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <unwind.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "simulator/trace/source_names.hpp"

namespace warpschool::host {
namespace {

/// A file of the process, and the loaded part of it that holds some address.
struct LoadedObject {
    std::string path;
    std::uintptr_t bias = 0;
    std::uintptr_t start = 0;
    std::uintptr_t bytes = 0;
};

/// One of our libraries. A list that only grows is safe for a signal handler to read.
struct StandIn {
    LoadedObject code;
    const StandIn* next;
};
std::atomic<const StandIn*> stand_ins = nullptr;

const char* program_path() {
    constexpr const char* kOwnFile = "/proc/self/exe";
    // A sandbox may have no /proc.
    return access(kOwnFile, R_OK) == 0 ? kOwnFile
                                       : reinterpret_cast<const char*>(getauxval(AT_EXECFN));
}

LoadedObject object_at(std::uintptr_t address) {
    LoadedObject object{.path = {}, .start = address};
    const auto visit = [](dl_phdr_info* info, std::size_t, void* data) {
        auto& found = *static_cast<LoadedObject*>(data);
        for (int i = 0; i < info->dlpi_phnum; ++i) {
            const auto& segment = info->dlpi_phdr[i];
            const std::uintptr_t start = info->dlpi_addr + segment.p_vaddr;
            if (segment.p_type != PT_LOAD || found.start - start >= segment.p_memsz) continue;
            found = {*info->dlpi_name == '\0' ? program_path() : info->dlpi_name, info->dlpi_addr,
                     start, segment.p_memsz};
            return 1;
        }
        return 0;
    };
    dl_iterate_phdr(visit, &object);
    return object;
}

std::optional<trace::Location> if_users(const char* file, int line) {
    if (file == nullptr || line <= 0 || trace::is_library_source(file)) return std::nullopt;
    return trace::Location{file, line};
}

/// Where the function of an inlined scope was called, if that is in the user's code.
std::optional<trace::Location> inlined_call(Dwarf_Die& unit, Dwarf_Die& scope) {
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    Dwarf_Files* files = nullptr;
    if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine ||
        dwarf_formudata(dwarf_attr(&scope, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(&scope, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(&unit, &files, nullptr) != 0) {
        return std::nullopt;
    }
    return if_users(dwarf_filesrc(files, file, nullptr, nullptr), static_cast<int>(line));
}

/// The innermost call in the user's code that was inlined at the address, under `parent`.
std::optional<trace::Location> innermost_inlined_call(Dwarf_Die& unit, Dwarf_Die& parent,
                                                      Dwarf_Addr address) {
    Dwarf_Die child;
    for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
        const bool holds_address = dwarf_haspc(&child, address) > 0;
        // The code of a lambda or a local class is described inside a function that lies elsewhere.
        if (!holds_address && dwarf_tag(&child) == DW_TAG_inlined_subroutine) continue;
        if (auto inner = innermost_inlined_call(unit, child, address)) return inner;
        if (holds_address) return inlined_call(unit, child);
    }
    return std::nullopt;
}

bool find_unit(Dwarf* dwarf, Dwarf_Addr address, Dwarf_Die& unit) {
    if (dwarf_addrdie(dwarf, address, &unit) != nullptr) return true;
    // Some compilers write no index of addresses.
    for (Dwarf_CU* at = nullptr;
         dwarf_get_units(dwarf, at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
        if (dwarf_haspc(&unit, address) > 0) return true;
    }
    return false;
}

/// Reads only the files themselves. Separate debug files belong to libraries, not to the user.
class LineTables {
public:
    std::optional<trace::Location> at(std::uintptr_t address) {
        const std::lock_guard lock(mutex_);
        const auto [entry, is_new] = lines_.try_emplace(address);
        if (is_new) entry->second = look_up(address);
        return entry->second;
    }

    void clear() {
        const std::lock_guard lock(mutex_);
        for (const auto& [path, dwarf] : files_) dwarf_end(dwarf);
        files_.clear();
        lines_.clear();
    }

private:
    Dwarf* open_file(const std::string& path) {
        const auto [entry, is_new] = files_.try_emplace(path, nullptr);
        const int descriptor = is_new ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
        if (descriptor >= 0) {
            entry->second = dwarf_begin(descriptor, DWARF_C_READ);
            close(descriptor);  // The file stays mapped.
        }
        return entry->second;
    }

    std::optional<trace::Location> look_up(std::uintptr_t address) {
        const LoadedObject object = object_at(address);
        Dwarf* dwarf = open_file(object.path);
        const Dwarf_Addr offset = address - object.bias;
        Dwarf_Die unit;
        if (dwarf == nullptr || !find_unit(dwarf, offset, unit)) return std::nullopt;
        Dwarf_Line* row = dwarf_getsrc_die(&unit, offset);
        int line = 0;
        if (row == nullptr || dwarf_lineno(row, &line) != 0) return std::nullopt;
        if (auto own = if_users(dwarf_linesrc(row, nullptr, nullptr), line)) return own;
        return innermost_inlined_call(unit, unit, offset);
    }

    std::recursive_mutex mutex_;  ///< A signal handler may need it again.
    std::map<std::string, Dwarf*> files_;
    std::unordered_map<std::uintptr_t, std::optional<trace::Location>> lines_;
};

LineTables& line_tables() {
    static auto* const tables = new LineTables;
    return *tables;
}

/// Calls `visit(address, is_return)` for each frame outside the simulator, until it returns false.
template <class Visit>
void walk_stack(Visit visit) {
    const auto step = [](_Unwind_Context* context, void* data) {
        int is_exact = 0;
        const std::uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
        const bool goes_on = address != 0 && (is_simulator_code(address) ||
                                              (*static_cast<Visit*>(data))(address, is_exact == 0));
        return goes_on ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(step, &visit);
}

}  // namespace

trace::Location user_line() {
    trace::Location found;
    walk_stack([&](std::uintptr_t address, bool is_return) {
        // A return address may belong to the next line already.
        auto line = line_tables().at(is_return ? address - 1 : address);
        if (line) found = std::move(*line);
        return !line;
    });
    return found;
}

bool is_called_by_user() {
    const std::vector<std::uintptr_t> addresses = return_addresses();
    return !addresses.empty() && line_tables().at(addresses.front() - 1).has_value();
}

std::vector<std::uintptr_t> return_addresses() {
    constexpr std::size_t kDepth = 8;
    std::vector<std::uintptr_t> addresses;
    walk_stack([&](std::uintptr_t address, bool) {
        addresses.push_back(address);
        return addresses.size() < kDepth;
    });
    return addresses;
}

bool is_simulator_code(std::uintptr_t address) {
    static const auto* const own =
        new LoadedObject(object_at(reinterpret_cast<std::uintptr_t>(&object_at)));
    for (const StandIn* library = stand_ins; library != nullptr; library = library->next) {
        if (address - library->code.start < library->code.bytes) return true;
    }
    return address - own->start < own->bytes;
}

void count_as_simulator(std::uintptr_t address) {
    stand_ins = new StandIn{object_at(address), stand_ins};
}

void forget_source_lines() { line_tables().clear(); }

}  // namespace warpschool::host

#include "toolchain/compilation.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/sandbox.hpp"
#include "toolchain/fingerprint.hpp"

namespace warpschool::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDiagnosticsFile = "diagnostics.txt";
constexpr int kMostAttempts = 10;

// A compiler spends a fifth of its time on page faults. A heap that grows by huge pages has half
// as many. A C library that lacks a setting ignores it.
constexpr const char* kHeapVariable = "GLIBC_TUNABLES";
constexpr const char* kHeapSettings =
    "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:glibc.malloc.mmap_threshold=33554432";

/// What a compiler may read besides the system's files; empty if it is not confined.
std::vector<std::string> bounds_of(const support::Runner& runner, const Compilation& compilation) {
    const auto& confinement = compilation.command.confinement;
    if (runner.sandbox() == nullptr || !confinement) return {};
    return {confinement->readable.begin(), confinement->readable.end()};
}

std::string key_of(const support::Runner& runner, const Compilation& compilation,
                   const Fingerprint& sources) {
    support::Hasher hasher;
    // A product that was built with a wider view may hold what a confined compile must not see.
    if (const support::Sandbox* sandbox = runner.sandbox();
        sandbox != nullptr && compilation.command.confinement) {
        hasher.add(sandbox->isolation == support::Isolation::None ? "limited" : "confined");
        for (const std::string& shown : sandbox->shown) hasher.add(shown);
    }
    hasher.add(compilation.identity).add(sources.content);
    for (const std::string& argument : compilation.command.arguments) hasher.add(argument);
    for (const auto& [name, value] : compilation.command.environment) {
        hasher.add(name).add(value.value_or(""));
    }
    for (const auto& [name, text] : compilation.files) hasher.add(name).add(text);
    return hasher.digest();
}

support::Outcome run_compiler(support::Runner& runner, const Compilation& compilation,
                              const fs::path& folder) {
    for (const auto& [name, text] : compilation.files) support::write_file(folder / name, text);
    for (const auto& [name, target] : compilation.links) fs::create_symlink(target, folder / name);
    support::Command command = compilation.command;
    command.directory = folder;
    command.environment["TMPDIR"] = ".";  // What a killed compiler leaves goes with the folder.
    if (support::environment_variable(kHeapVariable).empty()) {
        command.environment[kHeapVariable] = kHeapSettings;
    }
    command.merge_output = true;
    command.timeout = std::chrono::minutes(15);
    support::Outcome outcome = runner.run(command);
    if (outcome.ending == support::Ending::Signalled) {
        throw support::Fault(command.arguments[0] + " " + outcome.describe() + "\n" + outcome.out);
    }
    if (outcome.ending != support::Ending::Exited) {
        constexpr std::size_t kEnoughToSeeWhy = 16384;
        outcome.out =
            "The compiler " + outcome.describe() + ".\n" + outcome.out.substr(0, kEnoughToSeeWhy);
    }
    return outcome;
}

}  // namespace

Built compile(const Toolchain& tools, const Compilation& compilation) {
    const auto fingerprint = [&compilation, bounds = bounds_of(tools.runner(), compilation)] {
        return fingerprint_of(compilation.sources, compilation.include_folders, bounds);
    };
    for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
        const Fingerprint before = fingerprint();
        Built built;
        built.cached = true;
        bool saved_meanwhile = false;
        const auto make = [&](const fs::path& folder) {
            const support::Outcome outcome = run_compiler(tools.runner(), compilation, folder);
            built.cached = false;
            built.diagnostics = outcome.out;
            saved_meanwhile = fingerprint().stamps != before.stamps;
            if (!outcome.succeeded() || saved_meanwhile) return false;
            support::write_file(folder / kDiagnosticsFile, outcome.out);
            return true;
        };
        const auto entry =
            tools.cache().obtain(key_of(tools.runner(), compilation, before), make, tools.runner());
        if (saved_meanwhile) continue;
        if (entry) {
            built.succeeded = true;
            built.file = *entry / compilation.product;
            built.diagnostics = support::read_file(*entry / kDiagnosticsFile);
        }
        return built;
    }
    throw support::Fault("the files of a build keep changing while it runs.");
}

std::string cache_key_of(const Toolchain& tools, const Compilation& compilation) {
    return key_of(tools.runner(), compilation,
                  fingerprint_of(compilation.sources, compilation.include_folders,
                                 bounds_of(tools.runner(), compilation)));
}

std::vector<fs::path> absolute_paths(std::vector<fs::path> paths) {
    for (fs::path& path : paths) {
        // "link/.." is not the folder that holds the link, so the file system decides.
        const fs::path whole = fs::absolute(path);
        const fs::path tidy = whole.lexically_normal();
        std::error_code missing;
        path = fs::equivalent(whole, tidy, missing) ? tidy : whole;
    }
    return paths;
}

void prepend_to_path(support::Command& command, const char* variable, const std::string& folder) {
    const auto set = command.environment.find(variable);
    const std::string rest = set != command.environment.end()
                                 ? set->second.value_or("")
                                 : support::environment_variable(variable);
    command.environment[variable] = rest.empty() ? folder : folder + ":" + rest;
}

}  // namespace warpschool::toolchain

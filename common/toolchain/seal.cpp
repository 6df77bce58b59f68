#include "toolchain/seal.hpp"

#include <set>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace warpschool::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSealFile = "checksum";

std::string checksum_of(const fs::path& folder) {
    std::set<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (fs::is_regular_file(entry.symlink_status()) && entry.path().filename() != kSealFile)
            files.insert(entry.path());
    }
    support::Hasher hasher;
    for (const fs::path& file : files) {
        const bool runs =
            (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
        hasher.add(file.filename().native()).add(runs ? "program" : "data");
        if (!hasher.add_file(file)) support::throw_errno("cannot read " + file.string());
    }
    return hasher.digest();
}

}  // namespace

void seal(const fs::path& folder) {
    fs::remove(folder / kSealFile);  // A link of that name must not be followed.
    support::write_file(folder / kSealFile, checksum_of(folder));
}

bool is_intact(const fs::path& folder) {
    try {
        return support::read_file(folder / kSealFile) == checksum_of(folder);
    } catch (const std::runtime_error&) {
        return false;
    }
}

}  // namespace warpschool::toolchain

#include "classroom/handins/unpack/reader.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <set>

#include "classroom/text/reading.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace warpschool::classroom {
namespace {

constexpr std::size_t kLongestPath = 1024;

/// Ends the reading of one archive.
struct ArchiveRefused {
    std::string problem;
};

void refuse_if(const std::string& problem) {
    if (!problem.empty()) throw ArchiveRefused{problem};
}

/// Names the entry, and rejects it or calls it clutter if its path says so.
Entry entry_at(const std::string& raw_path, const std::string& encoding) {
    // Decoded first, since a GBK character may end in the byte of a backslash.
    const std::string path =
        support::replace_all(readable_name(raw_path.substr(0, kLongestPath), encoding), "\\", "/");
    std::vector<std::string> parts = support::split(path, '/');
    std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
    const bool escapes = (!parts.empty() && path[0] == '/') || path.find(":/") == 1 ||
                         std::find(parts.begin(), parts.end(), "..") != parts.end();
    if (escapes || raw_path.size() > kLongestPath) {
        return {.kind = Entry::Kind::Rejected,
                .path = path,
                .reason = escapes ? "its path leads out of the archive" : "its path is too long"};
    }
    const auto clutter = std::find_if(parts.begin(), parts.end(), is_clutter_name);
    if (clutter == parts.end()) return {.path = support::join(parts, "/")};
    return {.kind = Entry::Kind::Clutter, .path = support::join({parts.begin(), clutter + 1}, "/")};
}

std::string objection_to(archive_entry* header, const std::string& path) {
    if (archive_entry_filetype(header) == AE_IFLNK || archive_entry_hardlink(header) != nullptr)
        return "it is a link";
    if (archive_entry_filetype(header) != AE_IFREG) return "it is not a plain file";
    if (archive_entry_is_encrypted(header) != 0) return "it needs a password";
    return is_source_name(path) ? size_objection(archive_entry_size(header)) : "";
}

support::Descriptor new_file_called(const std::string& name) {
    support::Descriptor file(open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!file) support::throw_errno("cannot write an unpacked file");
    return file;
}

void append_to(const support::Descriptor& file, std::string_view bytes) {
    if (!support::write_all(file.get(), bytes))
        support::throw_errno("cannot write an unpacked file");
}

/// One archive, as it is read.
class ArchiveReader {
public:
    explicit ArchiveReader(const UnpackOrder& order)
        : order_(order), used_(order.used), file_(open(order.file.c_str(), O_RDONLY | O_CLOEXEC)) {
        if (!file_) support::throw_errno("cannot read " + order.file);
        for (const auto enable :
             {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
              archive_read_support_filter_xz, archive_read_support_filter_zstd,
              archive_read_support_format_zip, archive_read_support_format_tar,
              archive_read_support_format_7zip, archive_read_support_format_rar,
              archive_read_support_format_rar5, archive_read_support_format_raw}) {
            enable(archive_.get());
        }
    }

    void run() {
        std::string problem;
        try {
            read_entries();
        } catch (const ArchiveRefused& refusal) {
            problem = refusal.problem.substr(0, 2 * kLongestPath);
        }
        append_to(listing_, listing_text({.used = used_, .problem = problem}));
    }

private:
    static constexpr std::size_t kBlock = 65536;
    static constexpr std::uint64_t kTarBlock = 512;

    void read_entries() {
        if (archive_read_open_fd(archive_.get(), file_.get(), kBlock) != ARCHIVE_OK) give_up();
        std::set<std::string> clutter;
        for (archive_entry* header = next(); header != nullptr; header = next()) {
            Entry entry = entry_at(path_of(header), order_.encoding);
            const bool folder = archive_entry_filetype(header) == AE_IFDIR;
            if (entry.kind == Entry::Kind::File && folder) entry.kind = Entry::Kind::Folder;
            if (entry.kind == Entry::Kind::File) take(header, entry);
            // Only a zip can be stepped through without unpacking all of it.
            if (entry.stored.empty() && !is(ARCHIVE_FORMAT_ZIP))
                refuse_if(used_.count_bytes(kTarBlock + archive_entry_size(header), order_.limits));
            if (entry.kind == Entry::Kind::Clutter && !clutter.insert(entry.path).second) continue;
            refuse_if(used_.count_entry(order_.limits));
            if (!entry.path.empty()) append_to(listing_, listing_text({used_, std::move(entry)}));
        }
    }

    bool is(int format) const {
        return (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == format;
    }

    [[noreturn]] void give_up() const {
        const char* cause = archive_error_string(archive_.get());
        const std::string text =
            readable_name(cause == nullptr ? "no cause is given" : cause, order_.encoding);
        if (archive_errno(archive_.get()) == EIO)
            throw support::Fault("cannot read an archive: " + text);
        throw ArchiveRefused{fmt::format("it is damaged or locked ({})", support::trim(text))};
    }

    archive_entry* next() {
        archive_entry* header = nullptr;
        const int status = archive_read_next_header(archive_.get(), &header);
        if (status == ARCHIVE_EOF) return nullptr;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) give_up();
        return header;
    }

    std::string path_of(archive_entry* header) const {
        if (is(ARCHIVE_FORMAT_RAW)) {
            if (archive_filter_code(archive_.get(), 0) == ARCHIVE_FILTER_NONE)
                throw ArchiveRefused{"it is not an archive"};
            return order_.name.substr(0, order_.name.rfind('.'));
        }
        const char* path = archive_entry_pathname(header);
        return path == nullptr ? "(a name that cannot be read)" : path;
    }

    void take(archive_entry* header, Entry& entry) {
        entry.changed.time = archive_entry_mtime(header);
        entry.reason = objection_to(header, entry.path);
        if (entry.reason.empty() && is_worth_unpacking(entry.path)) store(entry);
        if (!entry.reason.empty()) entry.kind = Entry::Kind::Rejected;
    }

    /// The size that an archive states may be a lie, so the bytes are counted as they come.
    void store(Entry& entry) {
        entry.stored = std::to_string(serial_++);
        const support::Descriptor out = new_file_called(entry.stored);
        const bool source = is_source_name(entry.path);
        std::array<char, kBlock> block;
        for (std::uint64_t size = 0;;) {
            const la_ssize_t count = archive_read_data(archive_.get(), block.data(), block.size());
            if (count == 0) return;
            if (count < 0) give_up();
            refuse_if(used_.count_bytes(count, order_.limits));
            size += count;
            if (source) entry.reason = size_objection(size);
            if (!entry.reason.empty() && is(ARCHIVE_FORMAT_ZIP)) return;
            append_to(out, {block.data(), static_cast<std::size_t>(count)});
        }
    }

    const UnpackOrder& order_;
    Tally used_;
    std::uint64_t serial_ = 0;
    support::Utf8Locale locale_;  ///< libarchive gives names in the thread's character set.
    support::Descriptor file_;
    support::Descriptor listing_ = new_file_called(kListingFile);
    std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
};

}  // namespace

void unpack_here(const UnpackOrder& order) { ArchiveReader(order).run(); }

}  // namespace warpschool::classroom

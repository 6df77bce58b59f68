#include "classroom/reports/zip_writer.hpp"

#include <archive.h>
#include <archive_entry.h>

#include "support/error.hpp"
#include "support/unicode.hpp"

namespace warpschool::classroom {
namespace {

la_ssize_t write_to_stream(archive* /*zip*/, void* stream, const void* bytes, std::size_t count) {
    const auto size = static_cast<std::streamsize>(count);
    return static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes), size).flush()
               ? size
               : -1;
}

}  // namespace

ZipWriter::ZipWriter(std::ostream& out) : zip_(archive_write_new(), archive_write_free) {
    require(archive_write_set_format_zip(zip_.get()));
    require(archive_write_set_bytes_in_last_block(zip_.get(), 1));
    require(archive_write_open(zip_.get(), &out, nullptr, write_to_stream, nullptr));
}

void ZipWriter::require(std::ptrdiff_t result) const {
    if (result >= ARCHIVE_WARN) return;
    const char* const reason = archive_error_string(zip_.get());
    throw support::Fault(std::string("cannot make the zip. ") + (reason != nullptr ? reason : ""));
}

void ZipWriter::add(const std::string& path, const std::string& content, bool executable) {
    constexpr time_t kDate = 946'728'000;  // In 2000: in no time zone are the files of the future.
    const support::Utf8Locale locale;      // libarchive then marks the name as UTF-8.
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (executable ? 0755 : 0644));
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size()));
    archive_entry_set_mtime(entry.get(), kDate, 0);
    require(archive_write_header(zip_.get(), entry.get()));
    require(archive_write_data(zip_.get(), content.data(), content.size()));
}

void ZipWriter::finish() { require(archive_write_close(zip_.get())); }

}  // namespace warpschool::classroom

#include "support/replace_process.hpp"

#include <unistd.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/system_calls.hpp"
#include "support/text.hpp"

namespace warpschool::support {

std::vector<std::string> own_command_line() {
    const std::vector<std::string> words = split(read_file("/proc/self/cmdline"), '\0');
    return {words.begin() + 1, words.end() - 1};
}

void replace_process(const std::string& program) {
    std::vector<std::string> words = own_command_line();
    words.insert(words.begin(), program);
    execv(program.c_str(), exec_list(words).data());
    throw_errno("cannot start " + program);
}

}  // namespace warpschool::support

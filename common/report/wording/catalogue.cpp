#include "report/wording/catalogue.hpp"

#include <stdexcept>
#include <string>

namespace warpschool::report {

Catalogue catalogue_of(std::initializer_list<Section> sections) {
    Catalogue catalogue;
    for (const Section& section : sections) {
        for (const Entry& entry : section) {
            if (!catalogue.emplace(entry.id, entry.text).second)
                throw std::logic_error("two sentences have the id " + std::string(entry.id));
        }
    }
    return catalogue;
}

}  // namespace warpschool::report

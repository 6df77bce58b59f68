#include "simulator/libraries/cusparse/old_descriptor.hpp"

#include "simulator/libraries/core/objects.hpp"
#include "simulator/libraries/core/plain_call.hpp"

namespace warpschool::libraries::cusparse {
namespace {

template <auto Field, int Choices>
constexpr auto kSetProperty = [](const void* descriptor, auto value) {
    OldDescriptor& found = Objects<OldDescriptor>::at(descriptor);
    if (static_cast<unsigned>(value) >= Choices) reject(phrase("cusparse.no-choice", call_name()));
    found.*Field = value;
};

template <auto Field>
constexpr auto kGetProperty = [](const void* descriptor, auto* value) {
    give("result", value, Objects<OldDescriptor>::at(descriptor).*Field);
};

}  // namespace

cusparseIndexBase_t base_of_general(const void* descriptor, int status) {
    if (descriptor == nullptr)
        reject(status, phrase("library.null", call_name(), phrase("library.thing", "descrA")));
    const OldDescriptor& found = Objects<OldDescriptor>::at(descriptor);
    if (found.type == CUSPARSE_MATRIX_TYPE_GENERAL) return found.base;
    reject(status, phrase("cusparse.not-general", call_name()),
           phrase("cusparse.not-general.advice"));
}

}  // namespace warpschool::libraries::cusparse

using namespace warpschool::libraries;
using namespace warpschool::libraries::cusparse;

/// Exports the setter of a property, and its getter, which returns the value itself.
#define WARPSCHOOL_PROPERTY(name, field, choices)                                           \
    WARPSCHOOL_ROUTINE(cusparseSetMat##name, kSetProperty<&OldDescriptor::field, choices>); \
    WARPSCHOOL_PLAIN_EXPORT decltype(OldDescriptor::field) cusparseGetMat##name(            \
        cusparseMatDescr_t descriptor) {                                                    \
        decltype(OldDescriptor::field) value{};                                             \
        static constexpr char kName[] = "cusparseGetMat" #name;                             \
        call_device<kName, kGetProperty<&OldDescriptor::field>>(descriptor, &value);        \
        return value;                                                                       \
    }                                                                                       \
    static_assert(true)

WARPSCHOOL_ROUTINE(cusparseCreateMatDescr, create_object<OldDescriptor, cusparseMatDescr_t>);
WARPSCHOOL_ROUTINE(cusparseDestroyMatDescr, Objects<OldDescriptor>::destroy_if_any);
WARPSCHOOL_PROPERTY(Type, type, 4);
WARPSCHOOL_PROPERTY(IndexBase, base, 2);
WARPSCHOOL_PROPERTY(FillMode, fill, 2);
WARPSCHOOL_PROPERTY(DiagType, diagonal, 2);

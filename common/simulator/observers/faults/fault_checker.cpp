#include "simulator/observers/faults/fault_checker.hpp"

#include "simulator/observers/faults/reports.hpp"

namespace warpschool::observers {

void FaultChecker::on_fault(const machine::Fault& fault) {
    std::visit([&](const auto& what) { report_fault({findings_, fault}, what); }, fault.what);
}

}  // namespace warpschool::observers

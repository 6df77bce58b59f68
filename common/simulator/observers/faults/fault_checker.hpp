/// @file
/// Turns the machine's fault events into findings.
#pragma once

#include "simulator/machine/observer.hpp"
#include "simulator/observers/findings.hpp"

namespace warpschool::observers {

/// Gives each fault its kind, severity, lines and advice. `reports.hpp` has one function for each.
class FaultChecker : public machine::Observer {
public:
    explicit FaultChecker(Findings& findings) : findings_(findings) {}

    bool watches_memory() const override { return false; }
    void on_fault(const machine::Fault& fault) override;

private:
    Findings& findings_;
};

}  // namespace warpschool::observers

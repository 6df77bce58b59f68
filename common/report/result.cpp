#include "report/result.hpp"

namespace warpschool::report {

using support::ExitStatus;

std::string_view name_of(Status status) {
    switch (status) {
        case Status::Passed: return "passed";
        case Status::Failed: return "failed";
        case Status::NotMeasured: return "not-measured";
        case Status::Error: break;
    }
    return "error";
}

std::string_view name_of(Aspect aspect) {
    if (aspect == Aspect::Right) return "right";
    return aspect == Aspect::Safe ? "safe" : "lesson";
}

Status overall_status(const std::vector<CheckResult>& checks) {
    Status overall = Status::Passed;
    for (const CheckResult& check : checks) {
        if (check.status == Status::Error) return Status::Error;
        if (check.status == Status::Failed) overall = Status::Failed;
    }
    return overall;
}

ExitStatus exit_status_of(const CheckReport& report) {
    ExitStatus worst = ExitStatus::Passed;
    for (const ExerciseResult& exercise : report.exercises) {
        if (exercise.status == Status::Error) return ExitStatus::Fault;
        if (exercise.status == Status::Failed) worst = ExitStatus::Failed;
    }
    return worst;
}

ExitStatus exit_status_of(const RunReport& report) {
    if (report.lacked_memory) return ExitStatus::Fault;
    bool failed = !report.compiled || !report.failure.empty();
    for (const trace::Finding& finding : report.findings) {
        if (finding.severity != trace::Severity::Error) continue;
        if (finding.kind == trace::FindingKind::Unsupported) return ExitStatus::Fault;
        failed = true;
    }
    return failed ? ExitStatus::Failed : ExitStatus::Passed;
}

}  // namespace warpschool::report

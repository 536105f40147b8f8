//! JUnit XML, with a test case for each benchmark.

use bench_report::markup_safe;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::compare::{Comparison, Row, Status};

const SUITE: &str = "bench-runner";

/// Times are left out, as the host's say nothing.
pub fn junit(comparison: &Comparison) -> String {
    let mut suite = TestSuite::new(SUITE);
    suite.add_test_cases(comparison.results.iter().map(|row| test_case(row, &comparison.notes)));
    let mut report = Report::new(SUITE);
    report.add_test_suite(suite);
    report.to_string().expect("writing to a string cannot fail")
}

fn test_case(row: &Row, general_notes: &[String]) -> TestCase {
    let changes: Vec<_> = row.changes().map(|change| change.sentence()).collect();
    let message = [row.status.words().to_owned(), changes.join("; ")].join(": ");
    let message = markup_safe(message.trim_end_matches(": "));
    let cycles = row.after.map(|after| format!("{} cycles", after.cycles));
    let details: Vec<_> = general_notes
        .iter()
        .chain(&cycles)
        .chain(&row.notes)
        .chain(&row.profile_command)
        .cloned()
        .collect();
    let text = format!("{message}\n{}", markup_safe(&details.join("\n")));

    let mut case = TestCase::new(markup_safe(&row.name), TestCaseStatus::success());
    case.set_classname(SUITE);
    if let Some(checked) = row.output_checked {
        case.add_property(("output_checked", if checked { "true" } else { "false" }));
    }
    if row.failed {
        case.status = TestCaseStatus::non_success(match row.status {
            Status::Missing | Status::Error => NonSuccessKind::Error,
            _ => NonSuccessKind::Failure,
        });
        // GitLab shows only the element's text.
        case.status.set_message(message).set_description(text);
    } else {
        case.set_system_out(text);
    }
    case
}

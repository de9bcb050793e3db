//! Tests of how an audit sums up its commits.

use super::*;

#[test]
fn an_audit_exits_as_its_worst_commit_does() {
    let (driven, undriven) = (Some(Verdict::Driven), Some(Verdict::Undriven));
    assert_eq!(audit_exit_status([], false), 0);
    assert_eq!(audit_exit_status([driven, driven], false), 0);
    assert_eq!(audit_exit_status([undriven, driven], false), 1);
    assert_eq!(audit_exit_status([driven, None, undriven], false), 2);
}

#[test]
fn an_inconclusive_commit_fails_only_a_strict_audit() {
    let verdicts = [Some(Verdict::Driven), Some(Verdict::Inconclusive)];
    assert_eq!(audit_exit_status(verdicts, false), 0);
    assert_eq!(audit_exit_status(verdicts, true), 1);
}

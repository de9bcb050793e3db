//! Tests of how an audit sums up its commits.

use super::*;
use crate::settings::FailOn;

#[test]
fn an_audit_exits_as_its_worst_commit_does() {
    let (passes, fails) = (Some(&[][..]), Some(&[FailOn::Waiver][..]));
    assert_eq!(audit_exit_status([]), 0);
    assert_eq!(audit_exit_status([passes, passes]), 0);
    assert_eq!(audit_exit_status([fails, passes]), 1);
    assert_eq!(audit_exit_status([passes, None, fails]), 2);
}

//! Accounts for the examples that an edit took away with the definitions that hold them.

use std::sync::OnceLock;

use crate::observation::{Observation, Status, TestFilter, TestResult};
use crate::runner::TestRequest;
use crate::test_id::{TestId, TestKind};

/// Reports each such example as broken, as a test module would be that named the definition. The
/// first run, which is the baseline, says which examples are `known`.
pub fn report_lost(known: &OnceLock<Vec<TestId>>, request: &TestRequest, seen: &mut Observation) {
    let known = known.get_or_init(|| {
        let ids = seen.tests.iter().map(|test| &test.id);
        ids.filter(|id| id.kind() == TestKind::Doctest)
            .cloned()
            .collect()
    });
    for id in known {
        let is_asked_for = match request.filter {
            TestFilter::All => request.modules.contains(&id.file),
            TestFilter::Only(tests) => tests.contains(id),
        };
        if is_asked_for && seen.status(id).is_none() {
            let message = "the definition that holds this example is not there";
            seen.tests
                .push(TestResult::new(id.clone(), Status::Broken, message));
        }
    }
}

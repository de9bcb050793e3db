//! The lines of the doctor's answer.

use crate::receipt::{Detected, Diagnosis, Secrets};

#[derive(Default)]
pub struct Checklist {
    lines: Vec<Detected>,
}

impl Checklist {
    pub fn fact(&mut self, topic: &str, detail: impl ToString) {
        self.lines.push(Detected {
            topic: topic.to_owned(),
            detail: detail.to_string(),
            next_step: None,
        });
    }

    /// Adds something that is missing, and what to do about it.
    pub fn lack(&mut self, topic: &str, detail: impl ToString, next_step: impl ToString) {
        self.lines.push(Detected {
            topic: topic.to_owned(),
            detail: detail.to_string(),
            next_step: Some(next_step.to_string()),
        });
    }

    pub fn into_diagnosis(mut self, secrets: &Secrets) -> Diagnosis {
        for line in &mut self.lines {
            line.detail = secrets.mask_text(&line.detail);
        }
        Diagnosis {
            ok: self.lines.iter().all(|line| line.next_step.is_none()),
            findings: self.lines,
        }
    }
}

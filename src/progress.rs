//! Shows what is being done, on stderr: as bars on a terminal, and elsewhere as a line now and then.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

const SPINNER_TICK: Duration = Duration::from_millis(120);

/// One line of the display.
#[derive(Clone)]
pub struct Progress {
    screen: MultiProgress,
    all_lines: Arc<Mutex<Vec<Weak<ProgressLine>>>>,
    line: Arc<ProgressLine>,
}

struct ProgressLine {
    bar: ProgressBar,
    is_counting: Mutex<bool>,
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template)
        .expect("a fixed template")
        .progress_chars("=> ")
}

impl Progress {
    pub fn new(is_shown: bool) -> Self {
        let target = if is_shown {
            ProgressDrawTarget::stderr()
        } else {
            ProgressDrawTarget::hidden()
        };
        Self::new_line(MultiProgress::with_draw_target(target), Arc::default())
    }

    /// Adds another line, for a part of this work. It goes when the value is dropped.
    pub fn below(&self) -> Self {
        Self::new_line(self.screen.clone(), self.all_lines.clone())
    }

    /// Shows work whose length is not known.
    pub fn stage(&self, what: &str) {
        *self.line.is_counting.lock() = false;
        self.show("{spinner} {msg} ({elapsed})", what);
    }

    /// Adds steps to count, and shows the time left.
    pub fn expect(&self, steps: usize, what: &str) {
        let bar = &self.line.bar;
        if bar.length() == Some(0) {
            bar.reset_eta();
        }
        bar.inc_length(steps as u64);
        *self.line.is_counting.lock() = true;
        self.show(
            "{spinner} [{bar:24}] {pos}/{len} {msg}, about {eta} left",
            what,
        );
    }

    /// Counts one step as done.
    pub fn advance(&self) {
        self.line.bar.inc(1);
    }

    /// Takes the bars off the terminal while something else is printed.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.screen.suspend(print);
    }

    /// Does the work. Unless there are bars to see, `write` gets a line after each `period` of it.
    pub fn with_lines_every<T>(
        &self,
        period: Duration,
        write: impl Fn(&str) + Send,
        work: impl FnOnce() -> T,
    ) -> T {
        if !self.screen.is_hidden() {
            return work();
        }
        let started = Instant::now();
        std::thread::scope(|scope| {
            // Nothing is sent. The channel closes when the work ends, however it ends.
            let (_working, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                while ended.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                    let seconds = started.elapsed().as_secs();
                    write(&format!("witness: {seconds} s: {}", self.in_words()));
                }
            });
            work()
        })
    }

    fn in_words(&self) -> String {
        let all_lines = self.all_lines.lock();
        let lines = all_lines.iter().filter_map(Weak::upgrade);
        let parts: Vec<String> = lines.filter_map(|line| line.in_words()).collect();
        if parts.is_empty() {
            return "reading the change".to_owned();
        }
        parts.join("; ")
    }

    fn new_line(screen: MultiProgress, all_lines: Arc<Mutex<Vec<Weak<ProgressLine>>>>) -> Self {
        let blank = ProgressBar::new(0)
            .with_style(style(""))
            .with_finish(ProgressFinish::AndClear);
        let line = Arc::new(ProgressLine {
            bar: screen.add(blank),
            is_counting: Mutex::new(false),
        });
        all_lines.lock().push(Arc::downgrade(&line));
        Self {
            screen,
            all_lines,
            line,
        }
    }

    fn show(&self, template: &str, what: &str) {
        let bar = &self.line.bar;
        bar.set_style(style(template));
        bar.set_message(what.to_owned());
        if !self.screen.is_hidden() {
            bar.enable_steady_tick(SPINNER_TICK);
        }
    }
}

impl ProgressLine {
    fn in_words(&self) -> Option<String> {
        let what = self.bar.message();
        if *self.is_counting.lock() {
            Some(format!(
                "{} of {} {what} done",
                self.bar.position(),
                self.bar.length()?
            ))
        } else {
            (!what.is_empty()).then_some(what)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_says_how_far_each_part_of_the_work_has_come() {
        let commits = Progress::new(false);
        commits.expect(3, "commits");
        commits.below().stage("an earlier commit");
        commits.advance();
        let tests = commits.below();
        tests.stage("running the tests");

        let (sender, lines) = mpsc::channel();
        let write = |line: &str| sender.send(line.to_owned()).unwrap();
        let first = commits.with_lines_every(Duration::from_millis(1), write, || lines.recv());
        assert!(
            first
                .unwrap()
                .ends_with(" s: 1 of 3 commits done; running the tests")
        );
    }
}

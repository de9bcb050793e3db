//! Shows what is being done, on stderr, and only when that is a terminal.

use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const SPINNER_TICK: Duration = Duration::from_millis(120);

/// One line of the display.
#[derive(Clone)]
pub struct Progress {
    screen: MultiProgress,
    bar: ProgressBar,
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
        Self::new_line(MultiProgress::with_draw_target(target))
    }

    /// Adds another line, for a part of this work. It goes when the value is dropped.
    pub fn below(&self) -> Self {
        Self::new_line(self.screen.clone())
    }

    /// Shows work whose length is not known.
    pub fn stage(&self, what: &str) {
        self.show("{spinner} {msg} ({elapsed})", what);
    }

    /// Adds steps to count, and shows the time left.
    pub fn expect(&self, steps: usize, what: &str) {
        if self.bar.length() == Some(0) {
            self.bar.reset_eta();
        }
        self.bar.inc_length(steps as u64);
        self.show(
            "{spinner} [{bar:24}] {pos}/{len} {msg}, about {eta} left",
            what,
        );
    }

    /// Counts one step as done.
    pub fn advance(&self) {
        self.bar.inc(1);
    }

    fn new_line(screen: MultiProgress) -> Self {
        let blank = ProgressBar::new(0)
            .with_style(style(""))
            .with_finish(ProgressFinish::AndClear);
        let bar = screen.add(blank);
        Self { screen, bar }
    }

    fn show(&self, template: &str, what: &str) {
        self.bar.set_style(style(template));
        self.bar.set_message(what.to_owned());
        if !self.screen.is_hidden() {
            self.bar.enable_steady_tick(SPINNER_TICK);
        }
    }
}

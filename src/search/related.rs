//! Chooses the tests that are likeliest to get near the survivors, by coverage or by the names that they use.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::{Search, SearchSubject};
use crate::error::Result;
use crate::mutant::Mutant;
use crate::path::RepoPath;
use crate::syntax::{Source, TestFunction};
use crate::test_id::{TestId, TestName};
use crate::variation::words;

const MOST_MODULES: usize = 8;
const MOST_TESTS: usize = 150;
/// Tests that are known to run a function need not be as many as guesses.
const MOST_CALLERS: usize = 50;
const MOST_OLDER_MODULES: usize = 3;
const MOST_OLDER_TESTS: usize = 40;
/// Callers of callers are followed this far.
const MOST_CALLS: usize = 4;
/// This is the distance of what names nothing near a survivor.
const FAR: usize = 100;

pub struct RelatedTest {
    pub module: RepoPath,
    pub function: TestFunction,
    /// These are its runs that pass, and there is at least one.
    pub runs: Vec<TestId>,
    /// Whether the survivors have not faced it.
    pub is_older: bool,
}

/// For each name, this has the number of calls from what it names to a survivor.
struct Distances(HashMap<String, usize>);

impl Distances {
    fn to(mutant: &Mutant) -> Self {
        let mut distances = Self(HashMap::new());
        for edit in &mutant.edits {
            let source = mutant.source(edit);
            for lines in &edit.lines {
                match source.outermost_function_at(lines.start) {
                    Some(function) => distances.add_function(&function.name, 0),
                    None => {
                        for name in super::marks::names_bound_at(source, lines.start) {
                            distances.0.insert(name, 0);
                        }
                    }
                }
            }
            let stem = mutant.change.files[edit.file].path.stem().into_owned();
            distances.0.entry(stem).or_insert(MOST_CALLS + 1);
        }
        for distance in 1..=MOST_CALLS {
            for file in &mutant.change.files {
                distances.add_callers(&file.new, distance);
            }
        }
        distances
    }

    /// A method may be called without its name, so the name of its type counts too.
    fn add_function(&mut self, name: &str, distance: usize) {
        for (place, word) in Vec::from_iter(words(name)).into_iter().rev().enumerate() {
            let distance = if place == 0 { distance } else { distance + 2 };
            let known = self.0.entry(word.to_owned()).or_insert(distance);
            *known = distance.min(*known);
        }
    }

    fn add_callers(&mut self, source: &Source, distance: usize) {
        let is_test = source.test_mask();
        for function in source.functions() {
            let text = String::from_utf8_lossy(source.lines.slice(&function.lines));
            if !is_test[function.lines.start] && self.of(&text) < distance {
                self.add_function(&function.name, distance);
            }
        }
    }

    fn of(&self, text: &str) -> usize {
        let known = words(text).filter_map(|word| self.0.get(word).copied());
        known.min().unwrap_or(FAR)
    }
}

/// Returns the tests with the nearest first. Those of an older module have yet to be seen to pass.
pub fn related_tests(search: &Search) -> Result<Vec<RelatedTest>> {
    let survivors = search.survivors.iter();
    let distances: Vec<Distances> = survivors.map(|one| Distances::to(&one.mutant)).collect();

    let faced: HashSet<&RepoPath> = search.passed.iter().map(|test| &test.file).collect();
    let mut modules = search.change.new.all_test_modules(search.language)?;
    modules.retain(|module| faced.contains(module) || !search.has_faced_all_tests);
    let (faced, older): (Vec<_>, Vec<_>) = modules.into_iter().partition(|one| faced.contains(one));

    let mut tests = Vec::new();
    for (modules, is_older, most_modules, most_tests) in [
        (faced, false, MOST_MODULES, MOST_TESTS),
        (older, true, MOST_OLDER_MODULES, MOST_OLDER_TESTS),
    ] {
        let mut with_texts = Vec::new();
        for module in modules {
            let text = search.change.new.text(&module)?;
            // A patch is text, so no test can be added to a module in another encoding.
            if let Ok(text) = String::from_utf8(text) {
                let named_for = module.stem().replace('_', " ");
                with_texts.push((module, format!("{named_for} {text}")));
            }
        }
        let touched = search.change.tests.get(&search.language);
        let is_touched =
            |module: &RepoPath| touched.is_some_and(|one| one.modules.contains(module));
        let choice = |most| Choice {
            survivors: &search.survivors,
            distances: &distances,
            most,
            is_older,
        };
        let holds_caller = |module: &RepoPath, callers: &HashSet<&TestId>| {
            callers.iter().any(|test| test.file == *module)
        };
        let mut found = Vec::new();
        for module in choice(most_modules).nearest(with_texts, is_touched, holds_caller) {
            found.extend(tests_of(search, &module, is_older)?);
        }
        let is_edited =
            |test: &RelatedTest| touched.is_some_and(|one| one.is_edited(&test.runs[0]));
        let is_caller = |test: &RelatedTest, callers: &HashSet<&TestId>| {
            test.runs.iter().any(|run| callers.contains(run))
        };
        tests.extend(choice(most_tests).nearest(found, is_edited, is_caller));
    }
    Ok(tests)
}

/// A choice of some modules, or of some tests.
struct Choice<'a> {
    survivors: &'a [SearchSubject<'a>],
    distances: &'a [Distances],
    most: usize,
    /// Whether it is among those that the survivors have not faced.
    is_older: bool,
}

impl Choice<'_> {
    /// Lets each survivor in turn take the nearest of these, which come with their texts. One whose
    /// callers are known takes only those.
    fn nearest<T>(
        &self,
        items: Vec<(T, String)>,
        goes_first: impl Fn(&T) -> bool,
        is_among: impl Fn(&T, &HashSet<&TestId>) -> bool,
    ) -> Vec<T> {
        let mut ranked = Vec::new();
        for (survivor, distances) in self.survivors.iter().zip(self.distances) {
            let with_distances = items.iter().enumerate().map(|(index, (item, text))| {
                // Among equals, a sample from all over is better than the start of one module.
                let scattered = (index as u32).reverse_bits();
                (!goes_first(item), distances.of(text), scattered, index)
            });
            let allowed =
                with_distances.filter(|&(_, distance, ..)| distance < FAR || !self.is_older);
            let mut order = allowed.sorted().map(|(.., index)| index).collect_vec();
            let is_caller = |&index: &usize| is_among(&items[index].0, &survivor.callers);
            if order.iter().any(is_caller) {
                order.retain(is_caller);
                order.truncate(MOST_CALLERS);
            }
            ranked.extend(order.into_iter().enumerate());
        }
        let chosen = ranked.into_iter().sorted().map(|(_, index)| index).unique();
        let mut items: Vec<Option<T>> = items.into_iter().map(|(item, _)| Some(item)).collect();
        chosen
            .take(self.most)
            .filter_map(|index| items[index].take())
            .collect()
    }
}

/// Returns a module's tests, each with its text.
fn tests_of(
    search: &Search,
    module: &RepoPath,
    is_older: bool,
) -> Result<Vec<(RelatedTest, String)>> {
    let (project, language) = (&search.change.new, search.language());
    let source = project.source(module)?;
    let module_path = language.module_path(project, module)?;
    let passed: Vec<&TestId> = search
        .passed
        .iter()
        .filter(|id| id.file == *module)
        .collect();

    let mut tests = Vec::new();
    let generated = language.variation().map(|one| one.generated_tests(&source));
    for function in source
        .test_functions()
        .into_iter()
        .chain(generated.into_iter().flatten())
    {
        let runs: Vec<TestId> = if is_older {
            let path = [&module_path[..], &function.path[..]].concat();
            vec![TestId::new(module.clone(), TestName::function(path))]
        } else {
            let path = language.path_in_runs(&function);
            let own = passed.iter().filter(|id| id.is_run_of(path));
            own.map(|&id| id.clone()).collect()
        };
        if !runs.is_empty() {
            let text = String::from_utf8_lossy(source.lines.slice(&function.lines)).into_owned();
            let module = module.clone();
            tests.push((
                RelatedTest {
                    module,
                    function,
                    runs,
                    is_older,
                },
                text,
            ));
        }
    }
    Ok(tests)
}

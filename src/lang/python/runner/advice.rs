//! Tells the user how to get an environment that the project's tests run in.

use crate::path::RepoPath;
use crate::project::Project;

/// Says how to give witness the environment that this project's own tool makes.
pub fn for_environment(project: &Project) -> &'static str {
    let has = |name: &str| project.tree.has(&RepoPath::new(name));
    if has("uv.lock") {
        "run `uv sync --all-extras`, whose .venv witness then finds; \
         for another folder, use `uv run witness`"
    } else if has("poetry.lock") {
        "run `poetry install`, then `poetry run witness`, \
         or add --python \"$(poetry env info --executable)\""
    } else if has("pdm.lock") {
        "run `pdm install`, then `pdm run witness`"
    } else if has("environment.yml") || has("environment.yaml") {
        "make and activate the conda environment, or name its python with --python EXE"
    } else {
        "install pytest and the project's test dependencies in .venv, \
         or name an interpreter that has them with --python EXE"
    }
}

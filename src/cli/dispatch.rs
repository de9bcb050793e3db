//! Picks the code that answers the arguments, and opens the repository if that code needs one.

use std::path::Path;

use clap::ArgMatches;

use super::args::{Arguments, Command};
use super::output::{Answer, ErrorFormat};
use super::repeated_flags::repeated_flags;
use super::{subcommands, witness};
use crate::error::{At, Error, ErrorKind, Result};
use crate::mode::Invocation;
use crate::progress::Progress;
use crate::settings::{Format, Only};

/// Updates `error_format` once the settings are known, as they may ask for JSON too.
pub fn answer(
    arguments: &Arguments,
    matches: &ArgMatches,
    error_format: &mut ErrorFormat,
) -> Result<Answer> {
    arguments.check()?;
    if let Some(folder) = &arguments.folder {
        enter(folder)?;
    }
    let mut open = || open_invocation(arguments, matches, error_format);
    let Some(command) = &arguments.command else {
        return witness::answer(&open()?, arguments);
    };
    match command {
        Command::Show { name } => subcommands::show(&open()?, name),
        Command::Suggest { name } => subcommands::suggest(&open()?, name.as_deref()),
        Command::List => subcommands::list(&open()?),
        Command::Verify(flags) => subcommands::verify(&open()?, flags),
        Command::Import { files } => subcommands::import(&open()?, files),
        Command::Publish { name } => subcommands::publish(&open()?, name),
        Command::Prove(flags) => subcommands::prove(&open()?, flags),
        Command::Lint { file } => subcommands::lint(&open()?, file.as_deref()),
        Command::Doctor => subcommands::doctor(&open()?),
        Command::Clean => subcommands::clean(arguments.options.clone()),
        Command::Schema { name } => subcommands::schema(*name),
        Command::Completions { shell } => Ok(subcommands::completions(*shell)),
        Command::Man => subcommands::man(),
    }
}

fn enter(folder: &Path) -> Result<()> {
    std::env::set_current_dir(folder).map_err(|cause| {
        Error::new(
            ErrorKind::NotARepository,
            format!("cannot enter {}: {cause}", folder.display()),
            "check the folder given to -C",
        )
    })
}

fn open_invocation(
    arguments: &Arguments,
    matches: &ArgMatches,
    error_format: &mut ErrorFormat,
) -> Result<Invocation> {
    let here = std::env::current_dir().at("find", Path::new("the current folder"))?;
    let mut invocation = Invocation::open(
        &here,
        arguments.options.clone(),
        arguments.settings_source(),
        Progress::new(true),
    )?;
    *error_format = match invocation.settings.format {
        Format::Json => ErrorFormat::Json,
        _ => ErrorFormat::Text,
    };

    // The places of `--only` can be read only once the root of the working tree is known.
    let mut places = Vec::new();
    for place in &arguments.only {
        places.push(Only::parse(place, invocation.repo.workdir())?);
    }
    invocation.settings.grading.only = places.iter().map(ToString::to_string).collect();
    invocation.settings.only = places;
    invocation.repeated_flags = repeated_flags(matches, &invocation)?;
    Ok(invocation)
}

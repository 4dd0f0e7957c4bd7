//! `lockstride replay diff`.

use std::path::PathBuf;

use lockstride::replay::Replay;
use serde::Serialize;

use super::{Field, GameFile, check_undamaged, print_escaped};
use crate::error::{Error, Result};
use crate::output::{print_json, print_note};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// One recording or save, which the report calls "here"
    here: PathBuf,
    /// The other, which it calls "there"
    there: PathBuf,
    /// The most differences of each kind to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    limit: u16,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    agreed_ticks: u64,
    first_difference: Option<u64>,
    inputs: &'a [String],
    fields: Vec<Field<'a>>,
    setup: &'a [String],
    has_more: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let files = [GameFile::open(&arguments.here)?, GameFile::open(&arguments.there)?];
    let both = format!("{} and {}", arguments.here.display(), arguments.there.display());
    match &files {
        [GameFile::Replay(here), GameFile::Replay(there)] => {
            compare_replays([here, there], &both, arguments)
        }
        _ => compare_states(&files, &both, arguments),
    }
}

/// Two saves, or a save and a replay's keyframe of the same tick.
fn compare_states(files: &[GameFile; 2], both: &str, arguments: &Arguments) -> Result<()> {
    let sides = [(&files[0], &files[1], &arguments.here), (&files[1], &files[0], &arguments.there)];
    let [here, there] = sides.map(|(file, other, path)| match (file, other) {
        (GameFile::Replay(_), GameFile::Save(save)) => file.state(path, Some(save.tick())),
        _ => file.state(path, None),
    });
    let (here, there, limit) = (here?, there?, usize::from(arguments.limit));
    let mut differences = (here.differences(&there, limit + 1))
        .map_err(|cause| Error::unusable(format_args!("comparing {both}: {cause}")))?;
    let (mut setup, are_equal) =
        (here.setup_differences(&there, limit + 1), differences.is_empty());
    let has_more = cut(&mut differences, limit) | cut(&mut setup, limit);
    if arguments.json {
        print_json(&Report {
            agreed_ticks: are_equal.into(),
            first_difference: (!are_equal).then(|| here.tick()),
            inputs: &[],
            fields: differences.iter().map(|it| Field::of(here.tick(), it)).collect(),
            setup: &setup,
            has_more,
        })?;
    } else {
        print_escaped(if are_equal { "The states are equal." } else { "The states differ:" })?;
        differences.iter().try_for_each(|line| print_escaped(format_args!("  {line}")))?;
        if !setup.is_empty() {
            print_escaped(format_args!("The games differ:\n  {}", setup.join("\n  ")))?;
        }
    }
    note_more(has_more, limit);
    if !are_equal {
        return Err(Error::check_failed(format_args!("{both} differ")));
    }
    sides.into_iter().try_for_each(|(file, _, path)| match file {
        GameFile::Replay(replay) => check_undamaged(path, replay),
        GameFile::Save(_) => Ok(()),
    })
}

fn compare_replays([here, there]: [&Replay; 2], both: &str, arguments: &Arguments) -> Result<()> {
    let limit = usize::from(arguments.limit);
    let mut comparison = (here.compare(there, limit + 1))
        .map_err(|cause| Error::unusable(format_args!("comparing {both}: {cause}")))?;
    let mut has_more = cut(&mut comparison.setup, limit);
    if let Some(parting) = &mut comparison.parting {
        has_more |= cut(&mut parting.inputs, limit) | cut(&mut parting.differences, limit);
    }
    let parting = comparison.parting.as_ref();
    if arguments.json {
        let states = parting.and_then(|it| Some((it.state_tick?, &it.differences))).into_iter();
        let fields = states.flat_map(|(tick, all)| all.iter().map(move |it| Field::of(tick, it)));
        print_json(&Report {
            agreed_ticks: comparison.agreed_ticks,
            first_difference: parting.map(|parting| parting.tick),
            inputs: parting.map_or(&[], |parting| &parting.inputs),
            fields: fields.collect(),
            setup: &comparison.setup,
            has_more,
        })?;
    } else {
        print_escaped(&comparison)?;
    }
    note_more(has_more, limit);
    if let Some(parting) = parting {
        return Err(Error::check_failed(format_args!("{both} part at tick {}", parting.tick)));
    }
    check_undamaged(&arguments.here, here).and(check_undamaged(&arguments.there, there))?;
    if comparison.agreed_ticks == 0 {
        return Err(Error::unusable(format_args!("{both} have no tick in common")));
    }
    Ok(())
}

/// Returns whether the list was over the limit.
fn cut<T>(list: &mut Vec<T>, limit: usize) -> bool {
    let is_over = list.len() > limit;
    list.truncate(limit);
    is_over
}

fn note_more(has_more: bool, limit: usize) {
    if has_more {
        print_note(format_args!("note: there are more differences than {limit}; raise --limit"));
    }
}

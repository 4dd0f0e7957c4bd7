//! `lockstride replay diff`.

use std::path::PathBuf;

use serde::Serialize;

use super::{Field, check_undamaged, open, print_escaped};
use crate::error::{Error, Result};
use crate::output::print_json;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// One recording, which the report calls "here"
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
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (here, there) = (open(&arguments.here)?, open(&arguments.there)?);
    let both = format!("{} and {}", arguments.here.display(), arguments.there.display());
    let comparison = (here.compare(&there, arguments.limit.into()))
        .map_err(|cause| Error::unusable(format_args!("comparing {both}: {cause}")))?;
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
        })?;
    } else {
        print_escaped(&comparison)?;
    }
    if let Some(parting) = parting {
        return Err(Error::check_failed(format_args!("{both} part at tick {}", parting.tick)));
    }
    check_undamaged(&arguments.here, &here).and(check_undamaged(&arguments.there, &there))?;
    if comparison.agreed_ticks == 0 {
        return Err(Error::unusable(format_args!("{both} have no tick in common")));
    }
    Ok(())
}

//! `lockstride replay info`.

use std::collections::BTreeMap;
use std::fmt;

use lockstride::__private::keyframe_ticks;
use serde::Serialize;

use super::{OneFile, check_undamaged, describe_gaps, gap_ticks, open, print_escaped, stored_hash};
use crate::error::Result;
use crate::output::{hex, print_json};

#[derive(Serialize)]
struct Report<'a> {
    build_id: &'a str,
    revision: u32,
    tick_rate: u32,
    first_tick: u64,
    /// The last one.
    ticks: u64,
    hash: Option<String>,
    keyframes: u64,
    jumps: u64,
    levels: Vec<String>,
    /// Each with its parts and behaviours.
    prefabs: BTreeMap<&'a str, Vec<&'a str>>,
    fault: Option<String>,
    gaps: Vec<[u64; 2]>,
    has_poses: bool,
    keyframe_ticks: Vec<u64>,
    #[serde(skip)]
    gaps_in_words: String,
}

pub(super) fn run(&OneFile { ref file, json }: &OneFile) -> Result<()> {
    let replay = open(file)?;
    let info = replay.info();
    let report = Report {
        build_id: &info.build_id,
        revision: info.revision,
        tick_rate: info.tick_rate,
        first_tick: info.first_tick,
        ticks: info.last_tick,
        hash: stored_hash(info).map(hex),
        keyframes: info.keyframes,
        jumps: info.jumps,
        levels: info.levels.iter().copied().map(hex).collect(),
        prefabs: replay.prefabs().map(|(name, parts)| (name, parts.collect())).collect(),
        fault: info.fault.as_ref().map(ToString::to_string),
        gaps: gap_ticks(&info.gaps),
        has_poses: info.has_poses,
        keyframe_ticks: keyframe_ticks(&replay),
        gaps_in_words: describe_gaps(&info.gaps),
    };
    if json { print_json(&report) } else { print_escaped(&report) }?;
    check_undamaged(file, &replay)
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self { first_tick, ticks, tick_rate, keyframes, jumps, .. } = self;
        let seconds = (ticks - first_tick) as f64 / f64::from(tick_rate);
        writeln!(f, "build id   {}", self.build_id)?;
        writeln!(f, "revision   {}", self.revision)?;
        writeln!(
            f,
            "ticks      {first_tick} to {ticks}: {seconds:.1} s at {tick_rate} Hz{}",
            self.gaps_in_words
        )?;
        writeln!(f, "last hash  {}", self.hash.as_deref().unwrap_or("not stored"))?;
        writeln!(f, "keyframes  {keyframes}, {jumps} of them for a repair or a reconnect")?;
        writeln!(f, "poses      {}", if self.has_poses { "stored" } else { "only in keyframes" })?;
        writeln!(f, "levels     {}", self.levels.join(" "))?;
        for (name, parts) in &self.prefabs {
            writeln!(f, "prefab     {name}: {}", parts.join(", "))?;
        }
        write!(f, "file       {}", self.fault.as_deref().unwrap_or("whole"))
    }
}

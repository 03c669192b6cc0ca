//! `minitb sample`

use std::ops::Range;

use rayon::prelude::*;

use crate::cli::args::{Cores, TableFlags};
use crate::cli::console::Console;
use crate::cli::output;
use crate::error::command::CommandResult;
use crate::explore::{check_mate_metric, mate_plies};
use crate::{Position, Sampler, Wdl};

#[derive(clap::Args)]
pub(crate) struct SampleArgs {
    #[command(flatten)]
    pub(crate) tables: TableFlags,
    /// How many positions to draw; one may come more than once
    #[arg(long, value_name = "N")]
    count: u64,
    /// The same seed and options give the same positions [default: a random one, which is shown]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Only positions in which the side to move has this result
    #[arg(long, value_enum, ignore_case = true)]
    result: Option<Wdl>,
    /// Only positions at this distance, in plies of --metric
    #[arg(long, value_name = "N")]
    plies: Option<u16>,
    /// Only positions in which the side to move mates in exactly N moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=30_000))]
    #[arg(conflicts_with_all = ["result", "plies"])]
    mate: Option<u16>,
    /// Leave out positions in which the game is over
    #[arg(long)]
    playable: bool,
    /// Only positions in which two moves differ in their result
    #[arg(long)]
    critical: bool,
    /// Only a fixed share of the positions, in percent: 0..90 and 90..100 have none in common, whatever the seeds
    #[arg(long, value_name = "FROM..TO", value_parser = percentages)]
    split: Option<Range<u8>>,
    /// Write each as a random mirror image, with a random colour to move
    #[arg(long)]
    mirror: bool,
    /// How each position is written
    #[arg(long, value_enum, default_value_t)]
    format: SampleFormat,
    #[command(flatten)]
    threads: Cores,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum SampleFormat {
    /// The placement and the side to move
    #[default]
    Fen,
    /// All six fields of a FEN, for a book that other programs read
    FullFen,
}

fn percentages(text: &str) -> Result<Range<u8>, String> {
    let number = |text: &str| text.trim().trim_end_matches('%').parse().ok();
    let ends = text.split_once("..").or_else(|| text.split_once(['-', ':']));
    ends.and_then(|(from, to)| Some(number(from)?..number(to)?))
        .ok_or_else(|| "write a range of whole percentages, such as 0..90 or 90..100".into())
}

pub(crate) fn run(args: &SampleArgs) -> CommandResult<()> {
    let (selection, tablebase) = args.tables.open()?;
    args.threads.install()?;
    args.mate.map(|_| check_mate_metric(selection.metric)).transpose()?;
    let console = Console::new();
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let mut sampler = Sampler::new(&tablebase, &selection).seed(seed).observer(&console);
    sampler = args.result.or(args.mate.map(|_| Wdl::Win)).into_iter().fold(sampler, Sampler::result);
    sampler = args.plies.or(args.mate.map(mate_plies)).into_iter().fold(sampler, Sampler::plies);
    sampler = args.split.clone().into_iter().fold(sampler, Sampler::split);
    sampler = if args.playable { sampler.playable() } else { sampler };
    sampler = if args.critical { sampler.critical() } else { sampler };
    sampler = if args.mirror { sampler.mirror() } else { sampler };
    let write = |position: &Position| match args.format {
        SampleFormat::Fen => position.to_string(),
        SampleFormat::FullFen => format!("{position:#}"),
    };
    let mut is_seed_known = args.seed.is_some();
    Ok(sampler.run(args.count, |positions| {
        console.clear();
        if !std::mem::replace(&mut is_seed_known, true) {
            output::note(format_args!("--seed {seed} draws these again"));
        }
        positions
            .chunks(1 << 14)
            .try_for_each(|some| output::print(some.par_iter().map(write).collect::<Vec<_>>().join("\n")))
    })?)
}

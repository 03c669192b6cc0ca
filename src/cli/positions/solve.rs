//! `minitb solve`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::certificate::{self, PROCESS_MEMORY};
use super::pipeline::{Emit, InputChunk, Printer, Rendered, answer_file, answer_text};
use super::report::heading;
use crate::chess::Judgement;
use crate::cli::args::{Resources, duration, share};
use crate::cli::console::Console;
use crate::cli::folders::Folders;
use crate::cli::game_flags::GameFlags;
use crate::cli::output::Format;
use crate::cli::remedy::generate_command;
use crate::error::command::{CommandError, CommandResult, Failed, Refused};
use crate::generate::WorkShare;
use crate::machine::memory_budget_on;
use crate::probe::movetext;
use crate::search::Goal;
use crate::text::{grouped, time};
use crate::{Color, Conclusion, Error, Position, Searcher, Selection};

const COLUMNS: [&str; 4] = ["fen", "result", "plies", "exact"];
/// The least and the most for decoded tables.
const LEAST_CACHE: u64 = 8 << 20;
const MOST_CACHE: u64 = 4 << 30;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject"))]
pub(crate) struct SolveArgs {
    /// The position, as FEN or EPD, such as 'rqkr/pppp/PPPP/RQKR w'; it gives the board too [default: the start of --game]
    #[arg(group = "subject", value_name = "FEN")]
    fen: Vec<String>,
    /// A file with one position a line; - is standard input
    #[arg(long, group = "subject")]
    file: Option<PathBuf>,
    /// The time for each position, such as 500ms or 8h
    #[arg(long, default_value = "10s", value_parser = duration)]
    time: Duration,
    /// Write a certificate of the result, for `verify --proof`
    #[arg(long, conflicts_with = "file", value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Prove only this, and not the whole result or its distance
    #[arg(long, value_enum, ignore_case = true)]
    goal: Option<Goal>,
    /// Keep the work in this folder, and go on from what is there
    #[arg(long, value_name = "FOLDER")]
    state: Option<PathBuf>,
    /// Work on only one part of the lines that are open in --state, such as 2/3
    #[arg(long, value_name = "N/M", value_parser = share, requires_all = ["state", "goal"], conflicts_with = "proof")]
    share: Option<(usize, usize)>,
    /// How to print the answer; JSON is an object a line [default: text, or tsv for a file]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    pub(crate) folders: Folders,
    #[command(flatten)]
    game: GameFlags,
}

impl clap::ValueEnum for Goal {
    fn value_variants<'a>() -> &'a [Goal] {
        const {
            &[
                Goal::safety(Color::White),
                Goal::safety(Color::Black),
                Goal::win(Color::White),
                Goal::win(Color::Black),
            ]
        }
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.name().into())
    }
}

pub(crate) fn run(args: &SolveArgs) -> CommandResult<()> {
    let (cache, memory) = share_memory(&args.resources)?;
    args.resources.threads.install()?;
    let (game, pieces) = (args.game.game()?, args.game.pieces);
    let (tablebase, console) = (args.folders.open(pieces).with_cache(cache), Console::new());
    let mut searcher = Searcher::new(&tablebase).time(args.time).memory(memory).observer(&console);
    (searcher.request.goal, searcher.request.state) = (args.goal, args.state.as_deref());
    args.share.map(|(number, of)| WorkShare { number, of }.check()).transpose()?;
    searcher.request.share = args.share.map(|(number, of)| (number as u64 - 1, of as u64));
    let format = args.format.unwrap_or(if args.file.is_some() { Format::Tsv } else { Format::Text });
    // A file that cannot be written is refused now, and not after hours of search.
    args.proof.as_deref().map(certificate::stage).transpose()?;

    let render = |chunk: &InputChunk, emit: &mut Emit| {
        let render = |position, turn_assumed| solve(args, format, &searcher, position, turn_assumed);
        let mut each = chunk.positions.iter().zip(&chunk.turns_assumed);
        each.try_for_each(|(position, &turn_assumed)| emit(vec![render(position, turn_assumed)]))
    };
    let printer = Printer::new(&tablebase, game.as_ref(), Some(format), &COLUMNS);
    match (&args.file, &game) {
        (Some(path), _) => answer_file(path, printer, &render),
        _ if !args.fen.is_empty() => answer_text(&args.fen.join(" "), printer, &render),
        (None, Some(game)) => answer_text(&game.start().exact_fen(), printer, &render),
        (None, None) => {
            Err(Refused("give a position, a --file of them, or a --game to solve from its start".into()))
        }
    }
}

fn solve(
    args: &SolveArgs,
    format: Format,
    searcher: &Searcher,
    position: &Position,
    turn_assumed: bool,
) -> CommandResult<Rendered> {
    let start = Instant::now();
    let (conclusion, certificate) = match args.proof {
        Some(_) => searcher.certify(position)?,
        None => (searcher.solve(position)?, None),
    };
    let known = conclusion.evaluation;
    let judgement = known.map(|known| searcher.tablebase.judgement(position, known)).transpose()?;
    let result = Judgement::name(judgement);
    let plies = known.and_then(|known| Some(known.distance?.plies));
    let is_exact = known.is_some_and(|known| known.value().is_some());
    let text = match format {
        Format::Text => {
            let mut lines = heading(position, judgement, turn_assumed);
            lines.extend(report(args, searcher, position, &conclusion, start.elapsed()));
            lines.join("\n")
        }
        Format::Tsv => {
            let plies = plies.map(|plies| plies.to_string()).unwrap_or_default();
            format!("{}\t{result}\t{plies}\t{}", position.exact_fen(), if is_exact { "yes" } else { "no" })
        }
        Format::Json => serde_json::json!({
            "fen": position.to_string(),
            "result": result,
            "plies": plies,
            "exact": is_exact,
            // UCI names only squares, so any position of the board can write any move.
            "line": Vec::from_iter(conclusion.line.iter().map(|&played| position.uci(played))),
        })
        .to_string(),
    };
    let shortfall = match (args.proof.as_deref(), certificate) {
        (Some(path), Some(proof)) => certificate::write(path, &proof).err(),
        _ => None,
    };
    Ok(Rendered { text: Some(text), shortfall: shortfall.or_else(|| lack(args, &conclusion)) })
}

/// Why a search has not proved what was asked for, if it has not.
fn lack(args: &SolveArgs, conclusion: &Conclusion) -> Option<CommandError> {
    Some(match (args.goal, &conclusion.outlook) {
        _ if conclusion.verdict == Some(true) => return None,
        (Some(goal), _) if conclusion.verdict == Some(false) => Failed(format!("{goal} is disproved")),
        _ if conclusion.is_waiting => Failed("this share has done what it can; go on without --share".into()),
        (_, Some(outlook)) if args.state.is_some() => {
            Failed(format!("the time is up with {outlook}; run the same command again to go on"))
        }
        _ => not_proved(args.time, args.proof.is_some()),
    })
}

/// The bytes for decoded tables, and those for the search.
fn share_memory(resources: &Resources) -> CommandResult<(u64, u64)> {
    let threads = resources.threads.count()?;
    let budget = memory_budget_on(threads, resources.memory)?;
    let needed = PROCESS_MEMORY + LEAST_CACHE + Searcher::least_memory(threads);
    let refusal = || Error::Memory { work: "a search".into(), needed: needed.into(), budget: budget.into() };
    let cache = MOST_CACHE.min(LEAST_CACHE + budget.checked_sub(needed).ok_or_else(refusal)? / 4);
    Ok((cache, budget - PROCESS_MEMORY - cache))
}

pub(super) fn not_proved(time: Duration, wants_certificate: bool) -> CommandError {
    let (time, no_file) = (humantime::format_duration(time), ", so no certificate is written");
    let consequence = if wants_certificate { no_file } else { "" };
    Failed(format!("no result was proved in {time}{consequence}; give it more --time, or tables of more men"))
}

/// The lines of text after the result.
fn report(
    args: &SolveArgs,
    searcher: &Searcher,
    position: &Position,
    conclusion: &Conclusion,
    taken: Duration,
) -> Vec<String> {
    let Conclusion { line, safe, visited, outlook, .. } = conclusion;
    let mut lines = Vec::new();
    lines.extend(safe.map(|side| format!("It is proved that {side:?} does not lose.")));
    if !line.is_empty() {
        let title = if conclusion.line_to_mate().is_some() { "Best line" } else { "A way to keep that" };
        lines.push(format!("\n{title}: {}", movetext(position, line)));
    }
    if let Some(outlook) = outlook.as_ref().filter(|_| conclusion.verdict.is_none()) {
        lines.push(format!("\nUnfinished: {outlook}."));
        let endings =
            Selection { named: outlook.endings.clone(), ..searcher.tablebase.selection_of(position) };
        let command = generate_command(&endings, &args.folders.list());
        lines.extend(
            (!endings.named.is_empty())
                .then(|| format!("`{command}` makes the tables of the endings that it meets most.")),
        );
    }
    lines.push(format!("\nSearched {} positions in {}.", grouped(visited), time(taken.as_secs_f64())));
    lines
}

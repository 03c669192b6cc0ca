//! What `probe` may do where a table is missing.

use super::renderer::Renderer;
use crate::cli::console::Console;
use crate::cli::positions::pipeline::Rendered;
use crate::cli::positions::solve::not_proved;
use crate::cli::{output, remedy};
use crate::error::command::{CommandResult, Library, Refused};
use crate::probe::Probe;
use crate::{Error, Generator, Searcher, Selection};

/// Fills what a position lacked when it was rendered, by `--search` or else by `--generate`.
pub(super) fn complete(
    renderer: &Renderer,
    probe: Probe,
    turn_assumed: bool,
    rendered: Rendered,
) -> CommandResult<Rendered> {
    let (Probe { tablebase, position, .. }, time) = (probe, renderer.args.time);
    if renderer.args.search {
        let conclusion = Searcher::new(tablebase).time(time).observer(&Console::new()).solve(position)?;
        return match conclusion.evaluation {
            Some(_) => renderer.render_proved(probe, &conclusion, turn_assumed),
            None => Ok(Rendered { shortfall: Some(not_proved(time, false)), ..rendered }),
        };
    }
    // An earlier position may have had these tables made since.
    let rendered = renderer.render(probe, turn_assumed)?;
    let Some(Library(error @ Error::Missing { needed, .. })) = &rendered.shortfall else {
        return Ok(rendered);
    };
    generate(probe, needed, error)?;
    renderer.render(probe, turn_assumed)
}

/// Makes the tables that an error has asked for.
fn generate(
    Probe { tablebase, position, .. }: Probe,
    needed: &Selection,
    error: &Error,
) -> CommandResult<()> {
    let (folders, console) = (tablebase.folders(), Console::new());
    let refusal = || Refused(remedy::explain(error, folders));
    if !remedy::is_feasible(needed, folders) {
        return Err(refusal());
    }
    output::warn(format_args!("generating {} on {}", position.configuration(), position.board()));
    match Generator::new(tablebase, needed).observer(&console).run() {
        // The remedy's command has the budget that it takes.
        Err(Error::Memory { .. }) => Err(refusal()),
        made => Ok(made.map(drop)?),
    }
}

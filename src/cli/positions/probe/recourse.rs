//! What `probe` may do where a table is missing.

use std::time::Duration;

use super::presenter::Presenter;
use crate::cli::console::Console;
use crate::cli::positions::questions::Rendered;
use crate::cli::positions::solve::unsettled;
use crate::cli::{output, remedy};
use crate::error::command::{CommandResult, Library, Refused};
use crate::probe::Probe;
use crate::{Error, Generator, Position, Searcher, Selection, Tablebase};

#[derive(Clone, Copy)]
pub(super) enum Recourse {
    Generate,
    /// For this long a position.
    Search(Duration),
}

impl Recourse {
    /// Fills what a position lacked when it was rendered.
    pub(super) fn complete(
        self,
        presenter: &Presenter,
        position: &Position,
        turn_assumed: bool,
        rendered: Rendered,
    ) -> CommandResult<Rendered> {
        let (tablebase, probe) = (presenter.tablebase, Probe::new(presenter.tablebase, position));
        match self {
            Recourse::Generate => {
                // An earlier position may have had these tables made since.
                let rendered = presenter.render(probe, turn_assumed)?;
                let Some(Library(error @ Error::Missing { needed, .. })) = &rendered.shortfall else {
                    return Ok(rendered);
                };
                generate(tablebase, position, needed, error)?;
                presenter.render(probe, turn_assumed)
            }
            Recourse::Search(time) => {
                let conclusion =
                    Searcher::new(tablebase).time(time).observer(&Console::new()).solve(position)?;
                match conclusion.evaluation {
                    Some(_) => presenter.render_proved(probe, &conclusion, turn_assumed),
                    None => Ok(Rendered { shortfall: Some(unsettled(time, false)), ..rendered }),
                }
            }
        }
    }
}

/// Makes the tables that an error has asked for.
fn generate(
    tablebase: &Tablebase,
    position: &Position,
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

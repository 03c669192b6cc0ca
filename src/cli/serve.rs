//! `minitb serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::time::Duration;

use super::args::duration;
use super::folders::Folders;
use super::game_flags::GameFlags;
use super::{output, remedy};
use crate::error::command::{CommandResult, Failed};
use crate::{Board, Game, Rules, page, server};

#[derive(clap::Args)]
pub(super) struct ServeArgs {
    /// The port; 0 takes any free one
    #[arg(long, default_value_t = 9000)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into(), value_name = "ADDRESS", value_parser = address)]
    host: IpAddr,
    /// Never let the page generate tables, even with the owner's key
    #[arg(long)]
    no_generate: bool,
    /// How long a client may take to send a request, or to take an answer
    #[arg(long, default_value = "10s", value_name = "TIME", value_parser = timeout)]
    timeout: Duration,
    #[command(flatten)]
    pub(super) folders: Folders,
    #[command(flatten)]
    game: GameFlags,
}

fn address(text: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if text == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { text.parse() }
}

fn timeout(text: &str) -> Result<Duration, String> {
    let time = duration(text)?;
    if time < Duration::from_secs(1) { Err("give clients at least 1s".into()) } else { Ok(time) }
}

pub(super) fn run(args: &ServeArgs) -> CommandResult<()> {
    let games = args.game.file.games()?;
    let game = args.game.among(&games)?;
    let wanted = SocketAddr::new(args.host, args.port);
    let refused =
        |cause| Failed(format!("cannot listen on {wanted}: {cause}; choose another --port or --host"));
    let listener = TcpListener::bind(wanted).map_err(refused)?;
    let tablebase = args.folders.open(args.game.pieces);
    match tablebase.boards() {
        Ok(boards) if boards.is_empty() => {
            let small_set = page::small_set(
                game.as_ref().map_or(Rules::of(Board::default()), Game::rules),
                args.game.pieces,
            );
            let command = remedy::generate_command(&small_set, tablebase.folders());
            output::warn(format_args!("There are no tables yet. `{command}` makes a small set."));
        }
        Ok(_) => {}
        Err(error) => output::warn(format_args!("warning: {error}")),
    }
    let (address, key) = (listener.local_addr().map_err(refused)?, server::OwnerKey::new()?);
    output::line(format_args!("Serving on http://{address}/"))?;
    // Programs read the address on standard output, and add their routes to it.
    output::warn(format_args!(
        "Your own address, which {}names your folders (do not share it): http://{address}/#key={key}",
        if args.no_generate { "" } else { "can generate tables and " }
    ));
    let policy = server::Policy {
        key,
        generates: !args.no_generate,
        client_timeout: args.timeout,
        explain: remedy::explain,
        command: remedy::generate_command,
        is_feasible: remedy::is_feasible,
    };
    Ok(server::serve(listener, &tablebase, page::ServedGames { games, game }, policy)?)
}

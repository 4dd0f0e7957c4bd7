//! `lockstride join`: a client of the sample game, over UDP.

use std::path::PathBuf;

use lockstride::net::{Cause, JoinRequest, Notice, Phase};
use lockstride::session::Session;
use lockstride_udp::DEFAULT_ADDRESS;

use crate::error::{Error, Result};
use crate::record::{RecordArguments, Recording};
use crate::setup::{LevelArgument, skipped};
use crate::udp::{
    Dialled, RelayArgument, SaveArguments, SaveFile, SignInArguments, Station, entropy,
    migration_news, read_or_make_ticket,
};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The server: HOST:PORT, or either alone. With --relay, the host's invitation
    #[arg(default_values_t = [DEFAULT_ADDRESS.to_string()])]
    address: Vec<String>,
    #[command(flatten)]
    relay: RelayArgument,
    /// Take a seat and let a bot play it, instead of watching
    #[arg(long)]
    bot: bool,
    /// Keep the claim on the seat in this file, to get it back after a crash or from a save
    #[arg(long, value_name = "FILE", requires = "bot")]
    ticket: Option<PathBuf>,
    /// Take one more seat on this connection, under this name, as for a split screen
    #[arg(long, value_name = "NAME", requires = "bot")]
    guest: Vec<String>,
    #[command(flatten)]
    save: SaveArguments,
    #[command(flatten)]
    sign_in: SignInArguments,
    #[command(flatten)]
    level: LevelArgument,
    #[command(flatten)]
    record: RecordArguments,
    /// Print the result as one JSON object, and the log on standard error
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let &Arguments { bot, json, .. } = arguments;
    let (udp, server) = arguments.relay.connect(&arguments.address)?;
    let game = arguments.level.game()?;
    let ticket_path = arguments.ticket.as_deref();
    let mut request = if bot { JoinRequest::player(&[]) } else { JoinRequest::spectator(&[]) };
    request.ticket = ticket_path.map(read_or_make_ticket).transpose()?;
    arguments.sign_in.apply(&mut request);

    let session =
        Session::client(&game, &arguments.save.session_settings(), entropy()?, 0, request)
            .map_err(Error::unusable)?;

    let inputs = || arguments.level.path().into_iter().chain(ticket_path);
    let mut save = arguments.save.create(&session, inputs())?;
    let mut recording = arguments.record.create(inputs().chain(arguments.save.path()))?;
    let mut station = Station::new(session, udp, json)?;
    station.set_password(arguments.sign_in.password.clone());
    station.log.tell(format_args!("Connecting to {server}"))?;
    let outcome = play(&mut station, arguments, &mut save, &mut recording);
    let recorded = recording.map_or(Ok(()), |recording| recording.finish(&mut station.session));
    let saved = save.map_or(Ok(()), |mut save| save.write(&station.session));
    outcome.and(station.close()).and(recorded).and(saved)?;
    check_ending(&station.session, server)?;
    station.log.report(&station.session)
}

fn play(
    station: &mut Station,
    arguments: &Arguments,
    save: &mut Option<SaveFile>,
    recording: &mut Option<Recording>,
) -> Result<()> {
    let mut guests = &arguments.guest[..];
    while !is_finished(&station.session) && !station.poll_interrupt() {
        let was_running = station.session.phase() == Phase::Running;
        station.run_frame()?;
        recording.iter_mut().for_each(|recording| recording.follow(&mut station.session));
        save.iter_mut().for_each(|save| save.follow(&station.session));
        tell_of_notices(station)?;
        if !was_running && station.session.phase() == Phase::Running {
            station.log.tell(match station.session.local_players().next() {
                Some(player) => format!("Playing as {player}"),
                None => "Watching; add --bot to take a seat".into(),
            })?;
            // A ticket brings its guests back with it.
            let back = station.session.local_players().skip(1).count();
            let password = arguments.sign_in.password.as_deref().unwrap_or_default();
            for name in std::mem::take(&mut guests).iter().skip(back) {
                let asked = station.session.request_player(name.as_bytes(), password.as_bytes());
                asked.map_err(Error::unusable)?;
            }
        }
    }
    Ok(())
}

pub(crate) fn is_finished(session: &Session) -> bool {
    match session.phase() {
        // The server hangs up once it has heard that the final tick is verified.
        Phase::Ended => session.peers().next().is_none(),
        phase => phase == Phase::Closed,
    }
}

fn tell_of_notices(Station { session, log, .. }: &mut Station) -> Result<()> {
    while let Some(notice) = session.poll_notice() {
        match notice {
            Notice::Connected { .. } if session.is_authority() => {
                log.tell("A client has connected")
            }
            Notice::Disconnected { reason, .. } if reason.cause == Cause::HostChanged => Ok(()),
            Notice::Disconnected { reason, .. } if session.is_authority() => {
                log.tell(format_args!("A client is gone: {reason}"))
            }
            Notice::Silent { .. } | Notice::Heard { .. } if session.is_authority() => Ok(()),
            Notice::Connected { resumed: true, .. } => log.tell("Connected; the seat was held"),
            Notice::Connected { .. } => log.tell("Connected"),
            Notice::Silent { .. } => log.tell("The server has gone silent"),
            Notice::LinkTooSlow { .. } => log.tell("The link is too slow to carry the match"),
            Notice::LinkRecovered { .. } => log.tell("The link has caught up"),
            Notice::Heard { .. } => log.tell("The server is heard again"),
            Notice::Disconnected { reason, .. } if session.phase() == Phase::Reconnecting => {
                log.tell(format_args!("Reconnecting: {reason}"))
            }
            Notice::Disconnected { reason, .. } if reason.cause == Cause::AuthorityLeft => {
                log.tell(format_args!("Disconnected: {reason}"))
            }
            Notice::PlayerAdmitted { player, .. } => {
                log.tell(format_args!("A guest plays as {player}"))
            }
            Notice::PlayerRefused { reason, .. } => {
                log.tell(format_args!("A guest cannot play: {reason}"))
            }
            Notice::Desync(desync) => log.tell(format_args!("Repairing a {desync}")),
            Notice::CallbackFailed { error, count } => log.tell(skipped(&error, count)),
            other => migration_news(&other, session).map_or(Ok(()), |line| log.tell(line)),
        }?;
    }
    Ok(())
}

/// Fails unless the match ended, or one of the two ends chose to leave it.
pub(crate) fn check_ending(session: &Session, server: Dialled) -> Result<()> {
    let Some(reason) = session.close_reason() else { return Ok(()) };
    let advice = match reason.cause {
        Cause::Left | Cause::AuthorityLeft => return Ok(()),
        Cause::Desynced => return Err(Error::check_failed(reason)),
        Cause::Incompatible => "; both need the same --level and the same version",
        Cause::WrongKey => "; only `serve --key FILE` keeps its key from one run to the next",
        Cause::TimedOut if matches!(server, Dialled::Server(_)) => {
            "; is `lockstride serve` running there?"
        }
        _ => "",
    };
    Err(Error::unusable(format_args!("{server}: {reason}{advice}")))
}

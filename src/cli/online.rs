//! The flags that host or join an online game.

use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::arguments::PlayArgs;
use super::{CliError, print_diagnostic};
use crate::app::event_text;
use crate::net::{
    Address, AllowedAssistance, DEFAULT_PORT, JoinPolicy, NetworkPolicy, PeerStatus, Relays, TransportKind,
};
use crate::rules::Colour;
use crate::session::{HostAction, HostOptions, Session, SessionEvent};
use crate::storage;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Two computers")]
pub struct OnlineFlags {
    /// Wait for a guest [default: all addresses, UDP port 41919; port 0 selects an unused port]
    #[arg(long, value_name = "ADDRESS:PORT", num_args = 0..=1, default_missing_value = "")]
    host: Option<String>,
    /// Join with an invite, or send a join request to host[:port]
    #[arg(short, long, value_name = "INVITE", conflicts_with = "host")]
    connect: Option<String>,
    /// Resume the last online game, with the same invite
    #[arg(long, conflicts_with_all = ["host", "connect", "file"])]
    rejoin: bool,
    /// The host's colour [default: black]
    #[arg(long = "as", value_name = "COLOUR", requires = "host", ignore_case = true, value_parser = ["black", "white"])]
    colour: Option<String>,
    /// Accept the first join request without confirmation
    #[arg(long, requires = "host")]
    open: bool,
    /// Disable hints, reading aids and private variations for both players
    #[arg(long, requires = "host")]
    no_aids: bool,
    /// A public host name or address to put in the invite; its port must be forwarded to this computer
    #[arg(long, value_name = "HOST[:PORT]", requires = "host")]
    public: Option<String>,
    /// The relay to use instead of the standard relays (https://HOST[:PORT]), or `off` for none
    #[arg(long, value_name = "URL", requires = "host")]
    relay: Option<String>,
    /// A PEM certificate to trust for a relay
    #[arg(long, value_name = "FILE")]
    relay_certificate: Option<PathBuf>,
    /// Your name, as the other player sees it
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
}

impl OnlineFlags {
    pub fn is_online(&self) -> bool {
        self.host.is_some() || self.connect.is_some() || self.rejoin
    }

    pub fn create_network(&self) -> Result<TransportKind, CliError> {
        let read = |path: &PathBuf| {
            storage::read_file(path).map_err(|cause| format!("--relay-certificate {}: {cause}", path.display()))
        };
        let is_local_only =
            std::env::var_os("LINELESS_LOCAL_ONLY").is_some_and(|value| !value.is_empty() && value != "0");
        let relay_certificates = self.relay_certificate.as_ref().map(read).transpose()?;
        Ok(TransportKind::Sockets(NetworkPolicy { is_local_only, relay_certificates }))
    }

    fn parse_relays(&self) -> Result<Option<Relays>, CliError> {
        Ok(match self.relay.as_deref() {
            None => Some(Relays::Standard),
            Some(off) if off.eq_ignore_ascii_case("off") => None,
            Some(urls) => Some(urls.parse().map_err(|error| format!("--relay {urls}: {error}, or off"))?),
        })
    }
}

impl PlayArgs {
    /// Reinterprets the value of `--host` as the game file if it is an existing file, as in `--host game.ron`.
    pub fn with_file_after_host(mut self) -> Self {
        if self.file.is_none()
            && let Some(text) = &mut self.online.host
            && parse_listen_address(text).is_none()
            && Path::new(text).extension().is_some()
            && Path::new(text).exists()
        {
            self.file = Some(std::mem::take(text).into());
        }
        self
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum WaitMode {
    /// For GTP: a guest blocks until it has the host's game, and a host rejects join requests, having no user to ask.
    UntilJoined,
    /// For the window and the terminal, which display the connection's progress themselves.
    NoWait,
}

/// Hosts, joins or rejoins a game if the flags request it. Fails if the flags conflict or the connection fails.
pub fn start_online_game(
    session: &mut Session,
    play_args: &PlayArgs,
    default_name: &str,
    wait_mode: WaitMode,
) -> Result<(), CliError> {
    let flags = &play_args.online;
    let name = flags.name.as_deref().unwrap_or(default_name);
    let join_policy = match wait_mode {
        _ if flags.open => JoinPolicy::AdmitFirst,
        WaitMode::UntilJoined => JoinPolicy::TurnAway,
        WaitMode::NoWait => JoinPolicy::Ask,
    };
    if let Some(address) = &flags.host {
        start_hosting(session, flags, address, name, join_policy)
    } else if flags.is_online() && (play_args.file.is_some() || play_args.game.is_given()) {
        Err("the host chooses the game; leave out the file and the game's options".into())
    } else if let Some(target) = &flags.connect {
        session.join_game(target.parse()?, name)?;
        if wait_mode == WaitMode::UntilJoined { wait_until_joined(session) } else { Ok(()) }
    } else if flags.rejoin {
        Ok(session.resume_latest_online_game(join_policy)?)
    } else if flags.name.is_some() {
        Err("a name is for a game between two computers; add --host or -c".into())
    } else {
        Ok(())
    }
}

fn start_hosting(
    session: &mut Session,
    flags: &OnlineFlags,
    address: &str,
    name: &str,
    join_policy: JoinPolicy,
) -> Result<(), CliError> {
    let format_address_error = || {
        format!(
            "--host {address}: expected an existing file or an address; write one like 192.168.1.2:{DEFAULT_PORT}, or only a port"
        )
    };
    let is_white = flags.colour.as_ref().is_some_and(|colour| colour.eq_ignore_ascii_case("white"));
    flags.public.as_deref().map(str::parse::<Address>).transpose()?;
    session.host_or_resume(HostOptions {
        address: parse_listen_address(address).ok_or_else(format_address_error)?,
        colour: if is_white { Colour::White } else { Colour::Black },
        allowed_assistance: if flags.no_aids { AllowedAssistance::NONE } else { AllowedAssistance::ALL },
        join_policy,
        name: name.into(),
        relays: flags.parse_relays()?,
    })?;
    let Some(public) = &flags.public else { return Ok(()) };
    Ok(session.apply_host_action(HostAction::SetPublicAddress(public.clone()))?)
}

/// Parses `ip:port`, where either part is optional. The only host name accepted is `localhost`, because a host binds
/// to a local address.
fn parse_listen_address(text: &str) -> Option<SocketAddr> {
    let default_address = HostOptions::default().address;
    let text = text.trim().replacen("localhost", "127.0.0.1", 1);
    let only_ip = || Some(SocketAddr::new(text.trim_matches(['[', ']']).parse::<IpAddr>().ok()?, DEFAULT_PORT));
    let only_port = || Some(SocketAddr::new(default_address.ip(), text.trim_prefix(':').parse().ok()?));
    if text.is_empty() { Some(default_address) } else { text.parse().ok().or_else(only_ip).or_else(only_port) }
}

fn wait_until_joined(session: &mut Session) -> Result<(), CliError> {
    while session.get_online_status().is_some_and(|online| online.peer_status != PeerStatus::Connected) {
        session.wait_and_step(Duration::from_secs(1));
        for event in session.take_events() {
            match event {
                SessionEvent::Disconnected(error) => return Err(error.into()),
                other => {
                    if let Some(text) = event_text::format_event(&other, session) {
                        print_diagnostic(&text);
                    }
                }
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::parse_listen_address;

    #[test]
    fn listen_address_accepts_missing_host_or_port() {
        let read = |text| parse_listen_address(text).map(|address| address.to_string()).unwrap_or_default();
        let texts = ["", "5000", ":0", "127.0.0.1", "localhost:7", "::1", "[::1]:7", "game.ron", "127.0.0.1:99999"];
        let expected =
            ["[::]:41919", "[::]:5000", "[::]:0", "127.0.0.1:41919", "127.0.0.1:7", "[::1]:41919", "[::1]:7", "", ""];
        assert_eq!(texts.map(read), expected);
    }
}

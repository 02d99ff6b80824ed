//! The form that hosts or joins a game, and then manages the online session.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use super::{Form, FormBuilder, FormContext, FormSubmission, StatusIndicator, TextField, TextKind};
use crate::app::{HostSettings, event_text, is_invite, share_text};
use crate::net::{AddressScope, GatewaySearch, MdnsService, PeerStatus, Relays};
use crate::rules::Colour;
use crate::session::{HostAction, HostRole, OnlineStatus, PortMappingState, Session};

pub(super) struct OnlineForm {
    is_joining: bool,
    is_online: bool,
    /// Whether a peer was present in the previous frame. The dialog closes when a peer arrives.
    had_peer: bool,
    name: String,
    host_settings: HostSettings,
    address: String,
    target: String,
    public_name: String,
    /// Whether `public_name` has been edited since it was last submitted.
    is_public_name_edited: bool,
    /// The invite that was last copied to the clipboard.
    copied_invite: String,
    relay: RelayChoice,
    custom_relay: String,
    is_spectator_invite: bool,
    /// Whether the address and relay fields are visible. They start visible if they differ from the defaults.
    is_advanced: bool,
    /// The local network discovery service, which starts when the join tab is first opened.
    discovery: Option<Option<MdnsService>>,
}

#[derive(Clone, Copy, PartialEq)]
enum RelayChoice {
    Standard,
    Custom,
    Off,
}

fn has_peer(session: &Session) -> bool {
    session.get_join_request().is_some()
        || session.get_online_status().is_some_and(|online| online.peer_status == PeerStatus::Connected)
}

impl OnlineForm {
    /// Creates the form. `target` is a pasted invite that cannot be used until the user enters a name.
    pub fn new(
        host_settings: HostSettings,
        target: Option<String>,
        FormContext { session, preferences, .. }: FormContext,
    ) -> Self {
        let (relay, custom_relay) = match &host_settings.relays {
            Some(Relays::Standard) => (RelayChoice::Standard, String::new()),
            Some(Relays::Named(urls)) => (RelayChoice::Custom, urls.join(", ")),
            None => (RelayChoice::Off, String::new()),
        };
        Self {
            is_advanced: relay != RelayChoice::Standard || host_settings.address != HostSettings::default().address,
            relay,
            custom_relay,
            // The player invite is no longer needed once the guest is connected.
            is_spectator_invite: session
                .get_online_status()
                .is_some_and(|online| online.peer_status == PeerStatus::Connected),
            discovery: None,
            is_joining: target.is_some(),
            is_online: session.get_online_status().is_some(),
            had_peer: has_peer(session),
            name: preferences.name.clone(),
            address: host_settings.address.to_string(),
            host_settings,
            target: target.unwrap_or_default(),
            public_name: String::new(),
            is_public_name_edited: false,
            copied_invite: String::new(),
        }
    }

    fn add_name_field(&mut self, builder: &mut dyn FormBuilder) -> String {
        builder.add_text_field(
            TextField { label: "Your name", hint: "As your friend will see it", kind: TextKind::Name },
            &mut self.name,
        );
        self.name.trim().into()
    }

    fn build_join_tab(&mut self, builder: &mut dyn FormBuilder, session: &Session) -> Option<FormSubmission> {
        let was_empty = self.target.is_empty();
        let hint = "The invite or the turn that your friend sent you";
        builder.add_text_field(TextField { label: "Invite", hint, kind: TextKind::Pasted }, &mut self.target);
        builder.add_help_text(match is_invite(&self.target) {
            true => "Now give your name, so that the others know who has come.",
            false => "With no invite, type the host's name or address to knock. You then both see a code to compare.",
        });
        let name = self.add_name_field(builder);
        // A pasted invite is submitted immediately, unless the name is empty.
        let is_pasted = was_empty && is_invite(&self.target) && !name.is_empty();
        let mut target = (builder.add_submit_button("Join") || is_pasted).then(|| self.target.clone());
        if let Some(discovery) = self.discovery.get_or_insert_with(|| session.start_discovery()) {
            let games = discovery.list_games();
            builder.add_note(if games.is_empty() {
                "Games on your network will be listed here."
            } else {
                "On your network:"
            });
            for game in games {
                let host_name = if game.name.is_empty() { "Somebody" } else { &game.name };
                if builder.add_button(&format!("{host_name}: {}", game.game), &format!("Knock at {}", game.address)) {
                    target = Some(game.address.to_string());
                }
            }
        }
        target.map(|target| FormSubmission::Join { name, target })
    }

    fn build_host_tab(&mut self, builder: &mut dyn FormBuilder, session: &Session) -> Option<FormSubmission> {
        builder.add_note(&format!(
            "The game on the board, as it stands: {}. Play it live, or send each other your turns by message.",
            event_text::format_settings(session.game().get_settings())
        ));
        let name = self.add_name_field(builder);
        let HostSettings { colour, allowed_assistance: aids, .. } = &mut self.host_settings;
        builder.add_selector("You play", colour, Colour::BOTH.map(|colour| (colour, colour.to_string())));
        builder.add_toggle("Reading aids", "Both may see liberties, atari, life and territory", &mut aids.reading);
        builder.add_toggle("Advice", "Both may ask for hints and advice", &mut aids.advice);
        builder.add_toggle("Trying it", "Both may play out lines in private", &mut aids.scratch);
        builder.add_toggle("Advanced", "Choose the address and the relay", &mut self.is_advanced);
        if self.is_advanced {
            self.add_address_fields(builder);
            self.add_relay_fields(builder);
        }
        builder.add_submit_button("Host this game").then(|| match self.parse_relays() {
            Ok(relays) => FormSubmission::Host {
                name,
                address: self.address.clone(),
                host_settings: HostSettings { relays, ..self.host_settings.clone() },
            },
            Err(cause) => FormSubmission::Invalid(cause),
        })
    }

    fn add_address_fields(&mut self, builder: &mut dyn FormBuilder) {
        let default_address = HostSettings::default().address;
        let parsed_address = self.address.trim().parse::<SocketAddr>().ok();
        let mut ip = parsed_address.map(|address| address.ip());
        let networks =
            [(default_address.ip(), "Every network"), (IpAddr::from(Ipv4Addr::LOCALHOST), "This computer only")];
        if builder.add_selector("Listen on", &mut ip, networks.map(|(ip, title)| (Some(ip), title)))
            && let Some(ip) = ip
        {
            self.address = SocketAddr::new(ip, parsed_address.unwrap_or(default_address).port()).to_string();
        }
        let hint = "An address and a UDP port; port 0 takes a free one";
        builder.add_text_field(TextField { label: "Address", hint, kind: TextKind::Line }, &mut self.address);
    }

    fn add_relay_fields(&mut self, builder: &mut dyn FormBuilder) {
        use RelayChoice::{Custom, Off, Standard};
        builder.add_selector("Relay", &mut self.relay, [(Standard, "Standard"), (Custom, "My own"), (Off, "None")]);
        match self.relay {
            Standard => builder.add_help_text(
                "Gets through any router. Somebody else runs it, and sees both addresses but not the game.",
            ),
            Custom => {
                let field = TextField { label: "Its address", hint: "https://relay.example.org", kind: TextKind::Line };
                builder.add_text_field(field, &mut self.custom_relay);
            }
            Off => builder.add_help_text("Your friend must be on your network, or your router must let the port in."),
        }
    }

    fn parse_relays(&self) -> Result<Option<Relays>, String> {
        match self.relay {
            RelayChoice::Standard => Ok(Some(Relays::Standard)),
            RelayChoice::Custom => self.custom_relay.parse::<Relays>().map(Some).map_err(|error| error.to_string()),
            RelayChoice::Off => Ok(None),
        }
    }

    fn add_invite_fields(
        &mut self,
        builder: &mut dyn FormBuilder,
        session: &Session,
        online: OnlineStatus,
    ) -> Option<FormSubmission> {
        let host_session = session.get_host_role()?;
        self.is_spectator_invite =
            builder.add_tabs("Invite", self.is_spectator_invite.into(), &["To play", "To watch"]) == 1;
        let invite = if self.is_spectator_invite {
            host_session.create_spectator_invite()
        } else {
            host_session.create_invite()
        };
        let invite_text = invite.to_string();
        builder.add_note(match self.is_spectator_invite {
            true => "Whoever pastes this invite onto their board can watch and chat, and nothing more.",
            false => "Send this invite to your friend, who pastes it onto their board. The copy includes instructions and the game so far, so you need not stay online.",
        });
        builder.add_copyable_text(&invite_text);
        let relay_scope = invite.rendezvous.as_ref().map(|relay_address| relay_address.relays.get_scope());
        let scope = relay_scope
            .filter(|_| online.has_relay)
            .map_or(invite.get_scope(), |relayed_scope| relayed_scope.max(invite.get_scope()));
        builder.add_note(&match &invite.rendezvous {
            Some(_) if !online.has_relay => format!("No relay has answered yet. {scope}"),
            Some(relay_address) if relay_address.relays == Relays::Standard => {
                format!("{scope} It uses a relay that somebody else runs.")
            }
            _ => scope.to_string(),
        });
        let label = if self.copied_invite == invite_text { "Copy the invite again" } else { "Copy the invite" };
        let is_copied = if self.is_public_name_edited && !self.is_spectator_invite {
            builder.add_button(label, "")
        } else {
            builder.add_submit_button(label)
        };
        if is_copied {
            let format_message =
                if self.is_spectator_invite { share_text::format_spectator_invite } else { share_text::format_invite };
            builder.copy_to_clipboard(&format_message(session, host_session));
            self.copied_invite = invite_text;
        }
        if self.is_spectator_invite {
            let spectators = &session.get_participants().spectator_names;
            builder.add_note(&if spectators.is_empty() {
                "Nobody is watching.".into()
            } else {
                format!("Watching: {}", spectators.join(", "))
            });
            return builder
                .add_button("Withdraw it", "Sends the watchers away, and makes a new invite.")
                .then_some(FormSubmission::HostAction(HostAction::NewSpectatorInvite));
        }
        let needs_port = !matches!(scope, AddressScope::Loopback | AddressScope::Relayed);
        self.is_public_name_edited &= needs_port && self.is_advanced;
        let is_renewed =
            builder.add_button("New invite", "Makes every earlier invite to play useless, and frees the seat.");
        if needs_port {
            builder.add_toggle("Advanced", "Open a port, or give a public address", &mut self.is_advanced);
        }
        let port_action =
            if needs_port && self.is_advanced { self.add_port_mapping_fields(builder, host_session) } else { None };
        let host_action = port_action.or(is_renewed.then_some(HostAction::NewInvite));
        host_action.map(FormSubmission::HostAction).or(is_copied.then_some(FormSubmission::InviteCopied))
    }

    fn add_port_mapping_fields(
        &mut self,
        builder: &mut dyn FormBuilder,
        host_session: &HostRole,
    ) -> Option<HostAction> {
        let is_mapping_requested =
            builder.add_button("Ask my router to open the port", "For a guest outside your network.");
        let state = host_session.get_port_mapping_state();
        match state {
            PortMappingState::NotRequested => {}
            PortMappingState::Requesting => builder.add_note("Asking the router…"),
            PortMappingState::Opened(public_address) => {
                builder.add_note(&format!("The router forwards {public_address}. Copy the invite again."))
            }
            PortMappingState::Failed(cause) => builder.add_error(&cause.to_string()),
        }
        let field = TextField { label: "Public name", hint: "home.example.org", kind: TextKind::Line };
        self.is_public_name_edited |= builder.add_text_field(field, &mut self.public_name);
        let port = host_session.get_port();
        builder.add_help_text(&format!(
            "If you forward UDP port {port} yourself: the name or address that the guest can reach."
        ));
        if self.is_public_name_edited && builder.add_submit_button("Put that name in the invite") {
            self.is_public_name_edited = false;
            return Some(HostAction::SetPublicAddress(self.public_name.trim().into()));
        }
        (is_mapping_requested && matches!(state, PortMappingState::NotRequested | PortMappingState::Failed(_)))
            .then_some(HostAction::RequestPortMapping(GatewaySearch::for_local_network()))
    }
}

impl Form for OnlineForm {
    fn get_title(&self) -> String {
        if self.is_online { "Your game online" } else { "Play a friend online" }.into()
    }

    fn build_fields(
        &mut self,
        builder: &mut dyn FormBuilder,
        FormContext { session, .. }: FormContext,
    ) -> Option<FormSubmission> {
        self.is_online = session.get_online_status().is_some();
        let Some(online) = session.get_online_status() else {
            self.is_joining =
                builder.add_tabs("I want to", self.is_joining.into(), &["Host a game", "Join a game"]) == 1;
            return if self.is_joining {
                self.build_join_tab(builder, session)
            } else {
                self.build_host_tab(builder, session)
            };
        };
        if let Some(code) = online.verification_code {
            builder.add_status(StatusIndicator::Waiting, "Knocking, with this check code");
            builder.add_verification_code(&code.to_string());
            builder.add_note("Tell the host this code. If their screen shows the same one, they can let you in.");
        } else {
            builder.add_status(StatusIndicator::from(online.peer_status), &online.to_string());
        }
        if online.peer_status == PeerStatus::Lost && session.seats.get_own_colour().is_some() {
            builder.add_note(
                "You can play on by message: copy your turn, send it by any messenger or by mail, and paste the answer \
                 onto the board. The two programs connect again whenever both have this game open.",
            );
        }
        if session.has_turn_to_send() && builder.add_button("Copy my turn", "Everything that your friend may lack.") {
            return Some(FormSubmission::CopyTurn);
        }
        let host_submission = self.add_invite_fields(builder, session, online);
        let (label, tooltip) = match online.peer_status {
            _ if session.seats.get_own_colour().is_some() => {
                ("Leave for good…", "To put it aside instead, just start or open another game.")
            }
            PeerStatus::Waiting => ("Give up", "Goes back to your own board."),
            _ => ("Leave", "Stops watching. The game stays on this board."),
        };
        if builder.add_button(label, tooltip) {
            return Some(FormSubmission::Leave);
        }
        let has_peer_arrived = !std::mem::replace(&mut self.had_peer, has_peer(session)) && self.had_peer;
        host_submission.or(has_peer_arrived.then_some(FormSubmission::Done))
    }
}

impl From<PeerStatus> for StatusIndicator {
    fn from(presence: PeerStatus) -> Self {
        match presence {
            PeerStatus::Connected => StatusIndicator::Connected,
            PeerStatus::Waiting => StatusIndicator::Waiting,
            PeerStatus::Lost => StatusIndicator::Disconnected,
        }
    }
}

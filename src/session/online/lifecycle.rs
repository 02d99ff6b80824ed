//! Takes the session online, as host or guest, and offline again.

use std::time::Duration;

use super::{HostOptions, HostedGame, OnlineSession, ResumeState, SavedOnlineGame, StartMode, create_name_command};
use crate::game::{Actor, Annotation, Game, GameCommand};
use crate::net::{self, JoinPolicy, JoinTarget, MdnsService};
use crate::rules::Colour;
use crate::session::{Adviser, LocalControl, Seat, Session, SessionError, SessionEvent, SessionNotice, SessionWarning};

impl Session {
    /// Hosts the current game. Fails if the session is online, the name is too long or listening fails.
    pub fn host_game(&mut self, options: HostOptions) -> Result<(), SessionError> {
        let name_command = create_name_command(&self.game, options.colour, &options.name);
        name_command.iter().try_for_each(net::check_command_size)?;
        self.go_online(StartMode::Host(&options))?;
        if let Some(name_command) = name_command {
            self.dispatch_command(name_command)?;
        }
        self.schedule_save(Duration::ZERO);
        self.flush_messages();
        Ok(())
    }

    /// Hosts the current game or, if a process that hosted it on this port was killed, resumes that game with the same
    /// invite, so that repeating the command line restarts the host.
    pub fn host_or_resume(&mut self, options: HostOptions) -> Result<(), SessionError> {
        let interrupted_game = SavedOnlineGame::find_interrupted_game(
            self.options.data_directory.as_ref(),
            self.game.record(),
            options.address,
        );
        let Some((autosave_file, hosted_game, game)) = interrupted_game else { return self.host_game(options) };
        if hosted_game.match_options.host != options.colour {
            self.swap_seats();
        }
        self.begin_game(game, Some(autosave_file))?;
        let hosted_game = HostedGame { join_policy: options.join_policy, relays: options.relays, ..hosted_game };
        self.go_online(StartMode::Resume(ResumeState::Host(hosted_game), options.join_policy))?;
        self.events.push(SessionEvent::Notice(SessionNotice::HostingResumed));
        Ok(())
    }

    /// Resumes the most recent unlocked online game, with its bots unless others are already seated. `join_policy`
    /// applies to join requests. Fails if there is no such game.
    pub fn resume_latest_online_game(&mut self, join_policy: JoinPolicy) -> Result<(), SessionError> {
        let SavedOnlineGame { autosave_file, state, record } =
            SavedOnlineGame::iter_available(self.options.data_directory.as_ref())
                .next()
                .ok_or(SessionError::NoSavedConnection)?;
        if !self.seats.has_computer() {
            self.restore_seats(autosave_file.path());
        }
        self.begin_game(Game::from_record(record), Some(autosave_file))?;
        self.go_online(StartMode::Resume(state, join_policy))
    }

    /// Starts joining `target`. An online game is put aside, and a local one stays until the host's arrives. A later
    /// failure emits [`SessionEvent::Disconnected`].
    pub fn join_game(&mut self, target: JoinTarget, name: &str) -> Result<(), SessionError> {
        net::check_command_size(&GameCommand::Annotate(Annotation::Name(Colour::Black, name.trim().into())))?;
        if self.suspend_online_game()? {
            self.begin_game(Game::with_fair_komi(), None)?;
        }
        self.go_online(StartMode::Join(target, name))
    }

    /// Replaces the current game with `game`. An online game is put aside.
    pub fn switch_game(&mut self, game: Game) -> Result<(), SessionError> {
        self.suspend_online_game()?;
        self.begin_game(game, None)
    }

    /// Goes offline, notifies the peer and retains the files that resume the online game. Fails if it is not saved.
    /// Returns whether the session's game was online. The caller must then replace it, or it could diverge.
    pub(in crate::session) fn suspend_online_game(&mut self) -> Result<bool, SessionError> {
        let is_online_game = self.seats.control != LocalControl::Both;
        if is_online_game && !self.save_now() {
            return Err(SessionError::UnsavedOnlineGame);
        }
        if let Some(online) = &mut self.online {
            online.suspend(&mut self.jobs);
            self.go_offline();
        }
        if is_online_game {
            self.autosave.set_reusable(false);
            self.events.push(SessionEvent::Notice(SessionNotice::Suspended));
        }
        Ok(is_online_game)
    }

    /// Closes the connection permanently and notifies the peer. The current game is retained.
    pub fn leave_online_game(&mut self) {
        if let Some(online) = &mut self.online {
            online.leave(&mut self.jobs);
            self.remove_resume_files();
            self.go_offline();
        }
    }

    /// Discovers games on the local network until the returned service is dropped. Each result wakes the session.
    pub fn start_discovery(&self) -> Option<MdnsService> {
        MdnsService::browse_games(&self.options.network, self.jobs.create_waker())
    }

    /// Hosts or joins again if the autosave that was just loaded has a link file.
    pub(in crate::session) fn resume_connection(&mut self) {
        let Some(state) = self.autosave.get_file().and_then(|file| ResumeState::load(file.path())) else { return };
        if let Err(error) = state.and_then(|state| self.go_online(StartMode::Resume(state, JoinPolicy::Ask))) {
            self.events.push(SessionEvent::Warning(SessionWarning::ConnectionNotResumed(error)));
        }
    }

    fn go_online(&mut self, mode: StartMode) -> Result<(), SessionError> {
        if self.online.is_some() {
            return Err(SessionError::Online);
        }
        let autosave_file = self.autosave.get_file();
        let wake = self.jobs.create_waker();
        self.online = Some(OnlineSession::new(mode, &mut self.game, autosave_file, &self.options, wake, self.now)?);
        self.update_local_control();
        self.flush_messages();
        self.jobs.create_waker()();
        Ok(())
    }

    pub(super) fn remove_resume_files(&mut self) {
        self.autosave
            .get_file()
            .filter(|_| self.seats.control != LocalControl::Both)
            .inspect(|autosave_file| SavedOnlineGame::remove_sidecar_files(autosave_file));
    }

    pub(super) fn go_offline(&mut self) {
        self.online.take().and_then(|mut online| online.flush_messages(None, &self.game, self.now));
        if std::mem::take(&mut self.seats.control) != LocalControl::Both {
            // No peer remains to answer a proposal, and the clocks must not run after one side has left.
            self.game.submit_command(Actor::Session, GameCommand::Decline).ok();
            self.clocks.stop_until_next_move();
            self.bots.is_paused |= self.game.get_settings().clock.is_some() && self.seats.has_computer();
            self.bots.cancel_move(self.now);
        }
        self.update_clock_stop_reason();
    }

    /// Updates the locally controlled colours from the connection, and resets the seats of the other colours.
    pub(in crate::session) fn update_local_control(&mut self) {
        self.seats.control = self.online.as_ref().map_or(LocalControl::Both, OnlineSession::get_local_control);
        for colour in Colour::BOTH {
            if !self.seats.is_local(colour) {
                self.assign_seat(colour, Seat::Human, Adviser::None);
            }
        }
        self.update_clock_stop_reason();
    }
}

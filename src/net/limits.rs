//! The size limits, rate limits and timeouts of the protocol.

use std::time::{Duration, Instant};

/// The size limit for a message from a peer that has not been admitted.
pub const MAX_HANDSHAKE_MESSAGE_BYTES: usize = 1 << 10;
/// The size limit for an encoded command. Filling the largest board with ghosts uses a fifth of it.
pub const MAX_COMMAND_BYTES: usize = 1 << 18;
/// The size limit for a command plus its message header.
pub const MAX_GUEST_MESSAGE_BYTES: usize = MAX_COMMAND_BYTES + 256;
/// The size limit for a host message, which may contain a compressed record.
pub const MAX_HOST_MESSAGE_BYTES: usize = 16 << 20;
pub const MAX_CHAT_CHARS: usize = 1000;
pub const MAX_NAME_CHARS: usize = 100;
/// The maximum number of a guest's requests that await a response.
pub const MAX_PENDING_REQUESTS: usize = 64;
/// The maximum number of unacknowledged entries in a host's log. With more, its next turn carries the whole game.
pub const MAX_LOG_ENTRIES: usize = 256;
/// The size limit for an encoded turn. It holds a command of the maximum size, or a game of thousands of moves.
pub const MAX_TURN_BYTES: usize = 1 << 19;
/// The length of the start of a pasted text that is searched for turns.
pub const MAX_PASTED_TURN_BYTES: usize = 2 << 20;
/// The maximum number of turns that are read from one pasted text.
pub const MAX_PASTED_TURNS: usize = 1000;
/// The maximum number of connections that await admission.
pub const MAX_PENDING_CONNECTIONS: usize = 16;
pub const MAX_SPECTATORS: usize = 64;
/// A spectator sends only chat lines, with up to 4 bytes for each character.
pub const MAX_SPECTATOR_MESSAGE_BYTES: usize = 4 * MAX_CHAT_CHARS + 16;
/// These three limits apply to a presented board. `MAX_GHOSTS` applies to each kind of ghost separately.
pub const MAX_VARIATION_MOVES: usize = 2000;
pub const MAX_GHOSTS: usize = 4000;
pub const MAX_MARKS: usize = 400;
/// Presented variations are not added to a record with this many nodes, so that they cannot fill it.
pub const MAX_NODES_FOR_VARIATIONS: usize = 100_000;
/// The connection limit, which applies separately to the port and to the relay endpoint.
pub const MAX_CONNECTIONS: usize = 256;

/// A message costs 1 token, plus 1 for each KiB.
pub const MESSAGE_RATE: RateLimit = RateLimit { burst: 5000, refill_interval: Duration::from_millis(2) };
/// The cost of a join in `MESSAGE_RATE` tokens. It is high because the host responds with its whole record.
pub const JOIN_COST: u32 = 250;
pub const CHAT_RATE: RateLimit = RateLimit { burst: 20, refill_interval: Duration::from_millis(500) };
/// This limit and the next are shared by all spectators.
pub const SPECTATOR_JOIN_RATE: RateLimit =
    RateLimit { burst: 2 * MAX_SPECTATORS as u32, refill_interval: Duration::from_millis(500) };
pub const SPECTATOR_CHAT_RATE: RateLimit = RateLimit { burst: 40, refill_interval: Duration::from_millis(250) };
pub const JOIN_REQUEST_RATE: RateLimit = RateLimit { burst: 5, refill_interval: Duration::from_secs(10) };
/// Limits a guest's reconnections after protocol violations, and the host's reports of refused connections.
pub const VIOLATION_RATE: RateLimit = RateLimit { burst: 5, refill_interval: Duration::from_secs(60) };

pub const KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(2);
/// The game clocks pause when no packet has been received for this duration.
pub const CLOCK_PAUSE_TIMEOUT: Duration = Duration::from_secs(3);
/// The QUIC idle timeout, which starts at the first unacknowledged keep-alive.
pub const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
/// The connection counts as lost after this duration without a packet, regardless of the transport's state.
pub const CONNECTION_LOSS_TIMEOUT: Duration = Duration::from_secs(13);
/// The timeout of one attempt to connect to all of a host's addresses.
pub const DIAL_TIMEOUT: Duration = Duration::from_secs(4);
/// A first join is retried until this duration has elapsed.
pub const FIRST_JOIN_TIMEOUT: Duration = Duration::from_secs(7);
/// Direct addresses are tried for this duration before a relay, so that a local guest contacts no third party.
pub const RELAY_DIAL_DELAY: Duration = Duration::from_millis(300);
/// Messages to spectators are delayed by this duration, so that they do not delay messages to the players.
pub const SPECTATOR_DELAY: Duration = Duration::from_millis(20);
pub const RECONNECT_DELAY: Duration = Duration::from_millis(500);
/// The time that a new connection has to complete its handshake.
pub const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// The time that the host's user has to answer a join request.
pub const JOIN_REQUEST_TIMEOUT: Duration = Duration::from_secs(120);

/// Allows `burst` tokens at once, and then one more token for each `refill_interval`.
#[derive(Clone, Copy, Debug)]
pub struct RateLimit {
    pub burst: u32,
    pub refill_interval: Duration,
}

/// A token bucket that enforces a [`RateLimit`].
#[derive(Debug)]
pub struct RateLimiter {
    rate: RateLimit,
    /// The time at which the bucket will be full again.
    full_at: Option<Instant>,
}

impl RateLimiter {
    pub fn new(rate: RateLimit) -> Self {
        Self { rate, full_at: None }
    }

    /// Removes `token_count` tokens and returns true if they are available. Otherwise it removes none.
    pub fn try_acquire(&mut self, token_count: u32, now: Instant) -> bool {
        let full_at = self.full_at.map_or(now, |time| time.max(now)) + self.rate.refill_interval * token_count;
        let is_available = full_at <= now + self.rate.refill_interval * self.rate.burst;
        if is_available {
            self.full_at = Some(full_at);
        }
        is_available
    }
}

/// Returns the rate-limiter cost of a message: 1 token, plus 1 for each KiB of `byte_count`.
pub fn compute_message_cost(byte_count: usize) -> u32 {
    1 + (byte_count >> 10) as u32
}

//! The sending side of a connection. Chat messages, files and pings share the wire, and none has priority.

use std::time::Duration;

use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::time::{Instant, sleep, sleep_until};

/// A ping is due this long after the last one, however busy the wire is.
pub const PING_EVERY: Duration = Duration::from_secs(30);

/// What goes onto the wire.
#[derive(Debug)]
pub enum Frame {
    /// A chat message, by its number.
    Chat(u32),
    /// A file, by its number.
    File(u32),
    /// A sign of life.
    Ping,
}

/// Where the application puts what it wants sent.
pub struct Queues {
    /// Takes chat messages.
    pub chats: Sender<u32>,
    /// Takes files.
    pub files: Sender<u32>,
}

/// Merges the queues and the pings.
pub struct Outbox {
    chats: Receiver<u32>,
    files: Receiver<u32>,
    next_ping: Instant,
}

impl Outbox {
    /// An outbox whose queues each have this much room.
    pub fn new(room: usize) -> (Self, Queues) {
        let (chat_sender, chats) = channel(room);
        let (file_sender, files) = channel(room);
        let outbox = Self { chats, files, next_ping: Instant::now() + PING_EVERY };
        (outbox, Queues { chats: chat_sender, files: file_sender })
    }

    /// Waits for a frame. If several are ready, it is any of them, and the others stay.
    pub async fn next(&mut self) -> Frame {
        let frame = tokio::select! {
            Some(number) = self.chats.recv() => Frame::Chat(number),
            Some(number) = self.files.recv() => Frame::File(number),
            () = sleep_until(self.next_ping) => Frame::Ping,
        };
        if matches!(frame, Frame::Ping) {
            self.next_ping = Instant::now() + PING_EVERY;
        }
        frame
    }
}

/// Whether the peer's acknowledgement comes in time. On the dot, it may go either way.
pub async fn deliver(acknowledgement: impl Future<Output = ()>, patience: Duration) -> bool {
    tokio::select! {
        () = acknowledgement => true,
        () = sleep(patience) => false,
    }
}

//! `tokio::select!` picks among its ready branches at random. The models allow each pick, and the tests follow it.

use std::collections::VecDeque;
use std::time::Duration;

use outbox::{Frame, Outbox, PING_EVERY, Queues, deliver};
use tokio::sync::mpsc::Sender;
use tokio::time::{Instant, sleep, timeout};

ritedap::model! {
    lts wire {
        action chat, upload, wait;
        /// Takes one frame, if any is ready.
        #[observed] action next;
        const ROOM = 2;
        var chats: 0..=ROOM = 0;
        var files: 0..=ROOM = 0;
        var ping_is_due: bool = false;
        state open;

        start -> open;
        #[output("queued")] open -[chat if chats < ROOM => chats += 1]-> open;
        #[output("full")] open -[chat else]-> open;
        #[output("queued")] open -[upload if files < ROOM => files += 1]-> open;
        #[output("full")] open -[upload else]-> open;
        open -[wait => ping_is_due = true]-> open;

        // These guards overlap, and the output tells which one the system took.
        #[output("chat")] open -[next if chats > 0 => chats -= 1]-> open;
        #[output("file")] open -[next if files > 0 => files -= 1]-> open;
        #[output("ping")] open -[next if ping_is_due => ping_is_due = false]-> open;
        #[output("nothing")] open -[next else]-> open;
    }
}

struct Connection {
    outbox: Outbox,
    queues: Queues,
    /// The numbers that each queue should hold.
    chats: VecDeque<u32>,
    files: VecDeque<u32>,
}

fn enqueue(queue: &Sender<u32>, expected: &mut VecDeque<u32>) -> &'static str {
    let number = expected.back().map_or(0, |last| last + 1);
    if queue.try_send(number).is_err() {
        return "full";
    }
    expected.push_back(number);
    "queued"
}

#[ritedap::tests(wire, test = tokio::test(start_paused = true), snapshot)]
impl Connection {
    fn start() -> Self {
        let (outbox, queues) = Outbox::new(wire::ROOM as usize);
        Self { outbox, queues, chats: VecDeque::new(), files: VecDeque::new() }
    }

    fn chat(&mut self) -> &'static str {
        enqueue(&self.queues.chats, &mut self.chats)
    }

    fn upload(&mut self) -> &'static str {
        enqueue(&self.queues.files, &mut self.files)
    }

    async fn wait(&self) {
        sleep(PING_EVERY).await;
    }

    async fn next(&mut self) -> &'static str {
        match timeout(Duration::from_millis(1), self.outbox.next()).await {
            Ok(Frame::Chat(number)) => {
                assert_eq!(Some(number), self.chats.pop_front());
                "chat"
            }
            Ok(Frame::File(number)) => {
                assert_eq!(Some(number), self.files.pop_front());
                "file"
            }
            Ok(Frame::Ping) => "ping",
            Err(_) => "nothing",
        }
    }
}

ritedap::model! {
    activity delivery {
        /// The peer acknowledges after `delay` seconds.
        action send(delay: 1..=9);
        #[observed] decision race;
        const PATIENCE = 5;

        start -> send -> race;
        race -[acknowledged if delay <= PATIENCE]-> end;
        race -[timed_out if delay >= PATIENCE]-> send;
    }
}

#[derive(Default)]
struct Peer {
    has_acknowledged: bool,
}

#[ritedap::tests(delivery, test = tokio::test(start_paused = true), snapshot)]
impl Peer {
    async fn send(&mut self, delay: u64) {
        let (delay, patience) = (Duration::from_secs(delay), Duration::from_secs(delivery::PATIENCE as u64));
        let began = Instant::now();
        self.has_acknowledged = deliver(sleep(delay), patience).await;
        assert_eq!(began.elapsed(), delay.min(patience));
    }

    fn race(&self) -> delivery::Race {
        if self.has_acknowledged { delivery::Race::Acknowledged } else { delivery::Race::TimedOut }
    }
}

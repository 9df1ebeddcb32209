//! The connection state machine of RFC 9293 (sections 3.3.2 and 3.10), against smoltcp.

mod departures;
mod wire;

use smoltcp::socket::tcp;
use smoltcp::time::Duration;
use smoltcp::wire::TcpControl;
use wire::{Acks, Wire};

ritedap::model! {
    /// One connection, as the RFC has it. Each output is the segment that must be sent.
    pub lts rfc9293 {
        #[risk(p = 0.02, damage = 500)]
        action passive_open, active_open, send;
        #[risk(p = 0.1, damage = 500)]
        action close, abort;
        #[risk(p = 0.05, damage = 2000)]
        action get_syn, get_syn_ack, get_ack, get_data;
        /// The far end closes, and does not acknowledge a FIN of ours.
        #[risk(p = 0.1, damage = 1000)]
        action get_fin;
        /// The far end closes, and acknowledges our FIN.
        #[risk(p = 0.2, damage = 1000)]
        action get_fin_ack;
        #[risk(p = 0.2, damage = 3000)]
        action get_rst;
        /// Twice the maximum segment lifetime passes.
        #[risk(p = 0.05, damage = 200)]
        action timeout;

        state closed, listen, syn_sent, syn_received, established;
        state fin_wait_1, fin_wait_2, closing, time_wait, close_wait, last_ack;
        var passive: bool = false;

        start -> closed -> end;

        #[output("")] closed -[passive_open => passive = true]-> listen;
        #[output("SYN")] closed -[active_open => passive = false]-> syn_sent;
        #[output("RST,ACK")] closed -[get_syn]-> closed;
        #[output("RST")] closed | listen -[get_ack]-> _;

        #[output("SYN,ACK")] listen -[get_syn]-> syn_received;
        #[output("ACK")] syn_sent -[get_syn_ack]-> established;
        #[covers("MUST-10")] #[output("SYN,ACK")] syn_sent -[get_syn]-> syn_received;
        #[output("")] syn_received -[get_ack]-> established;
        #[output("ACK")] syn_received | established -[get_fin]-> close_wait;

        #[output("ACK,data")] established | close_wait -[send]-> _;
        #[output("ACK")] established | fin_wait_1 | fin_wait_2 -[get_data]-> _;

        #[output("")] listen | syn_sent -[close]-> closed;
        #[output("FIN,ACK")] syn_received | established -[close]-> fin_wait_1;
        #[output("FIN,ACK")] close_wait -[close]-> last_ack;
        #[output("")] fin_wait_1 -[get_ack]-> fin_wait_2;
        #[output("ACK")] fin_wait_1 -[get_fin]-> closing;
        #[output("ACK")] fin_wait_1 | fin_wait_2 -[get_fin_ack]-> time_wait;
        #[output("")] closing -[get_ack]-> time_wait;
        #[output("")] last_ack -[get_ack]-> closed;
        #[covers("MUST-13")] #[output("")] time_wait -[timeout]-> closed;

        #[output("")] closed | listen -[get_rst]-> _;
        #[covers("MUST-11")] #[output("")] syn_received -[get_rst if passive]-> listen;
        #[covers("MUST-11")] #[output("")] syn_received -[get_rst else]-> closed;
        #[output("")] _ -[get_rst]-> closed;

        #[output("RST")] syn_received | established | fin_wait_1 | fin_wait_2 | close_wait -[abort]-> closed;
        #[output("")] listen | syn_sent | closing | last_ack | time_wait -[abort]-> closed;
    }
}

use rfc9293::State;

// smoltcp departs from the RFC in what is avoided here, so every run names those transitions as uncovered.
// `departures.rs` holds what it does instead.
#[ritedap::tests(rfc9293, snapshot, avoid = [abort, syn_sent.close, syn_received.close], require = [transitions])]
impl Wire {
    fn start() -> Self {
        Self::new()
    }

    fn passive_open(&mut self) {
        self.listen();
    }

    fn active_open(&mut self) {
        self.connect();
    }

    fn send(&mut self) -> Result<(), tcp::SendError> {
        self.socket().send_slice(b"ping").map(drop)
    }

    fn close(&mut self) {
        self.socket().close();
    }

    fn abort(&mut self) {
        self.socket().abort();
    }

    fn get_syn(&mut self) {
        self.deliver(TcpControl::Syn, Acks::Nothing, b"");
    }

    fn get_syn_ack(&mut self) {
        self.deliver(TcpControl::Syn, Acks::All, b"");
    }

    fn get_ack(&mut self) {
        self.deliver(TcpControl::None, Acks::All, b"");
    }

    fn get_data(&mut self) {
        self.deliver(TcpControl::Psh, Acks::Data, b"pong");
        // The model has no window, so the data is read at once. A long walk would fill the buffer.
        let mut data = [0; 8];
        assert_eq!(self.socket().recv_slice(&mut data).map(|length| &data[..length]), Ok(&b"pong"[..]));
    }

    fn get_fin(&mut self) {
        self.deliver(TcpControl::Fin, Acks::Data, b"");
    }

    fn get_fin_ack(&mut self) {
        self.deliver(TcpControl::Fin, Acks::All, b"");
    }

    fn get_rst(&mut self) {
        self.deliver(TcpControl::Rst, Acks::All, b"");
    }

    fn timeout(&mut self) {
        self.wait(Duration::from_secs(240));
    }

    fn output(&mut self) -> String {
        self.sent().join(" ")
    }

    fn invariant(&mut self, state: State) {
        // Both name the states as the RFC does.
        assert_eq!(format!("{:?}", self.socket().state()), format!("{state:?}"));
    }
}

//! Where smoltcp 0.14 does not do what the model, and the RFC, say. If one of these fails, smoltcp has changed:
//! take its transition out of `avoid`.

use smoltcp::socket::tcp::State;

use crate::wire::Wire;

fn after(steps: &[fn(&mut Wire)]) -> (String, State) {
    let (mut wire, mut output) = (Wire::new(), String::new());
    for step in steps {
        step(&mut wire);
        output = wire.output();
    }
    (output, wire.socket().state())
}

#[test]
fn an_abort_sets_ack_beside_rst() {
    let sent = after(&[Wire::active_open, Wire::get_syn_ack, Wire::abort]);
    assert_eq!(sent, ("RST,ACK".to_owned(), State::Closed));
}

#[test]
fn leaving_syn_sent_or_a_finished_connection_sends_a_reset() {
    let reset = ("RST,ACK".to_owned(), State::Closed);
    assert_eq!(after(&[Wire::active_open, Wire::close]), reset);
    assert_eq!(after(&[Wire::active_open, Wire::abort]), reset);
    assert_eq!(
        after(&[Wire::active_open, Wire::get_syn_ack, Wire::close, Wire::get_fin, Wire::abort]),
        reset
    );
    assert_eq!(
        after(&[Wire::active_open, Wire::get_syn_ack, Wire::get_fin, Wire::close, Wire::abort]),
        reset
    );
    assert_eq!(
        after(&[Wire::active_open, Wire::get_syn_ack, Wire::close, Wire::get_fin_ack, Wire::abort]),
        reset
    );
}

#[test]
fn a_close_in_syn_received_sends_no_fin_and_takes_the_ack_of_its_syn_for_one() {
    let closing = [Wire::passive_open, Wire::get_syn, Wire::close, Wire::get_ack];
    assert_eq!(after(&closing[..3]), (String::new(), State::FinWait1));
    assert_eq!(after(&closing), (String::new(), State::FinWait2));
}

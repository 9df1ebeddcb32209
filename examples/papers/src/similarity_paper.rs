//! Cartaxo, Neto and Machado, "Automated Test Case Selection Based on a Similarity Function".
//!
//! The paper's three applications are not published, so its experiment runs on three models of our own.

use ritedap::plan::Goal;
use ritedap::{Error, Model};

ritedap::model! {
    /// Writing a text message. Many paths differ in one step only.
    pub lts message {
        action compose, reply, forward, type_text, use_template, attach, skip, pick_contact, type_number;
        action send, save, retry, give_up, confirm;
        state inbox, editor, written, addressing, ready, sending, failed, sent, drafts;
        start -> inbox;
        inbox -[compose]-> editor;
        inbox -[reply]-> editor;
        inbox -[forward]-> written;
        editor -[type_text]-> written;
        editor -[use_template]-> written;
        written -[attach]-> addressing;
        written -[skip]-> addressing;
        addressing -[pick_contact]-> ready;
        addressing -[type_number]-> ready;
        editor | ready -[save]-> drafts;
        ready -[send]-> sending -[confirm]-> sent;
        sending -[give_up]-> failed -[retry]-> sending;
    }
}

ritedap::model! {
    /// A settings menu. Paths share little, so every selection loses transitions.
    pub lts settings {
        action sound, display, network, about, raise, lower, mute, dim, rotate, scan, connect, forget, back;
        state home, sounds, screen, networks, found, info, done;
        start -> home;
        home -[sound]-> sounds;
        home -[display]-> screen;
        home -[network]-> networks;
        home -[about]-> info;
        sounds -[raise]-> sounds -[lower]-> sounds -[mute]-> done;
        screen -[dim]-> screen -[rotate]-> done;
        networks -[scan]-> found -[connect]-> done;
        found -[forget]-> networks;
        sounds | screen | networks | info -[back]-> home;
    }
}

ritedap::model! {
    /// A cash machine. Its rare branches have few paths, which chance easily drops.
    pub lts cash_machine {
        action insert, tap, good_pin, bad_pin, swallow, balance, withdraw, deposit, small, large, other;
        action approve, refuse, print, no_receipt, cancel;
        state idle, asking, asking_again, menu, amount, waiting, receipt, over;
        start -> idle;
        idle -[insert]-> asking;
        idle -[tap]-> asking;
        asking | asking_again -[good_pin]-> menu;
        asking -[bad_pin]-> asking_again -[swallow]-> over;
        menu -[balance]-> receipt;
        menu -[deposit]-> waiting;
        menu -[withdraw]-> amount;
        amount -[small]-> waiting;
        amount -[large]-> waiting;
        amount -[other]-> waiting;
        waiting -[approve]-> receipt;
        waiting -[refuse]-> menu;
        receipt -[print]-> over;
        receipt -[no_receipt]-> over;
        asking | amount -[cancel]-> idle;
    }
}

/// The three models.
pub fn models() -> [&'static Model; 3] {
    [message::model(), settings::model(), cash_machine::model()]
}

/// The transitions that each of 100 runs loses when `rule` keeps half of the paths.
pub fn lost(model: &Model, rule: &str) -> Result<Vec<usize>, Error> {
    let run = |seed| {
        let plan =
            model.plan(&format!("derive = until_revisit, select = {rule}(50%, seed = {seed})").parse()?)?;
        Ok(plan.uncovered().filter(|goal| matches!(goal, Goal::Transition(_))).count())
    };
    (0..100).map(run).collect()
}

//! A model with arguments and arrays, from its skeleton to a failure.

use crate::scratch::{Scratch, assert_has};

const BANK: &str = "ritedap::model! {
    lts bank {
        type Who = { ann, ben };
        action pay(who: Who, amount: 1..=50_000), label(type: { red, green }, self: { -1, 200 }, seed: i64);
        var balance: [0..=100_000; Who] = 0;
        var flags: [bool; 3];
        var owner: [Who; 2];
        assume !flags.all();
        state open;
        start -> open;
        open -[pay if balance[who] + amount <= 100_000 => balance[who] += amount]-> open;
        open -[label]-> open;
        scenario small: pay(ann, 5);
    }
}
";

#[test]
fn a_skeleton_compiles_and_its_failure_has_arguments() {
    let user = Scratch::new(&[("tests/bank.rs", BANK)]);
    let skeleton = user.ritedap("skeleton tests/bank.rs").stdout();
    assert_has(
        &skeleton,
        &[
            "fn start(_flags: [bool; 3], _owner: [bank::Who; 2]) -> Self",
            "fn pay(&mut self, _who: bank::Who, _amount: u16)",
            "fn label(&mut self, _type: bank::LabelType, _self: i16, _seed: i64)",
        ],
    );
    user.write("tests/bank.rs", &(BANK.to_owned() + &skeleton.replacen("todo!()", "Self", 1)));
    user.cargo("test --test bank pin_small").expect(101, &["failed at step 1 of 1: pay(ann, 5)"]);
    user.ritedap("plan tests/bank.rs").expect(0, &["pay(ann, 5)"]);
}

ritedap::model! {
    activity shop {
        action pay;
        act
        decision payment;
        start -> pay -> payment;
        payment -[approved if]-> end;
        payment -[declined]->
    }
}

// The enum is whole, so this gives no error of its own, and an editor still completes it.
fn main() {
    let _ = [shop::Payment::Approved, shop::Payment::Declined];
}

ritedap::model! {
    activity m {
        action pay(amount: 1..=5), tip(amount: 1..=2), wait, ship;
        decision first, size, late;
        start -> first;
        first -[card if amount > 1]-> pay -> size;
        first -[cash]-> tip -> size;
        size -[large if amount > 1]-> wait -> late;
        size -[small else]-> ship -[if amount > 0]-> end;
        late -[again if amount > 1]-> pay;
        late -[done else]-> end;
    }
}

fn main() {}

ritedap::model! {
    activity m {
        action try_once;
        decision retry;
        var tries: 0..=3 = 0;
        var patient: bool;
        start -> try_once -[=> tries += 1]-> retry;
        retry -[again if tries < 2]-> try_once;
        retry -[stop if !patient]-> end;
    }
}

fn main() {}

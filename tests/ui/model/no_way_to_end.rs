ritedap::model! {
    activity m {
        action pack, ship, spin, turn;
        decision d;
        start -> d;
        d -[a]-> pack -> ship;
        d -[b]-> spin -> turn -> spin;
        d -[c]-> end;
    }
}

fn main() {}

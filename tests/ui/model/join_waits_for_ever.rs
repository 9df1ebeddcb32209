ritedap::model! {
    activity m {
        action weigh, pack, bill;
        decision d;
        join both;
        start -> weigh -> d;
        d -[a]-> pack -> both -> end;
        d -[b]-> bill -> both;
    }
}

fn main() {}

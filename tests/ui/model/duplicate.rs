ritedap::model! {
    activity m {
        action pack, pack;
        var tier: { basic, gold, basic } = basic;
        start -> pack -> end;
    }
}

fn main() {}

ritedap::model! {
    lts basket {
        action add;
        state open, full;
        var tier: { basic, gold };
        var size: 1..=3;
        var n: 0..=1 = 0;
        start -> open -[add]-> full;
        scenario unknown(teir = gold): add;
        scenario wrong(tier = silver, size = 4): add;
        scenario fixed(n = 1, size = 1, size = 2): add;
        scenario elsewhere: add -> open;
    }
}

fn main() {}

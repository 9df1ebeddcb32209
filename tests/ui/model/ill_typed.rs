ritedap::model! {
    lts m {
        action a, b, c, d, e, f;
        state s;
        const K = 2;
        var n: 0..=3 = 0;
        var vip: bool;
        var tier: { basic, gold };
        start -> s;
        s -[a if n]-> s;
        s -[b if vip + 1 > 0]-> s;
        s -[c if tier == glod]-> s;
        s -[d if tier => n = true]-> s;
        s -[e => K = 1, vpi = True]-> s;
        s -[f if tier & tier == 0]-> s;
    }
}

fn main() {}

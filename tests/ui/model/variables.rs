ritedap::model! {
    lts m {
        action a;
        state s;
        const A = B;
        const B = A;
        const C = 1 / 0;
        var empty: 3..=0;
        var outside: 0..4 = 4;
        var moving: 0..=outside;
        start -> s -[a]-> s;
    }
}

fn main() {}

ritedap::model! {
    lts m {
        action a;
        state s;
        var n: 0..=3 = 0;
        var on: bool = false;
        start -> s;
        s -[a => n = if on { 1 }]-> s;
        s -[a => n = if on { 1 } else 2]-> s;
        s -[a => n = if on { n = 1 } else { 2 }]-> s;
        s -[a => n = if n { 1 } else { 2 }]-> s;
        s -[a => n = if on { 1 } else { true }]-> s;
        s -[a | if n > 0]-> s;
    }
}

fn main() {}

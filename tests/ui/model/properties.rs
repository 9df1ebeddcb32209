ritedap::model! {
    lts m {
        action a;
        state s;
        var n: 0..=3 = 0;
        var flags: [bool; 2] = false;
        always n;
        always n = 1;
        #[risk(5)] always n < 9;
        assume n > 0;
        assume flags.any();
        start -> s -[a]-> s;
    }
}

fn main() {}

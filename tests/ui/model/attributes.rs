ritedap::model! {
    activity m {
        #[rsk(5)] action a;
        #[risk(p = 0.2)] #[cost(1s)] #[cost(2s)] action b;
        #[risk(5)] decision d;
        start -> a -> d;
        #[output("x")] d -[on]-> b;
        b -> end;
    }
}

fn main() {}

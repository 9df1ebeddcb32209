ritedap::model! {
    activity m {
        #[risk(p = 20, damage = 5)] action a;
        #[risk(p = 0.2, damage = -5)] action b;
        #[risk(1e20)] action c;
        #[cost(30)] action d;
        #[cost(2000h)] #[covers(" ")] action e;
        #[risk(p = 1e-9, damage = 1e-9)] #[cost(0.0001ms)] action f;
        start -> a -> b -> c -> d -> e -> f -> end;
    }
}

fn main() {}

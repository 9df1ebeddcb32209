#![allow(unused_variables)]

ritedap::model! {
    lts coin {
        action toss;
        state heads, tails;
        start -> heads -[toss]-> tails;
        #[output("again")] heads -[toss]-> heads;
    }
}

struct Steps;

#[ritedap::tests(coin, select = similarity(50%))]
impl Steps {
    fn toss(&self) {}
    fn heads(&self, next_state: coin::State) {}
}

fn main() {}

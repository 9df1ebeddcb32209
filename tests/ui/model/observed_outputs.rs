ritedap::model! {
    lts kiosk {
        #[observed] action insert(coins: 1..=3), shake, kick;
        state idle, printed;
        var sold: 0..=2 = 0;
        start -> idle;
        #[output("ok")] idle -[insert if coins > 1 && sold < 2 => sold += 1]-> printed;
        #[output("ok")] idle -[insert if coins <= sold]-> idle;
        #[output("ok")] idle -[insert if coins == 3 && sold == 1]-> idle;
        #[output("rattle")] printed -[shake]-> printed;
        printed -[shake]-> idle;
        _ -[kick]-> idle;
        _ -[kick => sold = 0]-> idle;
    }
}

fn main() {}

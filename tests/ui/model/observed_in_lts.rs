ritedap::model! {
    lts kiosk {
        action insert;
        #[observed] state idle;
        state printed;
        start -> idle;
        #[observed] idle -[insert]-> printed;
        #[output("ticket")] printed -[insert]-> printed;
        #[output("refund")] printed -[insert]-> printed;
    }
}

fn main() {}

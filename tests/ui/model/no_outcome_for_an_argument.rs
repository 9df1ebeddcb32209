ritedap::model! {
    activity fee {
        action charge(cents: u32), thank;
        decision size;
        start -> charge -> size;
        size -[small if cents < 5000]-> end;
        size -[large if cents > 5000]-> thank -> end;
    }
}

fn main() {}

ritedap::model! {
    lts slots {
        action put(at: 0..=4);
        state on;
        var full: [bool; 4] = false;
        start -> on -[put if !full[at] => full[at] = true]-> on;
    }
}

fn main() {}

ritedap::model! {
    lts m {
        action a(many: [bool; 2]);
        state s;
        type Row = [bool; 3];
        type Floor = 1..=3;
        var none: [bool; 0];
        var huge: [bool; 1_000_000_000_000];
        var nested: [[bool; 3]; 3];
        var rows: [Row; 3];
        var lifts: [bool; Floor];
        var unsized: [bool];
        var each: [0..=3; 2] = [1, 2];
        start -> s -[a]-> s;
    }
}

fn main() {}

ritedap::model! {
    activity m {
        action a;
        var x: 0..=1999999999;
        start -> a -> end;
    }
}

fn main() {}

ritedap::model! {
    activity m {
        start -> end;
    }
}

fn main() {}

ritedap::model! {
    activity m {
        action pack;
        pack -> end;
    }
}

fn main() {}

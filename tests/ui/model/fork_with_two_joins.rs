ritedap::model! {
    activity m {
        action pack, bill;
        fork split;
        join one, two;
        start -> split -> pack -> one -> end;
        split -> bill -> two -> end;
    }
}

fn main() {}

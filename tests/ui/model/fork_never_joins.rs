ritedap::model! {
    activity m {
        action pack, bill;
        fork split;
        start -> split -> pack -> end;
        split -> bill -> end;
    }
}

fn main() {}

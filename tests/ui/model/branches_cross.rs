ritedap::model! {
    activity m {
        action pack, bill;
        fork split;
        join both;
        start -> split -> pack -> bill -> both -> end;
        split -> bill;
    }
}

fn main() {}

ritedap::model! {
    #[observed]
    activity pay {
        #[observed] action charge;
        action pack;
        #[observed] fork split;
        join both;
        #[observed(gateway)] decision gateway;
        #[observed] #[observed] decision stock;
        start -> split -> charge -> both -> gateway;
        split -> pack -> both;
        #[observed] gateway -[approved]-> stock;
        gateway -[declined]-> end;
        stock -[full | empty]-> end;
    }
}

fn main() {}

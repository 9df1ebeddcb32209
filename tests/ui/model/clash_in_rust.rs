ritedap::model! {
    activity m {
        action self, self_;
        decision pay_ment;
        var payMent: { a, b } = a;
        start -> self -> pay_ment;
        pay_ment -[go_on]-> self_ -> end;
        pay_ment -[goOn]-> end;
    }
}

fn main() {}

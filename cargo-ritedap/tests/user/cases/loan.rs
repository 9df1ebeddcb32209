ritedap::model! {
    pub activity loan {
        action apply, pay_out, refuse;
        decision review;
        var has_income: bool;
        start -> apply -> review;
        review -[granted if has_income]-> pay_out -> end;
        review -[denied]-> refuse -> end;
    }
}

ritedap::model! {
    pub lts voucher {
        action issue, spend, expire;
        state blank, live, lapsed;
        var credit: 0..=2 = 2;
        start -> blank;
        lapsed -> end;
        blank -[issue]-> live;
        live -[spend if credit > 0 => credit -= 1]-> live;
        live -[expire]-> lapsed;
    }
}

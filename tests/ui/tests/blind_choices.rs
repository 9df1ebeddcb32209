ritedap::model! {
    activity pay {
        action charge, receipt;
        decision payment;
        var vip: bool;
        start -> charge -> payment;
        payment -[declined]-> receipt;
        payment -[approved]-> receipt -> end;
    }
}

#[derive(Default)]
struct Shop;

#[ritedap::tests(pay)]
impl Shop {
    fn charge(&self) {}
    fn receipt(&self) {}
}

// The stubs take what is needed.
struct Empty;

#[ritedap::tests(pay, name = empty)]
impl Empty {
    fn charge(&self) {}
}

ritedap::model! {
    lts bank {
        action deposit;
        state open;
        var n: 0..=2 = 0;
        start -> open;
        open -[deposit if n < 2 => n += 1]-> open;
        open -[deposit if n < 1 => n += 2]-> open;
    }
}

#[derive(Default)]
struct Bank;

#[ritedap::tests(bank)]
impl Bank {
    fn deposit(&self) {}
}

fn main() {}

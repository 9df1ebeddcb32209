ritedap::model! {
    activity job {
        action print;
        var copies: u32;
        var spoilt: u32;
        assume copies > 9;
        assume copies + spoilt < 5;
        start -> print -> end;
    }
}

fn main() {}

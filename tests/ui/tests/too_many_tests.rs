ritedap::model! {
    activity dice {
        action roll;
        decision d;
        start -> roll -> d;
        d -[low]-> roll;
        d -[high]-> roll;
        d -[stop]-> end;
    }
}

struct Steps;

#[ritedap::tests(dice, order = total_risk, repeats = 12)]
impl Steps {
    fn roll(&self, _d: dice::D) {}
}

fn main() {}

ritedap::model! {
    pub activity lamp {
        action press;
        #[risk(7)] action glow;
        #[risk(2)] action blink;
        decision battery;
        start -> press -> battery;
        battery -[full]-> glow -> end;
        battery -[low]-> blink -> end;
    }
}

#[derive(Default)] struct Bench;
#[derive(Default)] struct Field;

#[ritedap::tests(lamp, name = bench_run, snapshot)]
impl Bench { fn press(&mut self) {} fn glow(&mut self) {} fn blink(&mut self) {} }

#[ritedap::tests(lamp, name = field_run, snapshot, order = total_risk, budget = 1)]
impl Field { fn press(&mut self) {} fn glow(&mut self) {} fn blink(&mut self) {} }

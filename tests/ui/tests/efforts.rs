ritedap::model! { lts lamp { action press; state on; start -> on -[press]-> on; } }

#[derive(Default)]
struct Lamp;

#[ritedap::tests(lamp, name = a, walk = 0, shrink = never)]
#[ritedap::tests(lamp, name = b, walk = 10 min, shrink = 3m)]
#[ritedap::tests(lamp, name = c, tries = 500)]
impl Lamp {
    fn press(&self) {}
}

fn main() {}

ritedap::model! {
    pub diagram m {}
}

fn main() {}

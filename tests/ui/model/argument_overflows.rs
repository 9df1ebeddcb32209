ritedap::model! {
    lts square {
        action grow(by: u32);
        state on;
        var area: 0..=9 = 0;
        start -> on -[grow => area = (by * by * by).min(9)]-> on;
    }
}

fn main() {}

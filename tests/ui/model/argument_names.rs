ritedap::model! {
    activity m {
        const LIMIT = 3;
        var total: 0..=3 = 0;
        decision route;
        action a(total: bool, LIMIT: bool, route: bool, step: bool, n: bool, n: bool, empty: 3..=0);
        action b(c_d: { x, y }), b_c(d: { x, y });
        action many(a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8, h: u8, i: u8, j: u8, k: u8, l: u8, m: u8, o: u8, p: u8, q: u8, r: u8);
        action untyped(amount);
        decision tier(gold: bool);
        start -> a -> b -> b_c -> many -> untyped -> route -[done]-> end;
    }
}

fn main() {}

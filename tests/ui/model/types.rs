ritedap::model! {
    lts m {
        action a;
        state s;
        const LIMIT = 3;
        type Loop = Again;
        type Again = Loop;
        type Empty = 5..5;
        type Who = { ann, ben, ann };
        type Size = { 3, 0, LIMIT };
        type Big = 0..=9223372036854775807 + 1;
        type u8 = 0..=9;
        type state = { on, off };
        type Colour = { red, green };
        var colour: { blue } = blue;
        var id: u64;
        var name: String;
        var typo: Colur;
        var most: LIMIT;
        var bytes: Vec<u8>;
        var page: { 0, 4096 } = 1;
        var reads_empty: Empty = 5;
        start -> s -[a if reads_empty > 0 && id > 0]-> s;
    }
}

fn main() {}

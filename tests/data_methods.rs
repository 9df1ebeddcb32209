//! Methods take arguments and arrays by name, with their types.

ritedap::model! {
    lts bank {
        type Who = { cy, ann, ben };
        action deposit(who: Who, amount: 1..=2), label(colour: { red, green }, size: { -1, 4096 }, r#type: bool);
        var balance: [0..=2; Who] = 0;
        var seen: [bool; 2] = false;
        var owner: [Who; 2] = ben;
        state open;
        start -> open;
        open -[deposit if balance[who] + amount <= 2 => balance[who] += amount, seen[1] = true, owner[0] = who]-> open;
        open -[label]-> open;
        scenario both: deposit(ann, 2), label(green, -1, true);
    }
}

type Balances = [u64; 3];

#[derive(Default)]
struct Bank {
    balance: [u8; 3],
    last: Option<bank::Who>,
}

#[ritedap::tests(bank)]
impl Bank {
    fn deposit(&mut self, amount: u8, balance: [u8; 3], who: bank::Who) {
        assert_eq!(balance, self.balance);
        self.balance[who as usize] += amount;
        self.last = Some(who);
    }

    fn label(&self, _colour: bank::LabelColour, size: i16, _type: bool) {
        assert!(size == -1 || size == 4096);
    }

    fn invariant(&self, balance: Balances, seen: [bool; 2], owner: [bank::Who; 2]) {
        assert_eq!(balance, self.balance.map(u64::from));
        assert_eq!(seen, [false, self.last.is_some()]);
        assert_eq!(owner, [self.last.unwrap_or(bank::Who::Ben), bank::Who::Ben]);
    }
}

ritedap::model! {
    activity post {
        action letter(grams: 1..=900), parcel(grams: 1..=900);
        decision kind, weight;
        var shelves: [0..=1; 1000] = 1;
        start -> kind;
        kind -[flat]-> letter -> weight;
        kind -[boxed]-> parcel -> weight;
        weight -[heavy if grams > 500]-> end;
        weight -[light else]-> end;
    }
}

#[derive(Default)]
struct Post;

#[ritedap::tests(post)]
impl Post {
    fn letter(&self, shelves: [u8; 1000]) {
        assert_eq!(shelves, [1; 1000]);
    }

    fn parcel(&self) {}

    fn weight(&self, grams: u16, weight: post::Weight) {
        assert_eq!(grams > 500, weight == post::Weight::Heavy);
    }
}

ritedap::model! {
    pub lts lru {
        type Key = 1..=3;
        action insert(key: Key), get(key: Key), peek(key: Key), contains(key: Key), remove(key: Key);
        action remove_lru, clear;
        state s;
        const NONE = 0;
        var newer: 0..=3 = NONE;
        var older: 0..=3 = NONE;
        start -> s;
        s -[insert | get if newer == key]-> s;
        s -[insert | get if older == key => older = newer, newer = key]-> s;
        s -[insert else => older = newer, newer = key]-> s;
        s -[peek | contains if newer == key || older == key]-> s;
        s -[remove if newer == key => newer = older, older = NONE]-> s;
        s -[remove if older == key => older = NONE]-> s;
        s -[get | peek | contains | remove else]-> s;
        s -[remove_lru if older != NONE => older = NONE]-> s;
        s -[remove_lru else => newer = NONE]-> s;
        s -[clear => newer = NONE, older = NONE]-> s;
    }
}

impl WithArguments {
    fn insert(&mut self, key: u8) {
        self.0.insert(char::from(b'a' + key - 1))
    }
    fn get(&mut self, key: u8) {
        self.0.get(char::from(b'a' + key - 1))
    }
    fn peek(&mut self, key: u8) {
        self.0.peek(char::from(b'a' + key - 1))
    }
    fn contains(&mut self, key: u8) {
        self.0.contains(char::from(b'a' + key - 1))
    }
    fn remove(&mut self, key: u8) {
        self.0.remove(char::from(b'a' + key - 1))
    }
}

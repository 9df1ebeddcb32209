ritedap::model! {
    pub activity backup {
        action dump, archive, discard, alert;
        decision checksum;
        start -> dump -> checksum;
        checksum -[good]-> archive -> end;
        checksum -[bad]-> discard -> alert -> end;
    }
}

type Done = Result<(), String>; // an alias: the signature does not spell `Result`

#[derive(Default)]
struct Job;

#[ritedap::tests(backup, walk = off)]
impl Job {
    fn dump(&mut self) -> Done { Ok(()) }
    fn archive(&mut self) -> Done { Ok(()) }
    fn discard(&mut self) -> Done { Err("volume is read-only".into()) }
    fn alert(&mut self) { println!("RAN-{}", 6 * 7); }
}

ritedap::model! {
    pub activity lease {
        action acquire, renew, lose;
        decision link;
        start -> acquire -> link;
        link -[up]-> renew -> end;
        link -[down]-> lose -> renew;
    }
}

struct Client;
impl Drop for Client { fn drop(&mut self) { println!("@drop"); } }

#[ritedap::tests(lease, test = tokio::test, walk = off, shrink = off)]
impl Client {
    async fn start() -> Self { println!("@start"); Client }
    async fn acquire(&mut self) { println!("@acquire"); }
    async fn renew(&mut self) { println!("@renew"); }
    async fn lose(&mut self) { tokio::task::yield_now().await; panic!("socket gone"); }
    async fn end(&mut self) -> Result<(), String> { tokio::task::yield_now().await; println!("@end"); Ok(()) }
    async fn teardown(&mut self) { tokio::task::yield_now().await; println!("@teardown"); }
}

//! An order's life, over HTTP on loopback, with a database file for each scenario.

use anyhow::Result;
use orders::{Order, PRICE};
use reqwest::{Client, StatusCode};
use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

ritedap::model! {
    /// Accounts and the warehouse work on one order side by side.
    #[cost(20ms)]
    pub activity fulfilment {
        #[cost(5ms)]
        action place;
        #[risk(p = 0.1, damage = 5000)] #[cost(5ms)] #[covers("ORD-1")]
        action pay;
        /// A client sends its payment twice.
        #[risk(p = 0.3, damage = 5000)] #[cost(5ms)] #[covers("ORD-2")]
        action pay_again;
        #[risk(p = 0.2, damage = 800)] #[cost(5ms)] #[covers("ORD-3")]
        action reserve, run_short;
        #[risk(p = 0.05, damage = 100)] #[cost(5ms)]
        action pack;
        /// Tries to ship, which must work just if the order is paid and packed.
        #[risk(p = 0.1, damage = 2000)] #[cost(5ms)] #[covers("ORD-4")]
        action ship;
        #[risk(p = 0.2, damage = 3000)] #[cost(5ms)] #[covers("ORD-5")]
        action cancel;
        decision client, shelf, outcome;
        fork split;
        join ready;
        call warehouse: prepare;
        call ship_early: ship;

        const STOCK = 3;
        var items: 2..=4;
        var paid: bool = false;
        var packed: bool = false;

        start -> place -> split;
        split -> pay -[=> paid = true]-> client;
        client -[repeats]-> pay_again -> ready;
        client -[waits]-> ready;
        split -> warehouse -> ready -> outcome;
        outcome -[confirmed if packed]-> ship -> end;
        outcome -[withdrawn]-> cancel -> end;

        activity prepare {
            start -> shelf;
            shelf -[enough if items <= STOCK]-> reserve -> ship_early -> pack -[=> packed = true]-> end;
            shelf -[too_few else]-> run_short -> end;
        }

        /// A cancelled order must give back both the money and the stock.
        scenario cancel_after_packing: pay, pack, cancel;
    }
}

struct Service {
    client: Client,
    url: String,
    server: JoinHandle<std::io::Result<()>>,
    pool: SqlitePool,
    folder: TempDir,
    id: i64,
    /// What the service should show.
    order: Order,
}

impl Service {
    async fn post(&self, verb: &str, expected: StatusCode) -> Result<()> {
        let response = self.client.post(format!("{}/orders/{}/{verb}", self.url, self.id)).send().await?;
        assert_eq!(response.status(), expected, "{verb}");
        Ok(())
    }

    async fn get<T: serde::de::DeserializeOwned>(&self, path: &str) -> Result<T> {
        Ok(self.client.get(format!("{}/{path}", self.url)).send().await?.error_for_status()?.json().await?)
    }
}

#[ritedap::tests(fulfilment, test = tokio::test, snapshot)]
impl Service {
    async fn start() -> Result<Self> {
        let folder = TempDir::new()?;
        let options =
            SqliteConnectOptions::new().filename(folder.path().join("orders.db")).create_if_missing(true);
        let pool = SqlitePool::connect_with(options.synchronous(SqliteSynchronous::Off)).await?;
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let server = tokio::spawn(
            axum::serve(listener, orders::service(pool.clone(), fulfilment::STOCK).await?).into_future(),
        );
        Ok(Self {
            client: Client::builder().no_proxy().build()?,
            url,
            server,
            pool,
            folder,
            id: 0,
            order: Order::default(),
        })
    }

    async fn place(&mut self, items: i64) -> Result<()> {
        self.order.items = items;
        self.id = self.client.post(format!("{}/orders", self.url)).json(&items).send().await?.json().await?;
        Ok(())
    }

    async fn pay(&mut self, items: i64) -> Result<()> {
        self.order.paid = items * PRICE;
        self.post("pay", StatusCode::OK).await
    }

    async fn pay_again(&self) -> Result<()> {
        self.post("pay", StatusCode::CONFLICT).await
    }

    async fn reserve(&mut self) -> Result<()> {
        self.order.reserved = true;
        self.post("reserve", StatusCode::OK).await
    }

    async fn run_short(&self) -> Result<()> {
        self.post("reserve", StatusCode::CONFLICT).await?;
        self.post("pack", StatusCode::CONFLICT).await
    }

    async fn pack(&mut self) -> Result<()> {
        self.order.packed = true;
        self.post("pack", StatusCode::OK).await
    }

    async fn ship(&mut self, paid: bool, packed: bool) -> Result<()> {
        self.order.closed = paid && packed;
        self.post("ship", if self.order.closed { StatusCode::OK } else { StatusCode::CONFLICT }).await
    }

    async fn cancel(&mut self, items: i64) -> Result<()> {
        self.order = Order { items, closed: true, ..Order::default() };
        self.post("cancel", StatusCode::OK).await
    }

    async fn invariant(&self, step: &ritedap::Step) -> Result<()> {
        let set_aside = if self.order.reserved { self.order.items } else { 0 };
        assert_eq!(self.get::<i64>("stock").await?, fulfilment::STOCK - set_aside);
        if step.position > 0 {
            assert_eq!(self.get::<Order>(&format!("orders/{}", self.id)).await?, self.order);
        }
        Ok(())
    }

    async fn end(&self) -> Result<()> {
        self.post("cancel", StatusCode::GONE).await
    }

    // Runs after a failure too. The pool must close before its file can go, and closing it is async.
    async fn teardown(self) -> Result<()> {
        self.server.abort();
        self.pool.close().await;
        Ok(self.folder.close()?)
    }
}

//! One model under other crates' test attributes: sqlx's, rstest's, tokio's and serial_test's.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rstest::{fixture, rstest};
use serial_test::serial;
use sqlx::SqlitePool;
use tokio::time::Instant;

ritedap::model! {
    activity restock {
        action deliver;
        decision more;
        var deliveries: 0..=3 = 0;
        start -> deliver -[=> deliveries += 1]-> more;
        more -[yes if deliveries < 3]-> deliver;
        more -[no]-> end;
    }
}

/// `sqlx::test` makes a database for each test, and hands it to `start`.
struct Stock(SqlitePool);

#[ritedap::tests(restock, name = with_sqlx, test = sqlx::test(migrations = false))]
impl Stock {
    async fn start(#[fixture] pool: SqlitePool) -> sqlx::Result<Self> {
        orders::service(pool.clone(), 0).await.map(|_| Self(pool))
    }

    async fn deliver(&self) -> sqlx::Result<()> {
        sqlx::query("UPDATE stock SET items = items + 1").execute(&self.0).await.map(drop)
    }

    async fn invariant(&self, deliveries: i64) -> sqlx::Result<()> {
        assert_eq!(
            sqlx::query_scalar::<_, i64>("SELECT items FROM stock").fetch_one(&self.0).await?,
            deliveries
        );
        Ok(())
    }
}

#[fixture]
fn shelf() -> Vec<&'static str> {
    vec!["old stock"]
}

/// rstest fills parameters by their names.
struct Shelf(Vec<&'static str>);

#[ritedap::tests(restock, name = with_rstest, test = rstest)]
#[ritedap::tests(restock, name = with_async_rstest, test = rstest, attrs = [tokio::test], budget = 1)]
impl Shelf {
    fn start(#[fixture] shelf: Vec<&'static str>) -> Self {
        Self(shelf)
    }

    fn deliver(&mut self) {
        self.0.push("new stock");
    }

    fn end(&self, deliveries: usize) {
        assert_eq!(self.0.len(), deliveries + 1);
    }
}

/// There is one loading dock, so its tests take turns. Their clock is paused, so an hour takes no time.
struct Dock(Instant);

static DOCK_IS_BUSY: AtomicBool = AtomicBool::new(false);

#[ritedap::tests(restock, name = in_turn, test = tokio::test(start_paused = true), attrs = [serial])]
impl Dock {
    fn start() -> Self {
        assert!(!DOCK_IS_BUSY.swap(true, Ordering::SeqCst));
        Self(Instant::now())
    }

    async fn deliver(&self) {
        tokio::time::sleep(Duration::from_secs(3600)).await;
    }

    fn end(&self, deliveries: u64) {
        assert_eq!(self.0.elapsed().as_secs(), 3600 * deliveries);
    }

    fn teardown() {
        DOCK_IS_BUSY.store(false, Ordering::SeqCst);
    }
}

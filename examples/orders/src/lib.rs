//! An order service over SQLite: the system that `tests/orders.rs` tests.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use sqlx::{SqliteConnection, SqlitePool};

/// What one item costs, in cents.
pub const PRICE: i64 = 250;

/// An order, as the service shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, sqlx::FromRow)]
pub struct Order {
    /// How many items it is for.
    pub items: i64,
    /// What has been paid, in cents.
    pub paid: i64,
    /// Whether its items are set aside.
    pub reserved: bool,
    /// Whether they are in a box.
    pub packed: bool,
    /// Whether it was shipped or cancelled.
    pub closed: bool,
}

/// Creates the tables, with so many items in stock, and returns the routes.
pub async fn service(pool: SqlitePool, stock: i64) -> sqlx::Result<Router> {
    let schema = "CREATE TABLE stock (items INTEGER NOT NULL);
        CREATE TABLE orders (id INTEGER PRIMARY KEY, items, paid DEFAULT 0, reserved DEFAULT 0, packed DEFAULT 0, closed DEFAULT 0);
        INSERT INTO stock VALUES (?)";
    sqlx::query(schema).bind(stock).execute(&pool).await?;
    let routes = Router::new().route("/stock", get(show_stock)).route("/orders", post(create));
    Ok(routes.route("/orders/{id}", get(show)).route("/orders/{id}/{verb}", post(change)).with_state(pool))
}

type Reply<T> = Result<Json<T>, StatusCode>;

fn status(error: sqlx::Error) -> StatusCode {
    if let sqlx::Error::RowNotFound = error {
        StatusCode::NOT_FOUND
    } else {
        StatusCode::INTERNAL_SERVER_ERROR
    }
}

async fn show_stock(State(pool): State<SqlitePool>) -> Reply<i64> {
    sqlx::query_scalar("SELECT items FROM stock").fetch_one(&pool).await.map(Json).map_err(status)
}

async fn create(State(pool): State<SqlitePool>, Json(items): Json<u16>) -> Reply<i64> {
    let insert = sqlx::query("INSERT INTO orders (items) VALUES (?)").bind(items);
    Ok(Json(insert.execute(&pool).await.map_err(status)?.last_insert_rowid()))
}

async fn load(connection: &mut SqliteConnection, id: i64) -> Result<Order, StatusCode> {
    sqlx::query_as("SELECT * FROM orders WHERE id = ?").bind(id).fetch_one(connection).await.map_err(status)
}

async fn show(State(pool): State<SqlitePool>, Path(id): Path<i64>) -> Reply<Order> {
    load(&mut *pool.acquire().await.map_err(status)?, id).await.map(Json)
}

async fn change(State(pool): State<SqlitePool>, Path((id, verb)): Path<(i64, String)>) -> Reply<()> {
    let mut transaction = pool.begin_with("BEGIN IMMEDIATE").await.map_err(status)?;
    let mut order = load(&mut transaction, id).await?;
    let mut stock: i64 =
        sqlx::query_scalar("SELECT items FROM stock").fetch_one(&mut *transaction).await.map_err(status)?;
    apply(&verb, &mut order, &mut stock)?;
    let update = sqlx::query(
        "UPDATE orders SET paid = ?, reserved = ?, packed = ?, closed = ? WHERE id = ?; UPDATE stock SET items = ?",
    );
    let update = update
        .bind(order.paid)
        .bind(order.reserved)
        .bind(order.packed)
        .bind(order.closed)
        .bind(id)
        .bind(stock);
    update.execute(&mut *transaction).await.map_err(status)?;
    transaction.commit().await.map(Json).map_err(status)
}

/// The rules of the business.
fn apply(verb: &str, order: &mut Order, stock: &mut i64) -> Result<(), StatusCode> {
    match verb {
        _ if order.closed => return Err(StatusCode::GONE),
        "pay" if order.paid == 0 => order.paid = order.items * PRICE,
        "reserve" if !order.reserved && order.items <= *stock => {
            *stock -= order.items;
            order.reserved = true;
        }
        "pack" if order.reserved => order.packed = true,
        "ship" if order.packed && order.paid > 0 => order.closed = true,
        "cancel" => {
            if order.reserved {
                *stock += order.items;
            }
            *order = Order { items: order.items, closed: true, ..Order::default() };
        }
        _ => return Err(StatusCode::CONFLICT),
    }
    Ok(())
}

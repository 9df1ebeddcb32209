//! SQLite's transaction stack, as its documentation of BEGIN and SAVEPOINT describes it, against the real engine.

use rusqlite::{Connection, Result};
use tempfile::TempDir;

ritedap::model! {
    /// One connection's transactions and savepoints.
    #[cost(5ms)]
    pub lts transactions {
        #[risk(p = 0.02, damage = 100)] #[cost(1ms)]
        action begin, savepoint, insert;
        #[risk(p = 0.05, damage = 5000)] #[cost(2ms)] #[covers("durable")]
        action commit, release(level: Level);
        #[risk(p = 0.1, damage = 5000)] #[cost(1ms)] #[covers("atomic")]
        action rollback, rollback_to(level: Level);
        /// Closes the connection and opens another.
        #[risk(p = 0.05, damage = 5000)] #[cost(5ms)] #[covers("atomic")]
        action reconnect;

        /// The stack is empty.
        state autocommit;
        /// BEGIN is at the bottom of the stack.
        state begun;
        /// A savepoint is at the bottom of the stack, and acts as BEGIN DEFERRED.
        state saved;

        const DEEPEST = 3;
        /// A savepoint, counted from the outermost.
        type Level = 1..=DEEPEST;
        /// The savepoints on the stack.
        var depth: 0..=DEEPEST = 0;

        start -> autocommit -> end;

        #[output("ok")] autocommit -[begin]-> begun;
        /// Transactions do not nest.
        #[output("error")] _ -[begin]-> _;

        #[output("ok")] autocommit -[savepoint => depth = 1]-> saved;
        #[output("ok")] begun | saved -[savepoint if depth < DEEPEST => depth += 1]-> _;
        #[output("ok")] _ -[insert]-> _;

        // Each of these empties the stack, whatever began it.
        #[output("ok")] begun | saved -[commit => depth = 0]-> autocommit;
        #[output("ok")] begun | saved -[rollback => depth = 0]-> autocommit;
        #[output("ok")] _ -[reconnect => depth = 0]-> autocommit;
        #[output("error")] _ -[commit]-> _;
        #[output("error")] _ -[rollback]-> _;

        #[output("ok")] begun -[release if level <= depth => depth = level - 1]-> begun;
        #[output("ok")] saved -[release if level > 1 && level <= depth => depth = level - 1]-> saved;
        /// A release that empties the stack commits.
        #[output("ok")] saved -[release if level == 1 => depth = 0]-> autocommit;

        // ROLLBACK TO keeps its savepoint and the transaction, and cancels the savepoints above it.
        #[output("ok")] begun | saved -[rollback_to if level <= depth => depth = level]-> _;

        // A name that is not on the stack changes nothing.
        #[output("error")] autocommit | begun | saved -[release | rollback_to else]-> _;
    }
}

use transactions::State;

struct Database {
    connection: Connection,
    folder: TempDir,
    answer: Result<()>,
    /// The rows that this connection should see, and those that others should.
    rows: u32,
    committed: u32,
    /// `rows` at each savepoint.
    marks: Vec<u32>,
}

impl Database {
    fn open(folder: &TempDir) -> Result<Connection> {
        let connection = Connection::open(folder.path().join("test.db"))?;
        connection.execute_batch(
            "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS things (id INTEGER PRIMARY KEY)",
        )?;
        Ok(connection)
    }

    fn execute(&mut self, sql: &str) {
        self.answer = self.connection.execute_batch(sql);
    }

    fn count(connection: &Connection) -> Result<u32> {
        connection.query_row("SELECT count(*) FROM things", [], |row| row.get(0))
    }
}

// What a statement does to rows shows only after others, so every two that can follow each other are run.
#[ritedap::tests(transactions, snapshot)]
#[ritedap::tests(transactions, name = pairs, derive = transition_pairs)]
impl Database {
    fn start() -> Result<Self, Box<dyn std::error::Error>> {
        let folder = TempDir::new()?;
        Ok(Self {
            connection: Self::open(&folder)?,
            folder,
            answer: Ok(()),
            rows: 0,
            committed: 0,
            marks: Vec::new(),
        })
    }

    fn begin(&mut self) {
        self.execute("BEGIN");
    }

    fn savepoint(&mut self, depth: usize) {
        self.execute(&format!("SAVEPOINT level{}", depth + 1));
        self.marks.push(self.rows);
    }

    fn insert(&mut self) {
        self.execute("INSERT INTO things DEFAULT VALUES");
        self.rows += 1;
    }

    fn commit(&mut self) {
        self.execute("COMMIT");
    }

    fn rollback(&mut self) {
        self.execute("ROLLBACK");
        self.rows = self.committed;
    }

    fn release(&mut self, level: usize) {
        self.execute(&format!("RELEASE level{level}"));
    }

    fn rollback_to(&mut self, level: usize) {
        self.execute(&format!("ROLLBACK TO level{level}"));
        self.rows = self.marks.get(level - 1).copied().unwrap_or(self.rows);
    }

    fn reconnect(&mut self) -> Result<()> {
        // The old connection closes first, and with it its transaction and its locks.
        self.connection = Connection::open_in_memory()?;
        (self.connection, self.answer, self.rows) = (Self::open(&self.folder)?, Ok(()), self.committed);
        Ok(())
    }

    fn output(&self) -> &str {
        if self.answer.is_ok() { "ok" } else { "error" }
    }

    fn invariant(&mut self, state: State, depth: usize) -> Result<()> {
        self.marks.truncate(depth);
        if state == State::Autocommit {
            self.committed = self.rows;
        }
        assert_eq!(self.connection.is_autocommit(), state == State::Autocommit);
        assert_eq!(Self::count(&self.connection)?, self.rows);
        assert_eq!(Self::count(&Self::open(&self.folder)?)?, self.committed, "as another connection sees it");
        Ok(())
    }
}

import sqlite3


class Store:
    def __init__(self, path):
        self.db = sqlite3.connect(path)
        self.db.execute("CREATE TABLE IF NOT EXISTS payments (id TEXT PRIMARY KEY, customer TEXT, cents INTEGER)")

    def record(self, order_id, customer, cents):
        with self.db:
            self.db.execute("INSERT OR IGNORE INTO payments VALUES (?, ?, ?)", (order_id, customer, cents))

    def balance(self, customer):
        rows = self.db.execute("SELECT total(cents) FROM payments WHERE customer = ?", (customer,))
        return rows.fetchone()[0]

    def close(self):
        self.db.close()

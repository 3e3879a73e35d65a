-- What one commit tells the other nodes. Only the newest rows are kept, and SQLite has none.
CREATE TABLE bus_messages (
    id {id},
    messages {text} NOT NULL
) {options};

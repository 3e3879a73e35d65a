package live

// Lag returns how many entries the board that is furthest behind its ledger has yet to fold in.
func (b *Boards) Lag() (entries int64) {
	b.eachContest(func(c *contest) {
		c.mu.Lock()
		defer c.mu.Unlock()
		entries = max(entries, c.known-c.seq)
	})
	return entries
}

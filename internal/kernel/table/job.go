package table

// Job says how paths start and what is kept of them.
type Job struct {
	Channels uint32 // sums for each item
}

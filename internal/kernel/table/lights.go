package table

// Lights is a part of Scene.
type Lights struct{}

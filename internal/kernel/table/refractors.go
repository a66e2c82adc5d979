package table

// Refractors is a part of Scene.
type Refractors struct{}

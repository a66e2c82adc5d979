package table

// Shading is a part of Scene.
type Shading struct{}

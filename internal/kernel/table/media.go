package table

// Media is a part of Scene.
type Media struct{}

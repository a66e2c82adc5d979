package scene

// Validate returns an [*Error] for the first value that cannot be rendered.
func (s *Scene) Validate() error {
	for _, n := range s.nodes() {
		if n.parent != "" && n.parent == n.name {
			return Errorf("", "%s[%d] is its own parent", n.list, n.index)
		}
	}
	return nil
}

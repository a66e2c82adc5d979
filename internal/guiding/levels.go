package guiding

import "github.com/tyndall-render/tyndall/internal/kernel/table"

// tiles is the number of parts along each side of a picture that have a level of their own.
const tiles = 8

// pixelLevels estimates the value of each pixel that a round has sampled.
type pixelLevels struct {
	camera *table.Camera
	later  [tiles * tiles]ratio // the light that each tile's samples have found past their first vertex
	mean   ratio
}

func (l *learner) pixelLevels(r *round) *pixelLevels {
	levels := &pixelLevels{camera: &l.plain.Job.Camera}
	for s := range r.pairs() {
		levels.later[levels.tileOf(s)].add(float64(s.light-s.seen), 1)
		levels.mean.add(float64(s.light), 1)
	}
	return levels
}

func (p *pixelLevels) tileOf(s *sample) uint32 {
	return s.target/p.camera.Width*tiles/p.camera.Height*tiles + s.target%p.camera.Width*tiles/p.camera.Width
}

// beside returns the level of a sample's pixel, for the other of its pair. Its own light would excuse its fireflies.
func (p *pixelLevels) beside(s *sample) float64 {
	return float64(s.seen) + p.later[p.tileOf(s)].value() + floorShare*p.mean.value() + 1e-30
}

// laterSquare estimates the relative variance of what a sample finds past its first vertex. other is of its pair.
func (p *pixelLevels) laterSquare(s, other *sample) float64 {
	difference := float64(s.light-s.seen-other.light+other.seen) / p.beside(other)
	return difference * difference / 2
}

// seenSquare is laterSquare for the rest of the sample.
func (p *pixelLevels) seenSquare(s, other *sample) float64 {
	difference := float64(s.seen-other.seen) / p.beside(other)
	return difference * difference / 2
}

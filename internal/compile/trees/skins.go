package trees

import (
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// patch sums some surface, weighted by area.
type patch struct {
	normal, centroid vec.V3 // the second is in cells, from the grid's corner
	area             float32
}

func (p *patch) add(other *patch, weight float32) {
	p.normal, p.centroid = p.normal.AddScaled(other.normal, weight), p.centroid.AddScaled(other.centroid, weight)
	p.area += other.area * weight
}

// addSkins gives each cell of the clearance grids the plane of its solid's boundary nearby.
func (w *world) addSkins() {
	if len(w.Distances) == 0 {
		return
	}
	patches, sc := make([]patch, len(w.Distances)), &table.Scene{Geometry: w.Geometry}
	for i, object := range w.Objects {
		grid := &w.Clearances[object.Solid]
		for face := uint32(0); grid.X > 0 && face < object.Triangles; face++ {
			a, b, c := geometry.Corners(sc, uint32(i), object.FirstTriangle+face)
			inCells := func(p vec.V3) vec.V3 { return p.Sub(grid.Low).Scale(1 / grid.Cell) }
			splat(grid, patches[grid.First:], inCells(a), inCells(b), inCells(c), geometry.Winding(sc, uint32(i)))
		}
	}
	w.Skins = make([]table.Skin, len(patches))
	for i := range w.Clearances {
		grid := &w.Clearances[i]
		cells := patches[grid.First:][:grid.X*grid.Y*grid.Z]
		spread(grid, cells)
		for k, p := range cells {
			if length := p.normal.Length(); length > 1e-3*p.area {
				x, y, z := uint32(k)%grid.X, uint32(k)/grid.X%grid.Y, uint32(k)/(grid.X*grid.Y)
				centre := vec.V3{X: float32(x) + 0.5, Y: float32(y) + 0.5, Z: float32(z) + 0.5}
				depth := p.centroid.Scale(1/p.area).Sub(centre).Dot(p.normal) / length * grid.Cell
				w.Skins[int(grid.First)+k] = table.Skin{Normal: p.normal.Scale(1 / p.area), Depth: depth}
			}
		}
	}
}

// splat adds a triangle to the cells that it passes through. It halves the longest edge until each is shorter than
// a cell.
func splat(grid *table.Clearance, cells []patch, a, b, c vec.V3, winding float32) {
	squared := func(from, to vec.V3) float32 { return to.Sub(from).Dot(to.Sub(from)) }
	for squared(a, b) < max(squared(b, c), squared(c, a)) {
		a, b, c = b, c, a
	}
	normal := b.Sub(a).Cross(c.Sub(a))
	area := normal.Length()
	const leastArea = 0.02 // a needle is not worth following along its length
	if squared(a, b) > 1 && area > leastArea {
		middle := a.Lerp(b, 0.5)
		splat(grid, cells, a, middle, c, winding)
		splat(grid, cells, middle, b, c, winding)
		return
	}
	at := a.Add(b).Add(c).Scale(1.0 / 3)
	along := func(x float32, count uint32) uint32 { return min(uint32(max(int32(x), 0)), count-1) }
	if area > 0 {
		cell := &cells[(along(at.Z, grid.Z)*grid.Y+along(at.Y, grid.Y))*grid.X+along(at.X, grid.X)]
		cell.add(&patch{normal.Scale(winding / area), at, 1}, area)
	}
}

// spread gives each empty cell the mean of its neighbours that are nearer to the surface, layer by layer.
func spread(grid *table.Clearance, cells []patch) {
	var layer, next []uint32
	reached := make([]uint16, len(cells)) // the number of a cell's layer, from 1
	for i := range cells {
		if cells[i].area > 0 {
			layer, reached[i] = append(layer, uint32(i)), 1
		}
	}
	for number := uint16(2); len(layer) > 0; number++ {
		for _, from := range layer {
			offer := func(to uint32) {
				if reached[to] == 0 {
					next, reached[to] = append(next, to), number
				}
				if reached[to] == number {
					cells[to].add(&cells[from], min(1, 1/cells[from].area))
				}
			}
			stride := uint32(1)
			for _, count := range [3]uint32{grid.X, grid.Y, grid.Z} {
				place := from / stride % count
				if place > 0 {
					offer(from - stride)
				}
				if place+1 < count {
					offer(from + stride)
				}
				stride *= count
			}
		}
		layer, next = next, layer[:0]
	}
}
